package store

import (
	"context"
	"errors"

	"github.com/riverqueue/river"
)

// The errors of a commit. Any other means that nothing was stored.
var (
	// ErrConflict says that a row was not as the change expected. Read it again, and retry.
	ErrConflict = errors.New("another change came first")
	// ErrKeysChanged says that the change was made with keys which have since been rotated.
	ErrKeysChanged = errors.New("the keys have been rotated")
	// ErrInDoubt says that the database did not answer, so the change may have been stored.
	ErrInDoubt = errors.New("the database did not say whether it stored the change")
)

// Signer makes the MACs of records, with one generation of keys.
type Signer interface {
	Generation() int64
	// Sign returns the MAC of a record that has no place in the chain yet.
	Sign(*Record) string
	// Chain numbers and chains records that follow a head. It returns the new head, and
	// what the records add to the sums of usage.
	Chain(Head, []Record) (Head, []Usage)
}

// Change is writes that are committed together. Its methods only gather them.
type Change struct {
	db         *DB
	signer     Signer
	statements []statement
	records    []Record
	jobs       []river.InsertManyParams
	setsKeys   bool
	size       int // of the large values, in bytes
}

type statement struct {
	text string
	args []any
	// required makes the commit fail with ErrConflict unless the statement changes a row.
	required bool
	// seq, if set, gets the number of the row that the statement inserts.
	seq *int64
}

// NewChange returns an empty change. Its commit fails with [ErrKeysChanged] unless the
// signer's keys are still the current ones.
func (db *DB) NewChange(signer Signer) *Change { return &Change{db: db, signer: signer} }

func (c *Change) exec(text string, args ...any) {
	c.statements = append(c.statements, statement{text: text, args: args})
}

func (c *Change) require(text string, args ...any) {
	c.statements = append(c.statements, statement{text: text, args: args, required: true})
}

// AddRecord adds a record to the audit log.
func (c *Change) AddRecord(r Record) {
	c.records = append(c.records, r)
	c.size += len(r.Arguments)
}

// AddJob queues a job.
func (c *Change) AddJob(args river.JobArgs) {
	c.jobs = append(c.jobs, river.InsertManyParams{Args: args})
}

// HasRecords reports whether the change adds to the audit log.
func (c *Change) HasRecords() bool { return len(c.records) > 0 }

// Commit stores a change. It is on disk when Commit returns nil.
//
// The caller's cancellation does not end a commit, since that would leave it in doubt.
func (db *DB) Commit(ctx context.Context, c *Change) error {
	onlyRecords := len(c.statements)+len(c.jobs) == 0
	switch {
	case onlyRecords && !c.HasRecords():
		return nil
	case db.isPostgres() && !onlyRecords:
		// On a connection of its own, a change waits for no other's rows.
		return db.commitPostgres(context.WithoutCancel(ctx), c)
	}
	return db.group.commit(c)
}
