// Package unwind holds only some files that no package below it can embed.
// The compiler is in package compiler, and the command in cmd/unwind.
package unwind

import "embed"

// Module holds go.mod, which names the version of every library that is built in, and the packages
// that the compiler shares with the rest. They are part of the compiler's fingerprint.
//
//go:embed go.mod *.go internal
var Module embed.FS
