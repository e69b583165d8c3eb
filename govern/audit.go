package govern

import (
	"context"
	"encoding/json"
	"io"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/auditlog"
	"github.com/helve/helve/internal/ledger"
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

// Record is one entry of the audit log. It holds no secret and no result. After
// [Governor.Erase], "[erased]" stands where a person's id or words were.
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
	// Damaged says that its time or another number cannot be read, and is left zero. The log
	// then does not verify. Other changes to a record show only in [Governor.Verify].
	Damaged bool `json:"damaged,omitempty"`
}

// row returns a record that is yet to be stored.
func (r Record) row() store.Record {
	return store.Record{
		Kind: string(r.Kind), Outcome: r.Outcome, Actor: r.Actor, Principal: r.Principal,
		Tool: r.Tool, Risk: r.Risk, Operation: r.Operation, Conversation: r.Conversation, CallID: r.CallID,
		Arguments: r.Arguments, Detail: r.Detail, Repairs: int64(r.Repairs), Duration: r.Duration.Microseconds(),
	}
}

func recordOf(row *store.Record) Record {
	var at time.Time
	if row.At != 0 {
		at = time.UnixMicro(row.At).UTC()
	}
	return Record{
		Seq: row.Seq, At: at, MAC: row.MAC, Damaged: row.IsDamaged,
		Kind: Kind(row.Kind), Outcome: row.Outcome, Actor: row.Actor, Principal: row.Principal,
		Tool: row.Tool, Risk: row.Risk, Operation: row.Operation, Conversation: row.Conversation, CallID: row.CallID,
		Arguments: row.Arguments, Detail: row.Detail, Repairs: int(row.Repairs), Duration: time.Duration(row.Duration) * time.Microsecond,
	}
}

// RecordFilter picks records. A field that is empty picks all.
type RecordFilter struct {
	Principal, Tool, Outcome, Operation string
	// Actor picks what someone did, in person or through an agent. With " via " and a
	// credential, as a record has it, it picks what was done with that alone.
	Actor string
	// Since is the first time that is picked, and Until the first that is not.
	Since, Until time.Time
	// Before is the Seq of the last record on the previous page.
	Before int64
	// Limit is 100 by default, and 1,000 at most.
	Limit int
}

func (f RecordFilter) stored() store.RecordFilter {
	return store.RecordFilter{
		Principal:   f.Principal,
		Tool:        f.Tool,
		Outcome:     f.Outcome,
		Operation:   f.Operation,
		Actor:       f.Actor,
		Since:       bound(f.Since),
		Until:       bound(f.Until),
		Before:      f.Before,
		Limit:       pageSize(f.Limit),
		WithDamaged: true,
	}
}

// bound returns a time as the store has it, where 0 stands for none.
func bound(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return max(t.UnixMicro(), 1)
}

// Records returns a page of the audit log, newest first.
func (g *Governor) Records(ctx context.Context, f RecordFilter) (page []Record, _ error) {
	rows, err := g.ledger.Log.Page(ctx, f.stored())
	for i := range rows {
		page = append(page, recordOf(&rows[i]))
	}
	return page, err
}

// Export writes all the records that a filter picks as JSON Lines, oldest first.
func (g *Governor) Export(ctx context.Context, w io.Writer, f RecordFilter) error {
	encoder := json.NewEncoder(w)
	return g.ledger.Log.Each(ctx, f.stored(), func(row *store.Record) error { return encoder.Encode(recordOf(row)) })
}

// Note records something that a person did outside any call, such as creating a token.
func (g *Governor) Note(ctx context.Context, by helve.Principal, detail string) error {
	return g.ledger.Note(ctx, by, "ok", detail)
}

// append adds a record that goes with no change to an operation, and reports whether it is on disk.
func (g *Governor) append(ctx context.Context, r Record) bool {
	err := g.ledger.Write(ctx, func(t *ledger.Txn) error {
		t.Record(r.row())
		return nil
	})
	if err != nil {
		g.log.ErrorContext(ctx, "helve: a call could not be recorded", "tool", auditlog.Cut(r.Tool, 64), "outcome", r.Outcome, "error", err)
	}
	return err == nil
}
