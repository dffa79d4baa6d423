-- What the engine needs to check a provider's replies, its own progress and the clock.

ALTER TABLE streams ADD COLUMN stalled_since /* internal: its last progress, while it has more to fetch */ INTEGER;
ALTER TABLE streams ADD COLUMN wait_began /* internal: when not_before was set */ INTEGER;

ALTER TABLE walks ADD COLUMN expected_count /* how many entries the provider last said that the list has */ INTEGER;
ALTER TABLE walks ADD COLUMN list_warnings /* what may be missing and why, one warning a line */ TEXT;

ALTER TABLE entries ADD COLUMN place /* internal: its order in a timeline with removals; the top is highest */ INTEGER;
ALTER TABLE entries ADD COLUMN seen_place /* internal: its place by the last full walk that saw it */ INTEGER;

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
