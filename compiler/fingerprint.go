// A browser keeps no cache of runtimes, and would have to download all that is embedded here.
//go:build !js

package compiler

import (
	"embed"
	"io/fs"
	"runtime"
	"sync"

	"unwind"
	"unwind/compiler/frontend"
	"unwind/internal/sourcehash"
)

// sources is every file in this folder and below, whatever packages there come to be.
//
//go:embed [a-z]*
var sources embed.FS

// fingerprinted is all that decides what the compiled runtime is, beside Go itself. A test holds it
// to the files that go build really uses.
func fingerprinted() []fs.FS { return []fs.FS{sources, frontend.ShimSources(), unwind.Module} }

var sourceHash = sync.OnceValue(func() string { return sourcehash.Of(fingerprinted()...) })

// SourceHash is the part of the [Fingerprint] that is the same on every machine.
func SourceHash() string { return sourceHash() }

// Fingerprint identifies the source of the compiler and the runtime, the versions of their
// libraries, and the Go that built them. Executables that have the same one, such as those of
// tests, can share a compiled runtime.
func Fingerprint() string { return SourceHash() + "-" + runtime.Version() + "-" + runtime.GOARCH }
