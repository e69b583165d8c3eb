package store

import (
	"context"
	"database/sql"
)

// On PostgreSQL a change puts its records in the journal, which takes no lock. Moments
// later, any process moves them to the audit log, where they are numbered and chained.

// Entry is a record in the journal. Its MAC covers it alone, and it has no Seq.
type Entry struct {
	ID int64
	Record
}

// HasJournal reports whether records are chained after their commit.
func (db *DB) HasJournal() bool { return db.isPostgres() }

func (c *Change) journalStatements() []statement {
	const insert = "INSERT INTO helve_journal (" + contentColumns + ", mac) VALUES (" + contentValues + ", $15)"
	statements := make([]statement, len(c.records))
	for i := range c.records {
		r := &c.records[i]
		statements[i] = statement{text: insert, args: append(r.content(), c.signer.Sign(r))}
	}
	return statements
}

// LastEntry returns the id of the newest entry, or 0 if the journal is empty.
func (db *DB) LastEntry(ctx context.Context) (int64, error) {
	return first(query(ctx, db, column[int64], `SELECT id FROM helve_journal ORDER BY id DESC LIMIT 1`))
}

// Entries returns the oldest entries, up to the one with the given id.
func (db *DB) Entries(ctx context.Context, last int64, limit int) ([]Entry, error) {
	scan := func(rows *sql.Rows) (e Entry, err error) {
		err = rows.Scan(append(e.contentFields(), &e.MAC, &e.ID)...)
		return e, err
	}
	return query(ctx, db, scan, "SELECT "+contentColumns+", mac, id FROM helve_journal WHERE id <= $1 ORDER BY id LIMIT $2", last, limit)
}

// moveEntries is one statement, so the server has all of it before it takes a lock. The
// records' text never leaves the server again. If the head has moved, it does nothing.
const moveEntries = `WITH
	head AS (UPDATE helve_meta SET value = $2 WHERE name = 'head' AND value = $1 RETURNING 1),
	moved AS (DELETE FROM helve_journal WHERE id = ANY($3) AND EXISTS (SELECT FROM head) RETURNING id, ` + contentColumns + `),
	chained AS (INSERT INTO helve_audit (` + contentColumns + `, mac, seq, generation)
		SELECT ` + contentColumns + `, mac, seq, $6 FROM moved JOIN unnest($3::BIGINT[], $4::BIGINT[], $5::TEXT[]) AS place (id, seq, mac) USING (id))
	INSERT INTO helve_usage AS u (` + usageColumns + `)
		SELECT * FROM unnest($7::BIGINT[], $8::TEXT[], $9::BIGINT[], $10::BIGINT[], $11::BIGINT[], $12::BIGINT[], $13::BIGINT[])
		WHERE EXISTS (SELECT FROM head)` + sumUsage

// MoveEntries appends entries, which now have their Seq and chained MAC, to the log that
// ends at a head. It does nothing if another process has appended since.
func (c *Change) MoveEntries(head Head, entries []Entry, usage []Usage) {
	var ids, seqs []int64
	var macs []string
	for _, e := range entries {
		ids = append(ids, e.ID)
		seqs = append(seqs, e.Seq)
		macs = append(macs, e.MAC)
	}
	var tools []string
	var hours, calls, failures, repairs, runs, durations []int64
	for _, u := range usage {
		hours = append(hours, u.Hour)
		tools = append(tools, u.Tool)
		calls = append(calls, u.Calls)
		failures = append(failures, u.Failures)
		repairs = append(repairs, u.Repairs)
		runs = append(runs, u.Runs)
		durations = append(durations, u.Duration)
	}
	last := entries[len(entries)-1]
	c.exec(moveEntries, head.String(), Head{last.Seq, last.MAC}.String(), ids, seqs, macs, c.signer.Generation(),
		hours, tools, calls, failures, repairs, runs, durations)
}
