package backend

import (
	"context"

	"unwind/compiler/internal/cache"
)

// The cache holds the runtime in two levels. What Unwind makes is keyed by compiler.Fingerprint.
// What LLVM makes is keyed by the LLVM IR, and so outlives most changes to the compiler.

// CacheDir returns the directory that holds the compiled runtime. Deleting it loses only time.
func CacheDir() string { return cache.Dir() }

// Cached returns the entry with the given name, and builds it first if no process has. If the
// cache cannot be written, it just builds.
func Cached(ctx context.Context, name string, build func() ([]byte, error)) ([]byte, error) {
	return cache.Get(ctx, name, build)
}

func digest(parts ...string) string { return cache.Digest(parts...) }
