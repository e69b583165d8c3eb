package auditlog

import (
	"context"
	"slices"

	"github.com/helve/helve/internal/keyring"
	"github.com/helve/helve/internal/store"
)

// Reseal leaves nothing in the log that needs a generation before the current one, apart
// from the chain's own MACs.
func (l *Log) Reseal(ctx context.Context) error {
	// The scan begins by emptying the journal, whose entries are signed too.
	err := l.scan(ctx, func(after, before int64) (last int64, _ error) {
		page, err := l.db.Records(ctx, store.RecordFilter{After: after, Before: before, Sealed: true, OldestFirst: true, Limit: pageSize})
		if err != nil || page == nil {
			return 0, err
		}
		last = page[len(page)-1].Seq
		current := l.keys.Ring().Generation()
		page = slices.DeleteFunc(page, func(r store.Record) bool { return keyring.GenerationOf(r.Seal) == current })
		return last, l.rewrite(ctx, page, func(r store.Record) store.Record { return r })
	})
	if err != nil {
		return err
	}
	return l.retry(ctx, func() error {
		return l.withCheckpoint(ctx, func(ring *keyring.Ring, pruned checkpoint) error {
			change := l.NewChange(ring)
			if pruned.stored != "" {
				pruned.store(change, ring)
			}
			return l.db.Commit(ctx, change)
		})
	})
}
