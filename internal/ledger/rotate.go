package ledger

import (
	"context"
	"errors"
	"fmt"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/keyring"
	"github.com/helve/helve/internal/store"
)

// Rotate puts the database under the operator's current key, and seals everything in it
// with new keys. If it is interrupted, running it again finishes the work.
func (l *Ledger) Rotate(ctx context.Context, by helve.Principal) error {
	ring, err := l.Keys.Reload(ctx)
	if err != nil {
		return err
	}
	ring, err = l.replaceRing(ctx, l.Keys.BeginRotation(ring), by, "rotating", "began to rotate the key")
	if err != nil {
		return err
	}
	if err := l.DB.WaitForEarlierCommits(ctx); err != nil {
		return err
	}
	resealed, damaged, err := l.reseal(ctx, ring)
	if err != nil {
		return err
	}
	if err := l.Log.Reseal(ctx); err != nil {
		return err
	}
	head, err := l.Log.Head(ctx)
	if err != nil {
		return err
	}
	detail := fmt.Sprintf("rotated the key, and sealed %d values again", resealed)
	if damaged > 0 {
		detail += fmt.Sprintf("; %d more had been changed, and stay unreadable", damaged)
	}
	_, err = l.replaceRing(ctx, l.Keys.EndRotation(ring, head), by, "rotated", detail)
	return err
}

var errRival = errors.New("another rotation is under way; run this one again when that has ended")

// replaceRing stores a ring together with the record of doing so, and returns it.
func (l *Ledger) replaceRing(ctx context.Context, next keyring.Successor, by helve.Principal, outcome, detail string) (*keyring.Ring, error) {
	t := l.begin(ctx, next.Ring)
	next.Store(t.Change)
	t.Note(by, outcome, detail)
	if err := l.DB.Commit(ctx, t.Change); errors.Is(err, store.ErrConflict) {
		return nil, errRival
	} else if err != nil {
		return nil, err
	}
	_, err := l.Keys.Reload(ctx)
	return next.Ring, err
}

// reseal seals every value of an older generation again. One that is not authentic is
// left as it is, and so stays refused.
func (l *Ledger) reseal(ctx context.Context, ring *keyring.Ring) (resealed, damaged int, _ error) {
	err := l.DB.EachStale(ctx, ring.Generation(), func(page []store.Stale) error {
		return l.Write(ctx, func(t *Txn) error {
			if t.Ring.Generation() != ring.Generation() {
				return errRival
			}
			opened := 0
			for _, stale := range page {
				if data, err := ring.Open(stale.Binding, stale.Sealed); err == nil {
					stale.Replace(t.Change, ring.Seal(stale.Binding, data))
					opened++
				}
			}
			t.AfterCommit(func() {
				resealed += opened
				damaged += len(page) - opened
			})
			return nil
		})
	})
	return resealed, damaged, err
}
