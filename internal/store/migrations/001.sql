-- Times are microseconds since 1970.

CREATE TABLE helve_audit (
	seq          SEQUENCE_KEY,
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
	mac          TEXT NOT NULL
);
CREATE INDEX helve_audit_principal ON helve_audit (principal, seq);
CREATE INDEX helve_audit_tool ON helve_audit (tool, seq);
CREATE INDEX helve_audit_outcome ON helve_audit (outcome, seq);
CREATE INDEX helve_audit_operation ON helve_audit (operation, seq) WHERE operation <> '';

-- Sums of the audit log, for pages that cannot wait for a scan of it.
CREATE TABLE helve_usage (
	hour     BIGINT NOT NULL,
	tool     TEXT NOT NULL,
	calls    BIGINT NOT NULL,
	failures BIGINT NOT NULL,
	repairs  BIGINT NOT NULL,
	runs     BIGINT NOT NULL,
	duration BIGINT NOT NULL,
	PRIMARY KEY (hour, tool)
);

CREATE TABLE helve_operations (
	seq          SEQUENCE_KEY,     -- of the audit record of its call
	id           TEXT NOT NULL UNIQUE,
	state        TEXT NOT NULL,
	principal    TEXT NOT NULL,
	via          TEXT NOT NULL,
	tool         TEXT NOT NULL,
	conversation TEXT NOT NULL,
	digest       TEXT NOT NULL,    -- a keyed hash of principal, tool and arguments
	updated_at   BIGINT NOT NULL,
	due_at       BIGINT NOT NULL,  -- when it next needs a worker; 0 for never
	queued_at    BIGINT NOT NULL,  -- when a job was last queued for that
	progress     TEXT NOT NULL,    -- JSON
	document     TEXT NOT NULL,    -- JSON
	sealed_call  BYTEA,
	sealed_end   BYTEA
);
CREATE INDEX helve_operations_state ON helve_operations (state, seq);
CREATE INDEX helve_operations_principal ON helve_operations (principal, seq);
CREATE INDEX helve_operations_inbox ON helve_operations (principal, state, seq);
CREATE INDEX helve_operations_tool ON helve_operations (tool, seq);
CREATE INDEX helve_operations_conversation ON helve_operations (conversation, seq);
CREATE INDEX helve_operations_digest ON helve_operations (digest, state);
CREATE INDEX helve_operations_due ON helve_operations (due_at) WHERE due_at > 0;

CREATE TABLE helve_idempotency_keys (
	digest    TEXT PRIMARY KEY,    -- a keyed hash of principal and key
	operation TEXT NOT NULL
);

CREATE TABLE helve_tokens (
	id         TEXT PRIMARY KEY,
	hash       TEXT NOT NULL UNIQUE,
	kind       TEXT NOT NULL,
	parent     TEXT NOT NULL,      -- the token that a console session was opened with
	principal  TEXT NOT NULL,
	role       TEXT NOT NULL,
	label      TEXT NOT NULL,
	selector   TEXT NOT NULL,
	created_at BIGINT NOT NULL,
	expires_at BIGINT NOT NULL,    -- 0 for never
	revoked_at BIGINT NOT NULL
);
