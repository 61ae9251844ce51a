// Package cache keeps on disk what is slow to make and the same for every program: the compiled
// runtime, and what the LLVM tools say their versions are. Processes share it.
package cache

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

const (
	maxCacheBytes = 512 << 20
	recentlyUsed  = 10 * time.Minute // an entry this young may be in use, and is never evicted
	lockInterval  = 20 * time.Millisecond
)

// Digest makes a short name that depends on each part.
func Digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintln(hash, len(part))
		io.WriteString(hash, part) //nolint:errcheck // A hash takes everything.
	}
	return hex.EncodeToString(hash.Sum(nil)[:12])
}

// Get returns the entry with the given name, and builds it first if no process has. If the
// cache cannot be written, it just builds.
func Get(ctx context.Context, name string, build func() ([]byte, error)) ([]byte, error) {
	path := filepath.Join(Dir(), "runtime", name)
	if data, ok := readEntry(path); ok {
		return data, nil
	}
	unlock, err := lock(ctx, path+".lock")
	if err != nil {
		return nil, err
	}
	defer unlock()
	if data, ok := readEntry(path); ok {
		return data, nil
	}
	data, err := build()
	if err == nil && writeEntry(path, data) == nil {
		evict(filepath.Dir(path), maxCacheBytes)
	}
	return data, err
}

// An entry ends in a checksum, so that a damaged one is built again.
func readEntry(path string) ([]byte, bool) {
	data, err := os.ReadFile(path)
	size := len(data) - checksumSize
	if err != nil || size < 0 || string(data[size:]) != string(checksum(data[:size])) {
		return nil, false
	}
	now := time.Now()
	_ = os.Chtimes(path, now, now) // At worst it is evicted early.
	return data[:size], true
}

const checksumSize = 4

func checksum(data []byte) []byte {
	hash := crc32.NewIEEE()
	hash.Write(data)
	return hash.Sum(nil)
}

func writeEntry(path string, data []byte) error {
	file, err := os.CreateTemp(filepath.Dir(path), "partial-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(slices.Concat(data, checksum(data)))
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// lock keeps other processes from building the same entry meanwhile. It fails only if the
// context ends: without a lock, work is merely repeated.
func lock(ctx context.Context, path string) (unlock func(), err error) {
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return func() {}, nil
	}
	for errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK) {
		select {
		case <-ctx.Done():
			file.Close()
			return nil, ctx.Err()
		case <-time.After(lockInterval):
		}
	}
	return func() {
		os.Remove(path)
		file.Close()
	}, nil
}

// evict removes the entries that were used longest ago, until the rest fit the limit.
func evict(dir string, limit int64) {
	files, _ := os.ReadDir(dir)
	var entries []fs.FileInfo
	var total int64
	for _, file := range files {
		if info, err := file.Info(); err == nil {
			entries, total = append(entries, info), total+info.Size()
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, entry := range entries {
		if total > limit && time.Since(entry.ModTime()) > recentlyUsed && os.Remove(filepath.Join(dir, entry.Name())) == nil {
			total -= entry.Size()
		}
	}
}
