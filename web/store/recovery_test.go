package store

import (
	"bytes"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"modernc.org/sqlite"

	"unwind/web/store/storetest"
)

var (
	diskPages atomic.Int64           // the room that a file named small.db has
	midWrite  atomic.Pointer[func()] // what the SQL function mid_write does, once
)

func init() {
	sqlite.RegisterConnectionHook(func(conn sqlite.ExecQuerierContext, source string) error {
		if !strings.Contains(source, "small.db") {
			return nil
		}
		_, err := conn.ExecContext(context.Background(), fmt.Sprint("PRAGMA max_page_count = ", diskPages.Load()), nil)
		return err
	})
	sqlite.MustRegisterScalarFunction("mid_write", 0, func(*sqlite.FunctionContext, []driver.Value) (driver.Value, error) {
		if act := midWrite.Swap(nil); act != nil {
			(*act)()
		}
		return nil, nil
	})
}

// execute runs SQL as another client, whose connection lasts as long as the test.
func execute(t *testing.T, driver, source, statements string) {
	t.Helper()
	db, err := sql.Open(driver, source)
	if err != nil {
		t.Fatal(err)
	}
	conn, err := db.Conn(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		conn.Close()
		db.Close()
	})
	if _, err := conn.ExecContext(t.Context(), statements); err != nil {
		t.Fatal(err)
	}
}

func expectToWork(t *testing.T, s *Store) {
	t.Helper()
	id, _ := create(t, s, "new")
	expectDocument(t, s, id, "new")
}

func TestFullDisk(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "small.db"))
	diskPages.Store(1)
	if _, _, err := s.Create(t.Context(), []byte("first")); err == nil {
		t.Fatal("the disk had room at the first start")
	}
	diskPages.Store(10)
	id, _ := create(t, s, "kept")
	if _, _, err := s.Create(t.Context(), bytes.Repeat([]byte("x"), 1<<20)); !errors.Is(err, ErrFull) {
		t.Errorf("got %v, want ErrFull", err)
	}
	expectDocument(t, s, id, "kept")
}

func TestSQLiteComesBackEmpty(t *testing.T) {
	for name, lose := range map[string]func(path string) error{
		"deleted":        os.Remove,
		"truncated":      func(path string) error { return os.Truncate(path, 0) },
		"folder deleted": func(path string) error { return os.RemoveAll(filepath.Dir(path)) },
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "data", "shares.db")
			s := open(t, path)
			create(t, s, "lost")
			if err := lose(path); err != nil {
				t.Fatal(err)
			}
			expectToWork(t, s)
		})
	}
}

func TestNoShareIsAcknowledgedIntoAnUnlinkedFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shares.db")
	s := open(t, path)
	create(t, s, "lost")
	execute(t, "sqlite", path, `CREATE TRIGGER pause AFTER INSERT ON shares BEGIN SELECT mid_write(); END`)
	unlink := func() { os.Remove(path) }
	midWrite.Store(&unlink)
	id, _ := create(t, s, "kept")
	expectDocument(t, open(t, path), id, "kept")
}

func TestAQueryEndsWithItsContext(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shares.db")
	s := open(t, path)
	create(t, s, "first")
	execute(t, "sqlite", path, `CREATE TRIGGER pause AFTER INSERT ON shares BEGIN SELECT mid_write(); END`)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	returned, stuckTillThen := make(chan struct{}), make(chan bool, 1)
	hang := func() {
		cancel()
		select {
		case <-returned:
			stuckTillThen <- true
		case <-time.After(30 * time.Second):
			stuckTillThen <- false
		}
	}
	midWrite.Store(&hang)
	_, _, err := s.Create(ctx, []byte("stuck"))
	close(returned)
	if !<-stuckTillThen || !errors.Is(err, context.Canceled) {
		t.Errorf("the store waited for a database that hung, and gave %v", err)
	}
	expectToWork(t, s)
}

func TestPostgresRecovers(t *testing.T) {
	server := storetest.StartPostgres(t)
	s := open(t, server.URL)
	t.Run("from a restart, without losing a share to a stale connection", func(t *testing.T) {
		for range 3 {
			var clients sync.WaitGroup
			for range 8 {
				clients.Go(func() { _ = s.Check(t.Context()) })
			}
			clients.Wait()
			create(t, s, "before")
			server.Stop()
			server.Start()
			expectToWork(t, s)
		}
	})
	t.Run("when it comes back empty", func(t *testing.T) {
		execute(t, "pgx", server.URL, `DROP TABLE shares, goose_db_version`)
		expectToWork(t, s)
	})
}
