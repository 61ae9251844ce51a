package sandbox

import (
	"os"
	"path/filepath"
	"syscall"
	"time"
)

const workspacePattern = "unwind-worker-*"

// workspace is one worker's temporary directory. Its pool holds a lock on it, which the kernel
// drops if the pool's process is killed, so the next pool knows what is safe to remove.
type workspace struct {
	path string
	lock *os.File
}

func newWorkspace() (*workspace, error) {
	_ = os.MkdirAll(os.TempDir(), 0o700) // A cleaner may have removed it. If this fails, so does the next.
	path, err := os.MkdirTemp("", workspacePattern)
	if err != nil {
		return nil, err
	}
	space, err := lockWorkspace(path)
	if err != nil {
		os.Remove(path)
	}
	return space, err
}

func lockWorkspace(path string) (*workspace, error) {
	lock, err := os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		lock.Close()
		return nil, err
	}
	return &workspace{path, lock}, nil
}

// intact reports whether the path still names the directory. A worker's right to write is tied to
// the directory itself, so one that is made again under the same name is of no use to it.
func (w *workspace) intact() bool {
	named, err := os.Stat(w.path)
	held, heldErr := w.lock.Stat()
	return err == nil && heldErr == nil && os.SameFile(named, held)
}

func (w *workspace) remove() {
	os.RemoveAll(w.path)
	w.lock.Close()
}

// sweepWorkspaces removes what killed pools left behind.
func sweepWorkspaces() {
	const grace = 10 * time.Second // A new directory is not locked yet.
	paths, _ := filepath.Glob(filepath.Join(os.TempDir(), workspacePattern))
	for _, path := range paths {
		if info, err := os.Lstat(path); err != nil || time.Since(info.ModTime()) < grace {
			continue
		}
		if space, err := lockWorkspace(path); err == nil {
			space.remove()
		}
	}
}
