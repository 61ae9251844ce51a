-- A dump of a SQLite share database at schema version 1. Every later release must open it.
CREATE TABLE goose_db_version (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    version_id INTEGER NOT NULL,
    is_applied INTEGER NOT NULL,
    tstamp TIMESTAMP DEFAULT (datetime('now'))
);
INSERT INTO goose_db_version VALUES (1, 0, 1, '2026-12-25 12:00:00'), (2, 1, 1, '2026-12-25 12:00:00');
CREATE TABLE shares (
    id         TEXT   NOT NULL PRIMARY KEY,
    token_hash TEXT   NOT NULL,
    created_at BIGINT NOT NULL,
    document   TEXT   NOT NULL
);
INSERT INTO shares VALUES (
    'oldsharefixtures',
    '3c469e9d6c5875d37a43f353d4f88e61fcf812c66eee3457465a40b0da4153e0',
    1798200000,
    '{"unwindRepro":1,"source":"console.log(1);\n","filename":"main.ts"}'
);
