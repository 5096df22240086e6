-- Moves the receipts and the shelf's records of version 1 into the new table of sessions.

INSERT INTO sessions (kind, name, owner, last_reply, left_at)
SELECT 'client', client, x'', receipt, written_at FROM receipts;
DROP TABLE receipts;

CREATE TEMP TABLE snapshots AS
SELECT
    (SELECT coalesce(max(id), 0) FROM changes) + shelf.rowid AS id,
    name,
    json_object('record', record, 'turn_began', json_object('secs', now / 1000, 'nanos', now % 1000 * 1000000)) AS snapshot
FROM shelf, server WHERE record IS NOT NULL;
INSERT INTO changes (id, entries) SELECT id, snapshot FROM snapshots;
INSERT INTO sessions (kind, name, owner, last_change, journal_bytes)
SELECT 'game', unhex(name), zeroblob(32), id, octet_length(snapshot) FROM snapshots;
DROP TABLE snapshots;
ALTER TABLE shelf DROP COLUMN record;

-- What arbiters and `table record` need.
ALTER TABLE tables ADD COLUMN first_invitation BLOB;
ALTER TABLE tables ADD COLUMN first_key BLOB;
CREATE INDEX games_by_table ON games (table_id);
