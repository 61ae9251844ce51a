package cache

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// Dir returns the cache's directory, and makes it if it can. A service that has dropped root often
// keeps a home that it cannot enter, and then the cache is in the temporary folder.
func Dir() string {
	if dir := os.Getenv("UNWIND_CACHE"); dir != "" {
		if absolute, err := filepath.Abs(dir); err == nil {
			_ = os.MkdirAll(absolute, 0o700) // Without it, entries are built each time.
			return absolute
		}
	}
	if parent, err := os.UserCacheDir(); err == nil {
		// It need not be writable: a container's image may hold a full cache.
		dir := filepath.Join(parent, "unwind")
		if os.MkdirAll(dir, 0o700) == nil && unix.Access(dir, unix.R_OK|unix.X_OK) == nil {
			return dir
		}
	}
	dir := filepath.Join(os.TempDir(), fmt.Sprintf("unwind-cache-%d", os.Getuid()))
	if os.MkdirAll(dir, 0o700) == nil && isPrivate(dir) {
		return dir
	}
	return filepath.Join(os.DevNull, "no-cache") // Nothing can be read or written there.
}

// isPrivate matters because the cache holds code, and anyone may take a name in the temporary folder.
func isPrivate(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir() && info.Mode().Perm() == 0o700 && int(info.Sys().(*syscall.Stat_t).Uid) == os.Getuid()
}
