// Package store keeps shares in SQLite or PostgreSQL.
//
// A share is an immutable document under an unguessable id. The store holds no other state,
// so any number of servers can use one PostgreSQL database.
package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

var (
	// ErrNotFound means that no share has the id, or that it was deleted.
	ErrNotFound = errors.New("no such share")
	// ErrWrongToken means that a delete token belongs to no share with that id.
	ErrWrongToken = errors.New("wrong delete token")
	// ErrFull means that the database has no room left.
	ErrFull = errors.New("the share database's disk is full")
)

const (
	// idLength base-32 characters hold 80 random bits.
	idLength = 16
	// queryTimeout turns a database that has stopped answering into an error.
	queryTimeout = 5 * time.Second
)

var validID = regexp.MustCompile(`^[a-z2-7]{16}$`)

// Share is a stored document.
type Share struct {
	Document  []byte
	CreatedAt time.Time
}

// Store is a database of shares. It is safe for concurrent use, and recovers by itself when
// a database that was unreachable comes back.
type Store struct {
	db        *sql.DB
	migrate   func(context.Context) error
	migrating *semaphore.Weighted // a lock whose waiters can give up
	migrated  atomic.Bool
}

func newStore(db *sql.DB, migrate func(context.Context) error) *Store {
	return &Store{db: db, migrate: migrate, migrating: semaphore.NewWeighted(1)}
}

// errVanished means that a share was committed to a database that is no longer the store's.
var errVanished = errors.New("the share database was deleted or replaced during a write")

// Create stores a document, and returns its id and the token that deletes it.
// The share is on disk when Create returns.
func (s *Store) Create(ctx context.Context, document []byte) (id, token string, err error) {
	newID, newToken := strings.ToLower(rand.Text()[:idLength]), strings.ToLower(rand.Text())
	err = s.use(ctx, func(ctx context.Context) error {
		_, err := s.db.ExecContext(ctx,
			`INSERT INTO shares (id, token_hash, created_at, document) VALUES ($1, $2, $3, $4) ON CONFLICT (id) DO NOTHING`,
			newID, hashToken(newToken), time.Now().Unix(), string(document))
		if err != nil {
			return err
		}
		// SQLite commits happily to a file that has just been unlinked. Reading opens it by name.
		if err := s.checkToken(ctx, newID, newToken); !errors.Is(err, ErrNotFound) {
			return err
		}
		return errVanished
	})
	if err != nil {
		return "", "", err
	}
	return newID, newToken, nil
}

// Get returns the share with the given id.
func (s *Store) Get(ctx context.Context, id string) (Share, error) {
	if !validID.MatchString(id) {
		return Share{}, ErrNotFound
	}
	var document []byte
	var created int64
	err := s.use(ctx, func(ctx context.Context) error {
		row := s.db.QueryRowContext(ctx, `SELECT document, created_at FROM shares WHERE id = $1`, id)
		return scan(row, &document, &created)
	})
	if err != nil {
		return Share{}, err
	}
	return Share{Document: document, CreatedAt: time.Unix(created, 0).UTC()}, nil
}

// Delete removes a share, given the token that Create returned for it.
func (s *Store) Delete(ctx context.Context, id, token string) error {
	if !validID.MatchString(id) {
		return ErrNotFound
	}
	if err := s.use(ctx, func(ctx context.Context) error { return s.checkToken(ctx, id, token) }); err != nil {
		return err
	}
	return s.use(ctx, func(ctx context.Context) error {
		_, err := s.db.ExecContext(ctx, `DELETE FROM shares WHERE id = $1`, id)
		return err
	})
}

func (s *Store) checkToken(ctx context.Context, id, token string) error {
	var hash string
	if err := scan(s.db.QueryRowContext(ctx, `SELECT token_hash FROM shares WHERE id = $1`, id), &hash); err != nil {
		return err
	}
	if hash != hashToken(token) {
		return ErrWrongToken
	}
	return nil
}

func scan(row *sql.Row, columns ...any) error {
	err := row.Scan(columns...)
	if errors.Is(err, sql.ErrNoRows) {
		return ErrNotFound
	}
	return err
}

// Check reports whether the database answers, and brings its schema up to date.
func (s *Store) Check(ctx context.Context) error {
	return s.use(ctx, func(ctx context.Context) error {
		_, err := s.db.ExecContext(ctx, `SELECT id FROM shares LIMIT 1`)
		return err
	})
}

// Close releases the database's connections.
func (s *Store) Close() error { return s.db.Close() }

// use runs a query against an up-to-date schema. The query must be safe to repeat.
//
// It returns as soon as the context ends, which the drivers do not: SQLite waits out its lock, and
// PostgreSQL's driver its goodbye. The query may then still be running, so after an error the
// caller must not read what the query writes.
func (s *Store) use(ctx context.Context, query func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- s.persist(ctx, query) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return fmt.Errorf("the share database did not answer in time: %w", ctx.Err())
	}
}

// persist tries a query twice. One failure may only mean that the database has restarted, or has
// come back new and empty, and neither should cost anyone a share.
func (s *Store) persist(ctx context.Context, query func(context.Context) error) (err error) {
	for range 2 {
		if err = s.ensureMigrated(ctx); err == nil {
			err = query(ctx)
		}
		switch {
		case err == nil, errors.Is(err, ErrNotFound), errors.Is(err, ErrWrongToken):
			return err
		case isFull(err):
			return errors.Join(ErrFull, err)
		}
		s.migrated.Store(false)
	}
	return err
}

func (s *Store) ensureMigrated(ctx context.Context) error {
	if s.migrated.Load() {
		return nil
	}
	if err := s.migrating.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.migrating.Release(1)
	if s.migrated.Load() {
		return nil // Another query did it while this one waited.
	}
	err := s.migrate(ctx)
	s.migrated.Store(err == nil)
	return err
}

func hashToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}
