package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// Record is a row of the audit log. At and Duration are in microseconds.
type Record struct {
	Seq, At                                     int64
	Kind, Outcome, Actor, Principal, Tool, Risk string
	Operation, Conversation, CallID             string
	Arguments, Detail                           string
	Repairs, Duration                           int64

	MAC string
	// Generation is that of the key which made the MAC.
	Generation int64
	// Seal is set once the MAC can no longer be checked.
	Seal string
	// IsDamaged says that a number in it cannot be read. See [RecordFilter.WithDamaged].
	IsDamaged bool
}

const (
	contentColumns = "at, kind, outcome, actor, principal, tool, risk, operation, conversation, call_id, arguments, detail, repairs, duration"
	contentValues  = "$1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14"
	recordColumns  = contentColumns + ", mac, seq, coalesce(generation, 1), seal"
	insertRecord   = "INSERT INTO helve_audit (" + contentColumns + ", mac, seq, generation) VALUES (" + contentValues + ", $15, $16, $17)"
)

func (r *Record) content() []any {
	return []any{r.At, r.Kind, r.Outcome, r.Actor, r.Principal, r.Tool, r.Risk, r.Operation, r.Conversation, r.CallID,
		r.Arguments, r.Detail, r.Repairs, r.Duration}
}

func (r *Record) contentFields() []any {
	return []any{&r.At, &r.Kind, &r.Outcome, &r.Actor, &r.Principal, &r.Tool, &r.Risk, &r.Operation, &r.Conversation, &r.CallID,
		&r.Arguments, &r.Detail, &r.Repairs, &r.Duration}
}

// ErrUnreadable is the error of a record that has a value of the wrong type.
var ErrUnreadable = errors.New("a record cannot be read")

