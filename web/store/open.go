package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

// DefaultLocation returns the SQLite file in the user's data directory.
func DefaultLocation() (string, error) {
	data := os.Getenv("XDG_DATA_HOME")
	if !filepath.IsAbs(data) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("finding the data directory: %w", err)
		}
		data = filepath.Join(home, ".local", "share")
	}
	return filepath.Join(data, "unwind", "shares.db"), nil
}

// Open returns the store at a postgres:// URL or in a SQLite file. It does not connect,
// so a server can start while its database is away.
func Open(location string) (*Store, error) {
	scheme, _, isURL := strings.Cut(location, "://")
	switch {
	case !isURL:
		return openSQLite(location)
	case scheme == "postgres" || scheme == "postgresql":
		return openPostgres(location)
	}
	return nil, fmt.Errorf("unknown kind of database %q: give a file name or a postgres:// URL", scheme)
}

func openSQLite(path string) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// The default rollback journal, unlike a write-ahead log, keeps everything in one file and
	// notices when that file is deleted. "extra" makes a commit survive a power cut.
	source := url.URL{Scheme: "file", Path: path, RawQuery: url.Values{
		"_pragma": {"busy_timeout(4000)", "synchronous(extra)", "secure_delete(on)"},
	}.Encode()}
	db, err := sql.Open("sqlite", source.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	// Every query opens the file afresh, even when another is waiting for the connection. That is
	// cheap, and no query goes to a file that has since been deleted or replaced by a backup.
	db.SetMaxIdleConns(0)
	db.SetConnMaxLifetime(time.Nanosecond)
	return newStore(db, func(ctx context.Context) error {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		return migrate(ctx, db, goose.DialectSQLite3)
	}), nil
}

func openPostgres(location string) (*Store, error) {
	config, err := pgx.ParseConfig(location)
	if err != nil {
		return nil, err
	}
	// A kept connection dies unnoticed when PostgreSQL restarts, so each is tried before it is used.
	db := stdlib.OpenDB(*config, stdlib.OptionShouldPing(func(context.Context, stdlib.ShouldPingParams) bool { return true }))
	db.SetMaxOpenConns(8)
	// Replicas that start together take turns to migrate.
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 60))
	if err != nil {
		return nil, err
	}
	return newStore(db, func(ctx context.Context) error {
		return migrate(ctx, db, goose.DialectPostgres, goose.WithSessionLocker(locker))
	}), nil
}

// migrate brings a database's schema up to date. It makes a new provider each time, because
// a provider tries only once to create its version table, and waits for its own lock without end.
func migrate(ctx context.Context, db *sql.DB, dialect goose.Dialect, options ...goose.ProviderOption) error {
	files, err := fs.Sub(migrationFiles, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, db, files, options...)
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("preparing the share database: %w", err)
	}
	return nil
}

func isFull(err error) bool {
	const postgresDiskFull = "53100"
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code == postgresDiskFull
	}
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && failure.Code() == sqlite3.SQLITE_FULL
}
