-- What the engine needs to check a provider, the clock and itself, to meet an export, and to keep up an account.

ALTER TABLE accounts ADD COLUMN import_id /* internal: part of the ids that its exports lack; a rename keeps it */ TEXT;

ALTER TABLE streams ADD COLUMN stalled_since /* internal: its last progress, while it has more to fetch */ INTEGER;
ALTER TABLE streams ADD COLUMN wait_began /* internal: when not_before was set */ INTEGER;
ALTER TABLE streams ADD COLUMN was_listed /* internal: 1 if the account had a list of streams when this last ran */ INTEGER;

ALTER TABLE walks ADD COLUMN expected_count /* how many entries the provider last said that the list has */ INTEGER;
ALTER TABLE walks ADD COLUMN list_warnings /* what may be missing and why, one warning a line */ TEXT;

ALTER TABLE entries ADD COLUMN place /* internal: its order in a timeline with removals; the top is highest */ INTEGER;
ALTER TABLE entries ADD COLUMN seen_place /* internal: its place by the last full walk that saw it */ INTEGER;
ALTER TABLE entries ADD COLUMN ranks /* internal: which of its values came from an export, and from which */ TEXT;
ALTER TABLE entries ADD COLUMN export_key /* internal: its key in an export, once a sync has given it another */ TEXT;
ALTER TABLE entries ADD COLUMN pair_within /* internal: milliseconds from `at` in which a sync may adopt it */ INTEGER;
ALTER TABLE entries ADD COLUMN by_record /* internal: 1 if every key of its list is its record's remote_id */ INTEGER;
-- Row ids come in order and remote ids may not, so such a list is much cheaper to add to by the former.
DROP INDEX IF EXISTS entries_by_key;
CREATE UNIQUE INDEX entries_by_key ON entries (walk_id, CASE WHEN by_record THEN coalesce(post_id, person_id) ELSE key END)
  WHERE removed_at IS NULL;
-- These leave out the rows of an ordinary sync, so that it pays for none of them.
CREATE INDEX entries_by_export_key ON entries (walk_id, export_key) WHERE export_key IS NOT NULL;
CREATE INDEX entries_unpaired ON entries (walk_id, coalesce(post_id, person_id, item_id))
  WHERE pair_within IS NOT NULL;
CREATE INDEX entries_removed ON entries (walk_id, key) WHERE removed_at IS NOT NULL;
CREATE INDEX entries_unseen ON entries (walk_id) WHERE pass <= 0 AND removed_at IS NULL;

ALTER TABLE rejects ADD COLUMN cleared_at /* when a full walk of its list no longer met it as a reject */ TEXT;
ALTER TABLE rejects ADD COLUMN last_walk_id /* internal: the list that last had it */ INTEGER;
ALTER TABLE rejects ADD COLUMN last_pass /* internal: the last pass over that list that met it */ INTEGER;
CREATE INDEX rejects_by_walk ON rejects (last_walk_id) WHERE cleared_at IS NULL;
-- Which list of a child stream had a reject was not kept, so each goes to the first list of its stream.
UPDATE rejects SET last_pass = 0,
  last_walk_id = (SELECT min(id) FROM walks w WHERE w.account = rejects.account AND w.stream = rejects.stream);

CREATE TABLE stated_counts (
  -- Internal: the figures in an account's profile that its streams are compared with.
  account    TEXT NOT NULL,    -- the account's name
  name       TEXT NOT NULL,    -- such as followers
  value      INTEGER,          -- NULL if the profile did not tell
  stated_at  INTEGER NOT NULL, -- the start of the run that read it, in milliseconds since 1970
  PRIMARY KEY (account, name)
) WITHOUT ROWID;

CREATE TABLE details (
  -- Internal: for each record that its list gives only in part, whether the rest has come.
  id        INTEGER PRIMARY KEY,       -- the order in which they are asked for
  account   TEXT NOT NULL,             -- the account's name
  stream    TEXT NOT NULL,             -- the stream that lists the record
  kind      TEXT NOT NULL,             -- person, post or item
  record_id INTEGER NOT NULL,          -- the record's id in people, posts or items
  outcome   TEXT NOT NULL,             -- due, done, missing (the provider has none) or deleted (it gave a tombstone)
  version   INTEGER NOT NULL,          -- a digest of the listing and the request, which changes when the detail does
  request   INTEGER NOT NULL,          -- a digest that is the same for records which can share a request
  shape     TEXT NOT NULL,             -- the descriptor's shape
  listed    TEXT,                      -- JSON: the record as it was listed, while it is due
  parent    TEXT,                      -- JSON: what its list knew of its parent, while it is due
  failures  INTEGER NOT NULL DEFAULT 0, -- requests for it that failed, while it is due
  UNIQUE (kind, record_id, account, stream)
);
CREATE INDEX details_lacking ON details (account, stream, outcome, failures) WHERE outcome IN ('due', 'missing');
CREATE INDEX details_by_request ON details (account, stream, request, failures) WHERE outcome = 'due';

CREATE TABLE unfinished_jobs (
  -- Internal: a rename or purge that has begun. Each changes several files, so a kill can leave it half done.
  account  TEXT PRIMARY KEY, -- the name that the command was given
  job      TEXT NOT NULL,    -- rename, purge or purge_deleted
  new_name TEXT              -- set for a rename
) WITHOUT ROWID;

CREATE TABLE alerts (
  -- Internal: the streams that the config's notify command was last told are unhealthy.
  account TEXT NOT NULL, -- the account's name
  stream  TEXT NOT NULL, -- the stream's name
  PRIMARY KEY (account, stream)
) WITHOUT ROWID;
