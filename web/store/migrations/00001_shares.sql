-- Migrations are written in the SQL that SQLite and PostgreSQL have in common.
-- A released migration never changes: add another file instead.

-- +goose Up
CREATE TABLE shares (
    id         TEXT   NOT NULL PRIMARY KEY,
    token_hash TEXT   NOT NULL, -- SHA-256 of the delete token, in hexadecimal
    created_at BIGINT NOT NULL, -- seconds since the Unix epoch
    document   TEXT   NOT NULL  -- a repro file, which carries its own format version
);
