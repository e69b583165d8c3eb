package ledger

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"slices"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/auditlog"
	"github.com/helve/helve/internal/keyring"
	"github.com/helve/helve/internal/store"
)

// writeTimeout bounds all the tries of one write.
const writeTimeout = 30 * time.Second

// Txn is one try at a write. Its reads take no lock, and its writes are only gathered.
type Txn struct {
	*store.Change
	// Context outlives the caller's, since a write that is left halfway would be in doubt.
	Context context.Context
	Ring    *keyring.Ring
	Now     time.Time
	// ID is the same in every try of a write. A write that stores it with a row can find out
	// later whether it was committed.
	ID string

	// InDoubt says that an earlier try may have been committed.
	InDoubt     bool
	verifiable  bool
	landed      bool
	afterCommit []func()
}

// Verifiable promises that the next try will look for ID, and call Landed if it is there.
// Without that, a write whose commit is in doubt is not tried again.
func (t *Txn) Verifiable() { t.verifiable = true }

// Landed says that the try which was in doubt was committed after all.
func (t *Txn) Landed() { t.landed = true }

// AfterCommit calls f once this try is known to have been committed.
func (t *Txn) AfterCommit(f func()) { t.afterCommit = append(t.afterCommit, f) }

// Record adds a record to the audit log.
func (t *Txn) Record(r store.Record) {
	r.At = t.Now.UnixMicro()
	t.AddRecord(auditlog.Bounded(r))
}

// Note records something that was done outside any call.
func (t *Txn) Note(by helve.Principal, outcome, detail string) {
	t.NoteAbout(by.ID, by, outcome, detail)
}

// NoteAbout is Note for a detail that names a user. Erasing that user then erases the detail.
func (t *Txn) NoteAbout(user string, by helve.Principal, outcome, detail string) {
	t.Record(store.Record{Kind: "note", Outcome: outcome, Actor: Actor(by), Principal: user, Detail: detail})
}

// Via is the attribute of a principal that names the credential it came with.
const Via = "via"

// The identity provider vouches for people and for their agents. Both have ViaProvider as
// their [Via], and only the record of an agent says ViaProviderAsAgent.
const (
	ViaProvider        = "oidc"
	ViaProviderAsAgent = "oidc as agent"
)

// Actor names who acts, with the credential that they came with.
func Actor(by helve.Principal) string {
	via := by.Attributes[Via]
	if via == "" {
		return by.ID
	}
	if via == ViaProvider && slices.Contains(by.Roles, "agent") {
		via = ViaProviderAsAgent
	}
	return by.ID + " via " + via
}

// Write commits what build gathers. If another change comes first, it calls build again,
// so build must read what it relies on, and have no effect but on its Txn.
//
// An error that is [store.ErrInDoubt] means that the write may have been stored. Any other
// means that it was not.
func (l *Ledger) Write(ctx context.Context, build func(*Txn) error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
	defer cancel()
	id := rand.Text()[:16]
	var doubtful *Txn
	for try := 0; ; try++ {
		t := l.begin(ctx, l.Keys.Ring())
		t.ID = id
		t.InDoubt = doubtful != nil
		err := build(t)
		if t.landed {
			l.committed(doubtful)
			return nil
		}
		if err == nil {
			err = l.DB.Commit(ctx, t.Change)
		}
		switch {
		case err == nil:
			l.committed(t)
			return nil
		case errors.Is(err, store.ErrConflict):
			err = pause(ctx, try)
		case errors.Is(err, store.ErrKeysChanged):
			_, err = l.Keys.Reload(ctx)
			err = errors.Join(err, pause(ctx, try))
		case errors.Is(err, store.ErrInDoubt) && t.verifiable && doubtful == nil:
			doubtful = t
			err = nil
		}
		if err != nil && doubtful != nil && !errors.Is(err, store.ErrInDoubt) {
			err = fmt.Errorf("%w: %w", store.ErrInDoubt, err)
		}
		if err != nil {
			return err
		}
	}
}

func (l *Ledger) begin(ctx context.Context, ring *keyring.Ring) *Txn {
	now := time.Now().UTC().Truncate(time.Microsecond)
	return &Txn{Change: l.Log.NewChange(ring), Context: ctx, Ring: ring, Now: now}
}

func (l *Ledger) committed(t *Txn) {
	if t.HasRecords() && l.DB.HasJournal() {
		select {
		case l.recorded <- struct{}{}:
		default:
		}
	}
	for _, f := range t.afterCommit {
		f()
	}
}

// pause waits a little longer before each further try, so that rivals fall out of step.
func pause(ctx context.Context, try int) error {
	if try == 0 {
		return nil
	}
	longest := time.Duration(min(try, 50)) * time.Millisecond
	select {
	case <-time.After(mathrand.N(longest)): //nolint:gosec // it is no secret
		return nil
	case <-ctx.Done():
		return errors.New("other changes kept coming first")
	}
}

// Note records something that was done outside any call, in a write of its own.
func (l *Ledger) Note(ctx context.Context, by helve.Principal, outcome, detail string) error {
	return l.Write(ctx, func(t *Txn) error {
		t.Note(by, outcome, detail)
		return nil
	})
}
