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
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pressly/goose/v3"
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
	db         *sql.DB
	migrations *goose.Provider
	prepare    func() error // Runs before migrating.
	migrated   atomic.Bool
}

// Create stores a document, and returns its id and the token that deletes it.
// The share is on disk when Create returns.
func (s *Store) Create(ctx context.Context, document []byte) (id, token string, err error) {
	id, token = strings.ToLower(rand.Text()[:idLength]), strings.ToLower(rand.Text())
	err = s.use(ctx, func(ctx context.Context) error {
		_, err := s.db.ExecContext(ctx,
			`INSERT INTO shares (id, token_hash, created_at, document) VALUES ($1, $2, $3, $4)`,
			id, hashToken(token), time.Now().Unix(), string(document))
		return err
	})
	if err != nil {
		return "", "", err
	}
	return id, token, nil
}

// Get returns the share with the given id.
func (s *Store) Get(ctx context.Context, id string) (Share, error) {
	if !validID.MatchString(id) {
		return Share{}, ErrNotFound
	}
	var document []byte
	var created int64
	err := s.use(ctx, func(ctx context.Context) error {
		return s.db.QueryRowContext(ctx, `SELECT document, created_at FROM shares WHERE id = $1`, id).
			Scan(&document, &created)
	})
	return Share{Document: document, CreatedAt: time.Unix(created, 0).UTC()}, err
}

// Delete removes a share, given the token that Create returned for it.
func (s *Store) Delete(ctx context.Context, id, token string) error {
	if _, err := s.Get(ctx, id); err != nil {
		return err
	}
	var deleted int64
	err := s.use(ctx, func(ctx context.Context) error {
		result, err := s.db.ExecContext(ctx, `DELETE FROM shares WHERE id = $1 AND token_hash = $2`, id, hashToken(token))
		if err == nil {
			deleted, err = result.RowsAffected()
		}
		return err
	})
	if err == nil && deleted == 0 {
		return ErrWrongToken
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

// use runs a query against an up-to-date schema, and translates its error.
func (s *Store) use(ctx context.Context, query func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	err := s.migrate(ctx)
	if err == nil {
		err = query(ctx)
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, sql.ErrNoRows):
		return ErrNotFound
	case isFull(err):
		return errors.Join(ErrFull, err)
	}
	s.migrated.Store(false) // The database that comes back may be a new, empty one.
	return err
}

func hashToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}
