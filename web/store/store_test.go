package store

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"unwind/web/store/storetest"
)

func open(t *testing.T, location string) *Store {
	t.Helper()
	s, err := Open(location)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func create(t *testing.T, s *Store, document string) (id, token string) {
	t.Helper()
	id, token, err := s.Create(t.Context(), []byte(document))
	if err != nil {
		t.Fatal(err)
	}
	return id, token
}

func expectDocument(t *testing.T, s *Store, id, want string) {
	t.Helper()
	if share, err := s.Get(t.Context(), id); err != nil || string(share.Document) != want {
		t.Errorf("Get(%s) = %q, %v; want %q", id, share.Document, err, want)
	}
}

// checkLifeCycle writes through one store and reads through another on the same database.
func checkLifeCycle(t *testing.T, writer, reader *Store) {
	const document = `{"source":"'); DROP TABLE shares; -- \u0000 é 🙂"}`
	id, token := create(t, writer, document)
	otherID, otherToken := create(t, writer, document)
	expectDocument(t, reader, id, document)
	if err := reader.Delete(t.Context(), id, otherToken); !errors.Is(err, ErrWrongToken) {
		t.Errorf("deleting with another share's token: %v", err)
	}
	if err := reader.Delete(t.Context(), id, token); err != nil {
		t.Error(err)
	}
	for _, missing := range []string{id, "", "\x00", "' OR 1=1 --", "\xff"} {
		if _, err := writer.Get(t.Context(), missing); !errors.Is(err, ErrNotFound) {
			t.Errorf("Get(%q): %v", missing, err)
		}
	}
	expectDocument(t, writer, otherID, document)
}

func TestSQLite(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "what? 100% #1.db")
	checkLifeCycle(t, open(t, path), open(t, path))
	if _, err := os.Stat(path); err != nil {
		t.Error(err)
	}
}

func TestPostgres(t *testing.T) {
	server := storetest.StartPostgres(t)
	replicas := []*Store{open(t, server.URL), open(t, server.URL), open(t, server.URL)}
	t.Run("replicas migrate at the same moment", func(t *testing.T) {
		var started sync.WaitGroup
		for _, replica := range replicas {
			started.Go(func() {
				if err := replica.Check(t.Context()); err != nil {
					t.Error(err)
				}
			})
		}
		started.Wait()
	})
	t.Run("replicas see each other's shares", func(t *testing.T) { checkLifeCycle(t, replicas[0], replicas[1]) })
	t.Run("a crash loses nothing", func(t *testing.T) {
		id, _ := create(t, replicas[0], "kept")
		server.Stop()
		if _, err := replicas[0].Get(t.Context(), id); err == nil || errors.Is(err, ErrNotFound) {
			t.Errorf("with the database down: %v", err)
		}
		server.Start()
		expectDocument(t, replicas[0], id, "kept")
	})
}

func TestAnotherKindOfFileIsLeftAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes.txt")
	notes := bytes.Repeat([]byte("not a database\n"), 100)
	if err := os.WriteFile(path, notes, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := open(t, path).Check(t.Context()); err == nil {
		t.Error("a text file passed for a database")
	}
	if after, _ := os.ReadFile(path); !bytes.Equal(after, notes) {
		t.Error("the file was changed")
	}
}

func TestVersion1Database(t *testing.T) {
	dump, err := os.ReadFile("testdata/v1.sql")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "shares.db")
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(string(dump)); err != nil {
		t.Fatal(err)
	}
	s := open(t, path)
	expectDocument(t, s, "oldsharefixtures", `{"unwindRepro":1,"source":"console.log(1);\n","filename":"main.ts"}`)
	if err := s.Delete(t.Context(), "oldsharefixtures", "token"); err != nil {
		t.Error(err)
	}
}
