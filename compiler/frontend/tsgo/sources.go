package tsgo

import "embed"

// Sources is this module's own files, which no package outside it can embed.
//
//go:embed [a-z]*
var Sources embed.FS
