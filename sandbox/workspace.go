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
