package auditlog

import (
	"context"
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/keyring"
	"github.com/helve/helve/internal/store"
)

// Erased stands where a person's id or words were.
const Erased = "[erased]"

// Erase takes a user's id, arguments and details out of every record, and returns how many
// it changed. The user may also have decided other people's operations. Erase passes each
// of those to eraseFrom first, since afterwards nothing leads to them.
func (l *Log) Erase(ctx context.Context, user string, eraseFrom func(operation string) error) (changed int64, _ error) {
	err := l.scan(ctx, func(after, before int64) (last int64, _ error) {
		page, err := l.db.RecordsNaming(ctx, user, after, before, pageSize)
		if err != nil || page == nil {
			return 0, err
		}
		last = page[len(page)-1].Seq
		page = slices.DeleteFunc(page, func(r store.Record) bool { return without(user, r) == r })
		for _, r := range page {
			if r.Operation != "" && r.Principal != user {
				if err := eraseFrom(r.Operation); err != nil {
					return 0, err
				}
			}
		}
		if err := l.rewrite(ctx, page, func(r store.Record) store.Record { return without(user, r) }); err != nil {
			return 0, err
		}
		changed += int64(len(page))
		return last, nil
	})
	return changed, err
}

// without returns a record without what it holds of a user. What happened, to which tool
// and when, stays.
func without(user string, r store.Record) store.Record {
	if r.Actor == user || strings.HasPrefix(r.Actor, user+" via ") {
		r.Actor = Erased
		r.Detail = erasedIfAny(r.Detail)
	}
	if r.Principal == user {
		r.Principal = Erased
		r.Conversation = ""
		r.CallID = ""
		r.Arguments = ""
		r.Detail = erasedIfAny(r.Detail)
		if r.Outcome == string(helve.CodeUnknownTool) {
			r.Tool = Erased // it is whatever their model wrote
		}
	}
	// Format 1 quoted whoever had settled an operation when it refused to undo it.
	if r.Outcome == "refused" && strings.Contains(r.Detail+":", "settled by "+user+":") {
		r.Detail = Erased
	}
	if r.Kind == "note" {
		r.Detail = strings.ReplaceAll(r.Detail, " for "+user+" as ", " for "+Erased+" as ") // as in the note of a new token
	}
	return r
}

func erasedIfAny(text string) string {
	if text == "" {
		return ""
	}
	return Erased
}

// rewrite changes records and seals them, in one transaction. A record that was not genuine
// is still changed, and stays broken.
func (l *Log) rewrite(ctx context.Context, records []store.Record, edit func(store.Record) store.Record) error {
	if len(records) == 0 {
		return nil
	}
	previous, err := l.previousMACs(ctx, records)
	if err != nil {
		return err
	}
	// The checkpoint is read last. It then has the MAC of a record that was just pruned, or
	// else the record after that one has changed too, and the commit conflicts.
	return l.withCheckpoint(ctx, func(ring *keyring.Ring, pruned checkpoint) error {
		previous[pruned.Head.Seq+1] = pruned.Head.MAC
		m := &macs{ring: ring}
		change := l.NewChange(ring)
		for _, r := range records {
			after := previous[r.Seq]
			if r.Seal != "" {
				after, _ = checkSeal(ring, &r)
			}
			edited := edit(r)
			edited.Seal = brokenSeal
			if m.follows(after, &r) {
				edited.Seal = newSeal(ring, after, &edited)
			}
			change.RewriteRecord(r.Seal, edited)
		}
		return l.db.Commit(ctx, change)
	})
}

// previousMACs returns, by each record's number, the MAC of the one before it.
func (l *Log) previousMACs(ctx context.Context, records []store.Record) (map[int64]string, error) {
	var seqs []int64
	for _, r := range records {
		seqs = append(seqs, r.Seq-1)
	}
	found, err := l.db.MACs(ctx, seqs)
	previous := map[int64]string{}
	for _, h := range found {
		previous[h.Seq+1] = h.MAC
	}
	return previous, err
}
