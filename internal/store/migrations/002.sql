-- Times are microseconds since 1970. A column named "sealed" is encrypted and authenticated,
-- together with the columns that decide anything, under the keys of its row's "generation".

-- Open moves the rows of these two to the tables below, and then drops them.
ALTER TABLE helve_operations RENAME TO helve_format1_operations;
ALTER TABLE helve_tokens RENAME TO helve_format1_tokens;

-- The generation of the key that made a record's MAC. It is null in a record of format 1.
ALTER TABLE helve_audit ADD COLUMN generation BIGINT;
-- Vouches for a record whose MAC no longer can, since it was erased or outlived a pruning.
ALTER TABLE helve_audit ADD COLUMN seal TEXT NOT NULL DEFAULT '';

-- Records that are on disk, and wait for their place in helve_audit.
CREATE TABLE helve_journal (
	id           COUNTER_KEY,
	at           BIGINT NOT NULL,
	kind         TEXT NOT NULL,
	outcome      TEXT NOT NULL,
	actor        TEXT NOT NULL,
	principal    TEXT NOT NULL,
	tool         TEXT NOT NULL,
	risk         TEXT NOT NULL,
	operation    TEXT NOT NULL,
	conversation TEXT NOT NULL,
	call_id      TEXT NOT NULL,
	arguments    TEXT NOT NULL,
	detail       TEXT NOT NULL,
	repairs      BIGINT NOT NULL,
	duration     BIGINT NOT NULL,
	mac          TEXT NOT NULL     -- of this record alone
);
CREATE INDEX helve_journal_operation ON helve_journal (operation) WHERE operation <> '';

CREATE TABLE helve_ops (
	seq          COUNTER_KEY,
	id           TEXT NOT NULL UNIQUE,
	version      BIGINT NOT NULL,  -- grows with each change
	state        TEXT NOT NULL,
	principal    TEXT NOT NULL,
	via          TEXT NOT NULL,
	tool         TEXT NOT NULL,
	conversation TEXT NOT NULL,
	tenant       TEXT NOT NULL,
	approvers    TEXT NOT NULL,    -- the groups that decide it, sorted and joined by commas
	digest       TEXT NOT NULL,    -- a keyed hash of the call, while a repeat has to find it
	slot         TEXT NOT NULL,    -- the same, in at most one open operation
	claim        BIGINT NOT NULL,  -- the number of the try under way; 0 for none
	size         BIGINT NOT NULL,  -- of its arguments and document, in bytes
	updated_at   BIGINT NOT NULL,
	due_at       BIGINT NOT NULL,  -- when it next needs a worker; 0 for never
	queued_at    BIGINT NOT NULL,  -- when it was last given to one
	progress     TEXT NOT NULL,    -- JSON
	generation   BIGINT NOT NULL,
	sealed       BYTEA NOT NULL    -- JSON
);
CREATE INDEX helve_ops_state ON helve_ops (state, seq);
CREATE INDEX helve_ops_principal ON helve_ops (principal, seq);
CREATE INDEX helve_ops_inbox ON helve_ops (principal, state, seq);
CREATE INDEX helve_ops_tool ON helve_ops (tool, seq);
CREATE INDEX helve_ops_conversation ON helve_ops (conversation, seq) WHERE conversation <> '';
CREATE INDEX helve_ops_tenant ON helve_ops (tenant, seq) WHERE tenant <> '';
CREATE INDEX helve_ops_approvers ON helve_ops (approvers, seq) WHERE approvers <> '';
CREATE INDEX helve_ops_team_inbox ON helve_ops (approvers, state, seq) WHERE approvers <> '';
CREATE INDEX helve_ops_digest ON helve_ops (digest) WHERE digest <> '';
CREATE UNIQUE INDEX helve_ops_slot ON helve_ops (slot) WHERE slot <> '';
CREATE INDEX helve_ops_due ON helve_ops (due_at) WHERE due_at > 0;

-- What is large or short-lived about an operation, such as its arguments or its result.
CREATE TABLE helve_parts (
	seq        COUNTER_KEY,
	operation  TEXT NOT NULL,
	name       TEXT NOT NULL,
	generation BIGINT NOT NULL,
	sealed     BYTEA NOT NULL,
	UNIQUE (operation, name)
);

CREATE INDEX helve_idempotency_keys_operation ON helve_idempotency_keys (operation);

-- Each kind of credential has a table of this shape.
CREATE TABLE helve_access_tokens (
	id         TEXT PRIMARY KEY,
	hash       TEXT NOT NULL UNIQUE, -- of its secret
	principal  TEXT NOT NULL,
	parent     TEXT NOT NULL,        -- the credential that it was made with
	expires_at BIGINT NOT NULL,      -- 0 for never
	generation BIGINT NOT NULL,
	sealed     BYTEA NOT NULL        -- JSON
);

CREATE TABLE helve_sessions (
	id         TEXT PRIMARY KEY,
	hash       TEXT NOT NULL UNIQUE,
	principal  TEXT NOT NULL,
	parent     TEXT NOT NULL,
	expires_at BIGINT NOT NULL,
	generation BIGINT NOT NULL,
	sealed     BYTEA NOT NULL
);

CREATE TABLE helve_grants (
	id         TEXT PRIMARY KEY,
	hash       TEXT NOT NULL UNIQUE, -- the id again, since a grant has no secret
	principal  TEXT NOT NULL,        -- whose calls it approves
	parent     TEXT NOT NULL,        -- the granter's credential
	expires_at BIGINT NOT NULL,
	generation BIGINT NOT NULL,
	sealed     BYTEA NOT NULL
);
CREATE INDEX helve_grants_principal ON helve_grants (principal);

-- A person's own credentials for a source.
CREATE TABLE helve_connections (
	id         TEXT PRIMARY KEY,
	hash       TEXT NOT NULL UNIQUE,
	principal  TEXT NOT NULL,
	parent     TEXT NOT NULL,
	expires_at BIGINT NOT NULL,
	generation BIGINT NOT NULL,
	sealed     BYTEA NOT NULL
);

INSERT INTO helve_meta (name, value) VALUES ('head', '0:'), ('pruned', ''), ('generation', '1'), ('migrating', 'format 1')
	ON CONFLICT (name) DO NOTHING;
INSERT INTO helve_meta (name, value)
	SELECT DISTINCT 'admin', 'created' FROM helve_format1_tokens WHERE role = 'admin' AND kind = 'hlv_';
