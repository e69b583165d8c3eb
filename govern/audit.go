package govern

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/store"
)

// Kind says what a record is about.
type Kind string

// The kinds of record.
const (
	KindCall     Kind = "call"     // a call was made
	KindDecision Kind = "decision" // a person, policy or the clock decided
	KindRun      Kind = "run"      // a stored call began or ended
	KindUndo     Kind = "undo"     // an undo was asked for, tried or ended
	KindNote     Kind = "note"     // see [Governor.Note]
)

// Record is one entry of the audit log. It holds no secret and no result.
type Record struct {
	Seq  int64     `json:"seq"`
	At   time.Time `json:"at"`
	Kind Kind      `json:"kind"`
	// Outcome is "ok" or a failure's code for a call that was answered at once, the new
	// state for a change of one, or a word such as "signed", "repeated" or "refused".
	Outcome string `json:"outcome"`
	// Actor is who acted, and empty if Helve did. Principal is for whom the call was made.
	Actor     string `json:"actor,omitempty"`
	Principal string `json:"principal,omitempty"`

	Tool         string `json:"tool,omitempty"`
	Risk         string `json:"risk,omitempty"`
	Operation    string `json:"operation,omitempty"`
	Conversation string `json:"conversation,omitempty"`
	CallID       string `json:"callId,omitempty"`
	// Arguments is JSON with secrets masked. Beyond 64 KiB it is cut, and ends in a hash of it all.
	Arguments string `json:"arguments,omitempty"`
	Detail    string `json:"detail,omitempty"`
	Repairs   int    `json:"repairs,omitempty"`
	// Duration is how long the tool ran, if it did.
	Duration time.Duration `json:"durationNs,omitempty"`

	// MAC covers this record and the MAC of the one before.
	MAC string `json:"mac"`
}

const recordColumns = "seq, at, kind, outcome, actor, principal, tool, risk, operation, conversation, call_id, arguments, detail, repairs, duration, mac"

func (r *Record) values() []any {
	return []any{r.Seq, r.At.UnixMicro(), string(r.Kind), r.Outcome, r.Actor, r.Principal, r.Tool, r.Risk, r.Operation, r.Conversation, r.CallID,
		r.Arguments, r.Detail, int64(r.Repairs), r.Duration.Microseconds(), r.MAC}
}

// unreadableError is that of a row which has a value of the wrong type.
type unreadableError struct{ error }

func scanRecord(rows *sql.Rows) (r Record, _ error) {
	var at, duration int64
	err := rows.Scan(&r.Seq, &at, (*string)(&r.Kind), &r.Outcome, &r.Actor, &r.Principal, &r.Tool, &r.Risk, &r.Operation, &r.Conversation, &r.CallID,
		&r.Arguments, &r.Detail, &r.Repairs, &duration, &r.MAC)
	r.At, r.Duration = time.UnixMicro(at).UTC(), time.Duration(duration)*time.Microsecond
	if err != nil {
		return r, unreadableError{err}
	}
	return r, nil
}

// RecordFilter picks records. A field that is empty picks all.
type RecordFilter struct {
	Principal, Tool, Outcome, Operation string
	// Before is the Seq of the last record on the previous page.
	Before int64
	// Limit is 100 by default, and 1,000 at most.
	Limit int
}

func (f RecordFilter) where() *store.Where {
	where := new(store.Where).Equal("principal", f.Principal).Equal("tool", f.Tool).Equal("outcome", f.Outcome)
	if f.Operation != "" {
		where.Indexed("operation", "= ? AND operation <> ''", store.Clean(f.Operation)) // the index has only those
	}
	if f.Before > 0 {
		where.And("seq < ?", f.Before)
	}
	return where
}

// Records returns a page of the audit log, newest first.
func (g *Governor) Records(ctx context.Context, f RecordFilter) ([]Record, error) {
	where := f.where()
	if err := g.db.Narrow(ctx, "helve_audit", where); err != nil {
		return nil, err
	}
	return store.All(ctx, g.db, scanRecord, fmt.Sprintf("SELECT %s FROM helve_audit%s ORDER BY seq DESC LIMIT %d", recordColumns, where, pageSize(f.Limit)), where.Args...)
}

// each passes on the records that a filter picks, oldest first. It reads them in pages,
// so it needs little memory and holds no transaction open.
func (g *Governor) each(ctx context.Context, f RecordFilter, visit func(*Record) error) error {
	const size = 500
	for where := f.where(); ; {
		if err := g.db.Narrow(ctx, "helve_audit", where); err != nil {
			return err
		}
		page, err := store.All(ctx, g.db, scanRecord, fmt.Sprintf("SELECT %s FROM helve_audit%s ORDER BY seq LIMIT %d", recordColumns, where, size), where.Args...)
		for i := range page {
			if err := visit(&page[i]); err != nil {
				return err
			}
		}
		if err != nil || len(page) < size {
			return err
		}
		where = f.where().And("seq > ?", page[size-1].Seq)
	}
}

// Export writes all the records that a filter picks as JSON Lines, oldest first.
func (g *Governor) Export(ctx context.Context, w io.Writer, f RecordFilter) error {
	encoder := json.NewEncoder(w)
	return g.each(ctx, f, func(r *Record) error { return encoder.Encode(r) })
}

// Note records something that a person did outside any call, such as creating a token.
func (g *Governor) Note(ctx context.Context, by helve.Principal, detail string) error {
	return g.write(ctx, func(t *txn) error {
		t.record(Record{Kind: KindNote, Outcome: "ok", Actor: actor(by), Principal: by.ID, Detail: detail})
		return nil
	})
}
