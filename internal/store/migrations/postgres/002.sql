-- Fails a transaction that was sent in one piece, if what it expected does not hold.
CREATE FUNCTION helve_require(holds BOOLEAN, code TEXT) RETURNS BOOLEAN LANGUAGE plpgsql AS $$
BEGIN
	IF holds THEN
		RETURN TRUE;
	END IF;
	RAISE EXCEPTION 'helve: another change came first, so this one will be made again' USING ERRCODE = code;
END $$;

SELECT setval(pg_get_serial_sequence('helve_ops', 'seq'), (SELECT coalesce(max(seq), 0) + 1 FROM helve_format1_operations), FALSE);

-- The journal is emptied all the time, so it needs vacuuming however small it is.
ALTER TABLE helve_journal SET (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 10000, vacuum_truncate = off);

-- A process of format 1 that is still running gets this error from all that it tries.
CREATE FUNCTION helve_outdated() RETURNS BOOLEAN LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
	RAISE EXCEPTION 'the database now has storage format 2, which this version of Helve cannot use; upgrade this process';
END $$;

CREATE FUNCTION helve_outdated_record() RETURNS TRIGGER LANGUAGE plpgsql AS $$
BEGIN
	PERFORM helve_outdated();
END $$;

CREATE TRIGGER helve_audit_outdated BEFORE INSERT ON helve_audit
	FOR EACH ROW WHEN (NEW.generation IS NULL) EXECUTE FUNCTION helve_outdated_record();

CREATE VIEW helve_operations AS SELECT f.* FROM (SELECT 0::BIGINT AS seq, '' AS id, '' AS state, '' AS principal, '' AS via, '' AS tool, '' AS conversation, '' AS digest,
	0::BIGINT AS updated_at, 0::BIGINT AS due_at, 0::BIGINT AS queued_at, '' AS progress, '' AS document, '' AS sealed_call, '' AS sealed_end) AS f WHERE helve_outdated();

CREATE VIEW helve_tokens AS SELECT f.* FROM (SELECT '' AS id, '' AS hash, '' AS kind, '' AS parent, '' AS principal, '' AS role, '' AS label, '' AS selector,
	0::BIGINT AS created_at, 0::BIGINT AS expires_at, 0::BIGINT AS revoked_at) AS f WHERE helve_outdated();
