package cache

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestAnEntryIsBuiltOnceAndAgainIfDamaged(t *testing.T) {
	t.Setenv("UNWIND_CACHE", t.TempDir())
	var builds atomic.Int32
	get := func() {
		data, err := Get(t.Context(), "entry", func() ([]byte, error) {
			builds.Add(1)
			time.Sleep(2 * lockInterval)
			return []byte("contents"), nil
		})
		if err != nil || string(data) != "contents" {
			t.Errorf("got %q, %v", data, err)
		}
	}
	var all sync.WaitGroup
	for range 4 {
		all.Go(get)
	}
	if all.Wait(); builds.Load() != 1 {
		t.Errorf("four callers built it %d times", builds.Load())
	}
	if err := os.WriteFile(filepath.Join(Dir(), "runtime", "entry"), []byte("contentious"), 0o600); err != nil {
		t.Fatal(err)
	}
	if get(); builds.Load() != 2 {
		t.Error("a damaged entry was not built again")
	}
}

func TestAFailedBuildIsNotKept(t *testing.T) {
	t.Setenv("UNWIND_CACHE", t.TempDir())
	failure := errors.New("failed")
	for range 2 {
		if _, err := Get(t.Context(), "entry", func() ([]byte, error) { return nil, failure }); !errors.Is(err, failure) {
			t.Errorf("got %v", err)
		}
	}
}

func TestACacheThatCannotBeWrittenOnlyCostsTime(t *testing.T) {
	t.Setenv("UNWIND_CACHE", filepath.Join(os.DevNull, "cache"))
	if data, err := Get(t.Context(), "entry", func() ([]byte, error) { return []byte("x"), nil }); err != nil || string(data) != "x" {
		t.Errorf("got %q, %v", data, err)
	}
}

func TestEvictionTakesTheOldestAndSparesWhatIsInUse(t *testing.T) {
	dir := t.TempDir()
	ages := map[string]time.Duration{"oldest": 3 * time.Hour, "old": time.Hour, "new": 0}
	for name, age := range ages {
		path, used := filepath.Join(dir, name), time.Now().Add(-age)
		if err := errors.Join(os.WriteFile(path, make([]byte, 100), 0o600), os.Chtimes(path, used, used)); err != nil {
			t.Fatal(err)
		}
	}
	for _, step := range []struct {
		limit int64
		first string
		count int
	}{{250, "new", 2}, {0, "new", 1}} {
		evict(dir, step.limit)
		if left, _ := os.ReadDir(dir); len(left) != step.count || left[0].Name() != step.first || left[len(left)-1].Name() == "oldest" {
			t.Errorf("with a limit of %d, %v are left", step.limit, left)
		}
	}
}

func TestWithoutAUsableHomeTheCacheIsAPrivateTemporaryFolder(t *testing.T) {
	t.Setenv("UNWIND_CACHE", "")
	t.Setenv("XDG_CACHE_HOME", "")
	t.Setenv("TMPDIR", t.TempDir())
	t.Setenv("HOME", filepath.Join(os.DevNull, "home")) // Not even root can enter it.
	dir := Dir()
	if info, err := os.Stat(dir); err != nil || filepath.Dir(dir) != os.TempDir() || info.Mode().Perm() != 0o700 {
		t.Fatalf("the cache is %s: %v", dir, err)
	}
	if err := os.Chmod(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	if Dir() == dir {
		t.Error("code would be loaded from a folder that anyone can write")
	}
}