func scanRecord(rows *sql.Rows) (r Record, _ error) {
	if err := rows.Scan(append(r.contentFields(), &r.MAC, &r.Seq, &r.Generation, &r.Seal)...); err != nil {
		return r, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	return r, nil
}

// scanEvenDamaged reads what it can of a record whose time or other numbers are garbled.
func scanEvenDamaged(rows *sql.Rows) (Record, error) {
	r, err := scanRecord(rows)
	if err == nil && isTime(r.At) {
		return r, nil
	}
	var at, repairs, duration, generation any
	r = Record{IsDamaged: true}
	err = rows.Scan(&at, &r.Kind, &r.Outcome, &r.Actor, &r.Principal, &r.Tool, &r.Risk, &r.Operation, &r.Conversation, &r.CallID,
		&r.Arguments, &r.Detail, &repairs, &duration, &r.MAC, &r.Seq, &generation, &r.Seal)
	if micros, ok := at.(int64); ok && isTime(micros) {
		r.At = micros
	}
	return r, err
}

// isTime reports whether a number is a time at which a record can have been made.
func isTime(micros int64) bool { return micros > 0 && time.UnixMicro(micros).UTC().Year() <= 9999 }

// Head names the last record of the audit log.
type Head struct {
	Seq int64
	MAC string
}

// String returns the head as "SEQ:MAC".
func (h Head) String() string { return strconv.FormatInt(h.Seq, 10) + ":" + h.MAC }

// ParseHead reads what String returns.
func ParseHead(text string) (Head, error) {
	number, mac, found := strings.Cut(strings.TrimSpace(text), ":")
	seq, err := strconv.ParseInt(number, 10, 64)
	digits := 2 * sha256.Size
	if seq == 0 { // the head of an empty log
		digits = 0
	}
	if !found || err != nil || seq < 0 || len(mac) != digits {
		return Head{}, errors.New("a head is a record's number, a colon and 64 hexadecimal digits")
	}
	return Head{seq, mac}, nil
}

// Head returns the head as it is stored apart from the records, so that removing rows
// from the end of the log leaves a gap.
func (db *DB) Head(ctx context.Context) (Head, error) {
	text, err := db.setting(ctx, settingHead)
	if err != nil {
		return Head{}, err
	}
	return ParseHead(text)
}

// viaJoint stands between a person and their credential in a record's actor.
const viaJoint = " via "

// RecordFilter picks records. A field that is empty picks all.
type RecordFilter struct {
	Principal, Tool, Outcome, Operation string
	// Actor picks the records of someone, whatever they came with.
	Actor string
	// Since is the first time that is picked, and Until the first that is not.
	Since, Until int64
	// After and Before bound the Seq.
	After, Before int64
	// Sealed picks only the records that have a seal.
	Sealed bool
	// WithDamaged returns what can be read of a damaged record, in place of [ErrUnreadable].
	WithDamaged bool

	OldestFirst bool
	Limit       int
}

// Records returns a page of the audit log. With an error, it returns the records before it.
func (db *DB) Records(ctx context.Context, f RecordFilter) ([]Record, error) {
	w := new(where)
	w.equal("principal", f.Principal)
	w.equal("tool", f.Tool)
	w.equal("outcome", f.Outcome)
	w.equalSparse("operation", f.Operation)
	if actor := Clean(f.Actor); actor != "" {
		w.and("(actor = ? OR substr(actor, 1, ?) = ?)", actor, utf8.RuneCountInString(actor+viaJoint), actor+viaJoint)
	}
	if f.Since != 0 {
		w.and("at >= ?", f.Since)
	}
	if f.Until != 0 {
		w.and("at < ?", f.Until)
	}
	if f.After != 0 {
		w.and("seq > ?", f.After)
	}
	if f.Before > 0 {
		w.and("seq < ?", f.Before)
	}
	if f.Sealed {
		w.and("seal <> ''")
	}
	if err := db.narrow(ctx, "helve_audit", w); err != nil {
		return nil, err
	}
	order := "DESC"
	if f.OldestFirst {
		order = "ASC"
	}
	text := fmt.Sprintf("SELECT %s FROM helve_audit%s ORDER BY seq %s LIMIT %d", recordColumns, w, order, f.Limit)
	if f.WithDamaged {
		return queryOn(ctx, db.reader, scanEvenDamaged, text, w.args...)
	}
	return queryOn(ctx, db.reader, scanRecord, text, w.args...)
}

// RecordsNaming returns, oldest first, up to limit of the records in a range of numbers
// that may be about a user: theirs, those whose actor starts with their id, and all notes
// and refusals.
func (db *DB) RecordsNaming(ctx context.Context, user string, after, before int64, limit int) ([]Record, error) {
	const text = "SELECT " + recordColumns + ` FROM helve_audit WHERE seq > $2 AND seq < $3
		AND (principal = $1 OR substr(actor, 1, length($1)) = $1 OR kind = 'note' OR outcome = 'refused') ORDER BY seq LIMIT $4`
	return query(ctx, db, scanRecord, text, user, after, before, limit)
}

// MACs returns the MACs of the records that have the given numbers.
func (db *DB) MACs(ctx context.Context, seqs []int64) ([]Head, error) {
	scan := func(rows *sql.Rows) (h Head, err error) {
		err = rows.Scan(&h.Seq, &h.MAC)
		return h, err
	}
	return query(ctx, db, scan, "SELECT seq, mac FROM helve_audit WHERE seq"+db.among(1), list(db, seqs))
}

// Outcomes returns the outcome of each record of an operation, chained or not.
func (db *DB) Outcomes(ctx context.Context, operation string) ([]string, error) {
	return query(ctx, db, column[string], `SELECT outcome FROM helve_audit WHERE operation = $1 AND operation <> ''
		UNION ALL SELECT outcome FROM helve_journal WHERE operation = $1 AND operation <> ''`, operation)
}

// RewriteRecord stores a record's personal fields and seal, unless its seal has changed.
func (c *Change) RewriteRecord(oldSeal string, r Record) {
	c.require(`UPDATE helve_audit SET actor = $3, principal = $4, tool = $5, conversation = $6, call_id = $7, arguments = $8, detail = $9, seal = $10
		WHERE seq = $1 AND seal = $2`, r.Seq, oldSeal, r.Actor, r.Principal, r.Tool, r.Conversation, r.CallID, r.Arguments, r.Detail, r.Seal)
}

// DeleteRecords deletes the records that have the given numbers.
func (c *Change) DeleteRecords(seqs []int64) {
	c.exec("DELETE FROM helve_audit WHERE seq"+c.db.among(1), list(c.db, seqs))
}
