-- A process of format 1 that is still running gets this error from all that it tries.
CREATE TRIGGER helve_audit_outdated BEFORE INSERT ON helve_audit WHEN NEW.generation IS NULL
BEGIN
	SELECT RAISE(ABORT, 'the database now has storage format 2, which this version of Helve cannot use; upgrade this process');
END;

-- A view cannot raise an error, but a bad JSON path is quoted in one.
CREATE VIEW helve_outdated AS
	SELECT json_extract('{}', 'the database now has storage format 2, which this version of Helve cannot use; upgrade this process') AS error;

CREATE VIEW helve_operations AS SELECT 0 AS seq, '' AS id, '' AS state, '' AS principal, '' AS via, '' AS tool, '' AS conversation, '' AS digest,
	0 AS updated_at, 0 AS due_at, 0 AS queued_at, '' AS progress, '' AS document, '' AS sealed_call, '' AS sealed_end
	WHERE (SELECT error FROM helve_outdated);

CREATE VIEW helve_tokens AS SELECT '' AS id, '' AS hash, '' AS kind, '' AS parent, '' AS principal, '' AS role, '' AS label, '' AS selector,
	0 AS created_at, 0 AS expires_at, 0 AS revoked_at
	WHERE (SELECT error FROM helve_outdated);
