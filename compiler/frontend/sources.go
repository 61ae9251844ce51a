package frontend

import (
	"io/fs"

	ts "github.com/microsoft/typescript-go/unwindshim"
)

// ShimSources returns the files of the nested module, for the compiler's fingerprint.
func ShimSources() fs.FS { return ts.Sources }
