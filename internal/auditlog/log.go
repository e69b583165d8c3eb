// Package auditlog keeps records so that no one can change them unseen, and yet a person's
// data can be erased and old records dropped.
//
// A record is committed with the change that it describes. Each has a number, and a MAC
// that covers the MAC before it. On PostgreSQL it gets those moments later, from a step
// that no call waits for; until then it waits in a journal, with a MAC of its own.
//
// When a record is erased, or its neighbours are pruned, its MAC can no longer be checked.
// It keeps that MAC, so that the chain and every saved head stay as they were, and gets a
// seal: a signature of what is left of it, made after checking it for the last time.
package auditlog

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/helve/helve/internal/keyring"
	"github.com/helve/helve/internal/store"
)

// The most bytes that a record keeps of each field.
const (
	MaxName      = 512
	MaxDetail    = 8 << 10
	MaxArguments = 64 << 10
)

// pageSize is how many records are read or changed at a time. Pages need little memory,
// and hold no transaction open.
const pageSize = 500

// Log is the audit log of one database. It is safe for concurrent use.
type Log struct {
	db   *store.DB
	keys *keyring.Keeper
	// chaining spares a process from racing with itself. Other processes do not wait for it.
	chaining chan struct{}
}

// New returns the log of a database.
func New(db *store.DB, keys *keyring.Keeper) *Log {
	return &Log{db: db, keys: keys, chaining: make(chan struct{}, 1)}
}

// NewChange returns a change whose records are signed with a ring's keys.
func (l *Log) NewChange(ring *keyring.Ring) *store.Change { return l.db.NewChange(signer{ring}) }

// Bounded returns a record as it is kept: valid text, with long fields cut.
func Bounded(r store.Record) store.Record {
	for _, name := range []*string{&r.Outcome, &r.Principal, &r.Tool, &r.Conversation, &r.CallID} {
		*name = Cut(*name, MaxName)
	}
	r.Actor = Cut(r.Actor, 2*MaxName)
	r.Detail = Cut(r.Detail, MaxDetail)
	r.Arguments = Cut(r.Arguments, MaxArguments)
	return r
}

// Cut returns valid text. If it was longer than the limit, it ends in a hash of it all.
func Cut(text string, limit int) string {
	if len(text) > limit {
		text = fmt.Sprintf("%s… (%d bytes, SHA-256 %x)", text[:limit], len(text), sha256.Sum256([]byte(text)))
	}
	return store.Clean(text)
}

// Head returns the head, with everything that was committed before the call.
func (l *Log) Head(ctx context.Context) (store.Head, error) {
	if err := l.Flush(ctx); err != nil {
		return store.Head{}, err
	}
	return l.db.Head(ctx)
}

// Page returns the records that a filter picks, up to its limit.
func (l *Log) Page(ctx context.Context, f store.RecordFilter) ([]store.Record, error) {
	if err := l.Flush(ctx); err != nil {
		return nil, err
	}
	return l.db.Records(ctx, f)
}

// Each passes on all the records that a filter picks, oldest first.
func (l *Log) Each(ctx context.Context, f store.RecordFilter, visit func(*store.Record) error) error {
	if err := l.Flush(ctx); err != nil {
		return err
	}
	f.OldestFirst = true
	f.Limit = pageSize
	for {
		page, err := l.db.Records(ctx, f)
		for i := range page {
			if err := visit(&page[i]); err != nil {
				return err
			}
		}
		if err != nil || len(page) < pageSize {
			return err
		}
		f.After = page[pageSize-1].Seq
	}
}

// Usage returns the sums from an hour on.
func (l *Log) Usage(ctx context.Context, hour int64) ([]store.Usage, error) {
	if err := l.Flush(ctx); err != nil {
		return nil, err
	}
	return l.db.Usage(ctx, hour)
}

// window is how many records one query looks through for the few that it wants, which
// keeps it well within its deadline.
const window = 50_000

// scan has step look through the whole log, a window at a time. Step returns the number of
// the last record that it dealt with, or 0 if it found none. It is called again on a conflict.
func (l *Log) scan(ctx context.Context, step func(after, before int64) (last int64, _ error)) error {
	head, err := l.Head(ctx)
	for after := int64(0); err == nil && after < head.Seq; {
		before := after + window + 1
		var last int64
		err = l.retry(ctx, func() (err error) {
			last, err = step(after, before)
			return err
		})
		after = cmp.Or(last, before-1)
	}
	return err
}

// retry calls f until it has no conflict with another process.
func (l *Log) retry(ctx context.Context, f func() error) error {
	for ctx.Err() == nil {
		err := f()
		if errors.Is(err, store.ErrKeysChanged) {
			_, err = l.keys.Reload(ctx)
			if err == nil {
				continue
			}
		}
		if !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
	return ctx.Err()
}
