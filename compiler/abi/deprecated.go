package abi

// These two fields of a descriptor are unused and hold zero.
//
// Deprecated: nothing reads them. The names remain for programs that were written against them.
const (
	DescCachesStart = 20
	DescCachesEnd   = 24
)
