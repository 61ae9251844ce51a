package playground

import "embed"

// Sources is this folder, by which a server and a runner know that they are the same build.
//
//go:embed [a-z]*
var Sources embed.FS
