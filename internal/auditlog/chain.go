package auditlog

import (
	"context"
	"crypto/sha256"
	"strings"

	"github.com/helve/helve/internal/keyring"
)

// Flush chains every record that was committed before the call. Any number of processes
// can do so at once: of those that start from the same head, one succeeds, and the
// others find that the work is done.
func (l *Log) Flush(ctx context.Context) error {
	if !l.db.HasJournal() {
		return nil
	}
	last, err := l.db.LastEntry(ctx)
	if err != nil || last == 0 {
		return err
	}
	select {
	case l.chaining <- struct{}{}:
		defer func() { <-l.chaining }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for done := false; !done && err == nil; {
		err = l.retry(ctx, func() (err error) {
			done, err = l.chainSome(ctx, last)
			return err
		})
	}
	return err
}

// chainSome chains the oldest entries up to the last one wanted, or reports that none is left.
func (l *Log) chainSome(ctx context.Context, last int64) (done bool, _ error) {
	// The head is read first. If it is the same at the commit, no one has moved these entries.
	start, err := l.db.Head(ctx)
	if err != nil {
		return false, err
	}
	entries, err := l.db.Entries(ctx, last, pageSize)
	if err != nil || entries == nil {
		return true, err
	}
	var newest int64
	for _, e := range entries {
		newest = max(newest, keyring.GenerationOf(e.MAC))
	}
	ring, err := l.keys.RingWith(ctx, newest)
	if err != nil {
		return false, err
	}

	head := start
	m := &macs{ring: ring}
	sums := usageSums{}
	for i := range entries {
		r := &entries[i].Record
		genuine := ring.HasSigned(r.MAC, journalTexts(r)...)
		head = m.append(head, r)
		if genuine {
			sums.add(r)
			continue
		}
		// It joins the log as evidence, with a MAC that makes Verify name it.
		r.MAC = strings.Repeat("0", 2*sha256.Size)
		head.MAC = r.MAC
	}
	change := l.NewChange(ring)
	change.MoveEntries(start, entries, sums.list())
	return false, l.db.Commit(ctx, change)
}
