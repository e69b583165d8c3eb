package auditlog

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/helve/helve/internal/keyring"
	"github.com/helve/helve/internal/store"
)

// BrokenError names the first record that is not as it was written.
type BrokenError struct {
	Seq    int64
	Reason string
}

func (e *BrokenError) Error() string {
	return fmt.Sprintf("the audit log is broken at record %d: %s", e.Seq, e.Reason)
}

const (
	wasChanged = "it was changed, or is out of order"
	wasRemoved = "it was removed"
)

// Verify checks the whole log, and returns its head. Each earlier head must still be in it,
// unless it has been pruned. A log that fails gives a *[BrokenError].
func (l *Log) Verify(ctx context.Context, earlier ...store.Head) (head store.Head, _ error) {
	err := l.withCheckpoint(ctx, func(ring *keyring.Ring, pruned checkpoint) error {
		stated, err := l.Head(ctx)
		if err != nil {
			return err
		}
		v := newVerifier(ring, pruned)
		v.expected = append(slices.Clone(earlier), stated)
		if anchor, err := store.ParseHead(ring.Anchor()); err == nil {
			v.expected = append(v.expected, anchor)
		}
		err = l.Each(ctx, store.RecordFilter{}, v.check)
		head = v.head
		if errors.Is(err, store.ErrUnreadable) {
			return &BrokenError{v.head.Seq + 1, wasChanged}
		}
		if err != nil {
			return err
		}
		return v.finish()
	})
	return head, err
}

// verifier checks records in their order.
type verifier struct {
	macs
	pruned checkpoint
	// spared counts the records that were seen before the checkpoint.
	spared   tally
	head     store.Head
	expected []store.Head
	// newest is the latest generation seen. An older key cannot make a later record.
	newest int64
}

func newVerifier(ring *keyring.Ring, pruned checkpoint) *verifier {
	return &verifier{macs: macs{ring: ring}, pruned: pruned, head: pruned.Head}
}

func (v *verifier) check(r *store.Record) error {
	if r.Seq <= v.pruned.Head.Seq {
		if _, genuine := checkSeal(v.ring, r); !genuine {
			return &BrokenError{r.Seq, wasChanged}
		}
		v.spared.add(r.Seq)
		return nil
	}
	if r.Seq > v.head.Seq+1 {
		return &BrokenError{v.head.Seq + 1, wasRemoved}
	}
	if r.Generation < v.newest || !v.follows(v.head.MAC, r) {
		return &BrokenError{r.Seq, wasChanged}
	}
	v.newest = r.Generation
	v.head = store.Head{Seq: r.Seq, MAC: r.MAC}
	return v.matches(v.head)
}

// matches compares a place in the log with the heads that name it.
func (v *verifier) matches(place store.Head) error {
	for _, h := range v.expected {
		if h.Seq == place.Seq && h != place {
			return &BrokenError{h.Seq, "it is not the record that the earlier head names, so the log was cut back at or before it"}
		}
	}
	return nil
}

// finish checks, after the last record, that none is missing.
func (v *verifier) finish() error {
	switch want := v.pruned.Spared; {
	case want.Count == v.spared.Count+1:
		return &BrokenError{want.Sum - v.spared.Sum, wasRemoved}
	case want != v.spared:
		return &BrokenError{v.pruned.Head.Seq, "the records that pruning spared, up to this one, are not those that are there"}
	}
	for _, h := range v.expected {
		if h.Seq > v.head.Seq {
			return &BrokenError{v.head.Seq + 1, fmt.Sprintf("it was removed, with all up to record %d", h.Seq)}
		}
	}
	return v.matches(v.pruned.Head)
}
