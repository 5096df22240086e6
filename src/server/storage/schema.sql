-- Version 2, with sessions.sql. Times are milliseconds on the server's timeline, and digests are SHA-256.

CREATE TABLE server (
    token TEXT NOT NULL,
    now INTEGER NOT NULL
) STRICT;

CREATE TABLE tables (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    phase TEXT NOT NULL CHECK (phase IN ('open', 'timed', 'finished')),
    -- For the second seat, the digests of the invitation that may still be taken, and of the key that it gave.
    invitation BLOB,
    invited_key BLOB,
    last_change INTEGER,
    changed_at INTEGER NOT NULL,
    -- The same for the first seat, at an arbiter's table.
    first_invitation BLOB,
    first_key BLOB
) STRICT;
CREATE INDEX timed_tables ON tables (id) WHERE phase = 'timed';

-- Each table's journal is a chain that leads back from its last change. An index by table would
-- make a commit write a page for every table in it.
CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    previous INTEGER,
    entries TEXT NOT NULL
) STRICT;

-- Every link and key that was handed out, also those that are spent.
CREATE TABLE tickets (
    digest BLOB PRIMARY KEY,
    table_id INTEGER NOT NULL,
    kind TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX tickets_by_table ON tickets (table_id);

-- The record of every finished game, which outlives its table.
CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    table_id INTEGER NOT NULL,
    record TEXT NOT NULL
) STRICT;
CREATE INDEX games_by_table ON games (table_id);

-- What the token's holder keeps: a frontend's note in JSON, the game of a session with this name, or both.
CREATE TABLE shelf (
    name TEXT PRIMARY KEY,
    note TEXT
) STRICT;
