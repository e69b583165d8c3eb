package auditlog

import (
	"context"
	"slices"

	"github.com/helve/helve/internal/keyring"
	"github.com/helve/helve/internal/store"
)

// HasOlder reports whether pruning would come to a record that it has not come to before.
func (l *Log) HasOlder(ctx context.Context, before int64) (bool, error) {
	after, err := l.PrunedUpTo(ctx)
	if err != nil {
		return false, err
	}
	next, err := l.Page(ctx, store.RecordFilter{After: after, OldestFirst: true, Limit: 1})
	return next != nil && next[0].At < before, err
}

// Prune drops the records from before a time, and returns how many. It spares those of
// operations that still exist. It stops with a *[BrokenError] at a record that does not
// verify, since dropping that would hide what was done to it.
func (l *Log) Prune(ctx context.Context, before int64) (dropped int64, _ error) {
	head, err := l.Head(ctx)
	if err != nil {
		return 0, err
	}
	p := &pruning{Log: l, before: before, last: head.Seq}
	for _, step := range []pruningStep{p.dropSpared, p.advance} {
		for more := true; more; {
			err := l.retry(ctx, func() error {
				return l.withCheckpoint(ctx, func(ring *keyring.Ring, pruned checkpoint) (err error) {
					more, err = step(ctx, ring, pruned)
					return err
				})
			})
			if err != nil {
				return p.dropped, err
			}
		}
	}
	return p.dropped, nil
}

// pruning is one run of Prune.
type pruning struct {
	*Log
	before int64
	// last is the head at the start, so that a time in the future still has an end.
	last int64
	// reviewed is the last of the spared records that has been looked at again.
	reviewed int64
	dropped  int64
}

// pruningStep deals with one page in one transaction, and reports whether there are more.
type pruningStep func(context.Context, *keyring.Ring, checkpoint) (more bool, _ error)

// dropSpared drops records that an earlier run spared, if their operations have gone since.
func (p *pruning) dropSpared(ctx context.Context, ring *keyring.Ring, pruned checkpoint) (bool, error) {
	page, err := p.db.Records(ctx, store.RecordFilter{After: p.reviewed, Before: pruned.Head.Seq + 1, OldestFirst: true, Limit: pageSize})
	if err != nil || page == nil {
		return false, err
	}
	existing, err := p.operationsOf(ctx, page)
	if err != nil {
		return false, err
	}
	var gone []int64
	for _, r := range page {
		if _, genuine := checkSeal(ring, &r); !genuine {
			return false, &BrokenError{r.Seq, wasChanged}
		}
		if r.At < p.before && !slices.Contains(existing, r.Operation) {
			gone = append(gone, r.Seq)
			pruned.Spared.remove(r.Seq)
		}
	}
	if gone != nil {
		if err := p.commit(ctx, p.NewChange(ring), ring, pruned, gone); err != nil {
			return false, err
		}
	}
	p.reviewed = page[len(page)-1].Seq
	return true, nil
}

// advance moves the checkpoint on, over records that are old enough.
func (p *pruning) advance(ctx context.Context, ring *keyring.Ring, pruned checkpoint) (bool, error) {
	page, err := p.db.Records(ctx, store.RecordFilter{After: pruned.Head.Seq, Before: p.last + 1, OldestFirst: true, Limit: pageSize})
	if young := slices.IndexFunc(page, func(r store.Record) bool { return r.At >= p.before }); young >= 0 {
		page = page[:young]
	}
	if err != nil || len(page) == 0 {
		return false, err
	}
	existing, err := p.operationsOf(ctx, page)
	if err != nil {
		return false, err
	}
	v := newVerifier(ring, pruned)
	change := p.NewChange(ring)
	var gone []int64
	for _, r := range page {
		if err := v.check(&r); err != nil {
			return false, err
		}
		if slices.Contains(existing, r.Operation) {
			oldSeal := r.Seal
			r.Seal = newSeal(ring, pruned.Head.MAC, &r)
			change.RewriteRecord(oldSeal, r)
			pruned.Spared.add(r.Seq)
		} else {
			gone = append(gone, r.Seq)
		}
		pruned.Head = v.head
	}
	return true, p.commit(ctx, change, ring, pruned, gone)
}

func (p *pruning) commit(ctx context.Context, change *store.Change, ring *keyring.Ring, pruned checkpoint, gone []int64) error {
	pruned.store(change, ring)
	change.DeleteRecords(gone)
	if err := p.db.Commit(ctx, change); err != nil {
		return err
	}
	p.dropped += int64(len(gone))
	return nil
}

// operationsOf returns the operations of some records that still exist.
func (p *pruning) operationsOf(ctx context.Context, records []store.Record) ([]string, error) {
	var ids []string
	for _, r := range records {
		if r.Operation != "" {
			ids = append(ids, r.Operation)
		}
	}
	if ids == nil {
		return nil, nil
	}
	return p.db.ExistingOperations(ctx, ids)
}
