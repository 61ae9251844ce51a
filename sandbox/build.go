package sandbox

import (
	"crypto/sha256"
	"embed"
	"fmt"

	"unwind/compiler"
	"unwind/internal/sourcehash"
	"unwind/playground"
)

//go:embed [a-z]*
var sources embed.FS

// buildName identifies all the code that a job passes through. It is the same on every
// architecture, so that a server on x86-64 can use a runner on ARM.
func buildName(version string) string {
	hash := sha256.Sum256(fmt.Appendln(nil, version, compiler.SourceHash(), sourcehash.Of(sources, playground.Sources)))
	return fmt.Sprintf("%x", hash[:8])
}
