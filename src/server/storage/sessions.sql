-- A session that outlasts its connections.
CREATE TABLE sessions (
    -- The way into it: by its id, by its name on the shelf, or by the secret of a client that numbers its commands.
    kind TEXT NOT NULL CHECK (kind IN ('session', 'game', 'client')),
    -- The digest of that id or secret, or the name itself.
    name BLOB NOT NULL,
    -- The digest of the link by which it was made, or zeros for the token. It is empty if that is not known.
    owner BLOB NOT NULL,
    state TEXT NOT NULL DEFAULT '{}',
    -- With its secrets masked.
    last_reply TEXT,
    -- The journal of its own game is a chain of changes, of which the first is a snapshot.
    last_change INTEGER,
    journal_bytes INTEGER NOT NULL DEFAULT 0,
    -- When a clock in that game runs out.
    deadline INTEGER,
    -- NULL while it has a connection.
    left_at INTEGER,
    PRIMARY KEY (kind, name, owner)
) STRICT;
CREATE INDEX sessions_by_owner ON sessions (kind, owner);
CREATE INDEX timed_sessions ON sessions (deadline) WHERE deadline IS NOT NULL;
