package govern

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/store"
)

// lease is a claim that this process holds. Until it runs out, no other takes the operation over.
type lease struct {
	g *Governor
	// claimed is the operation as it was stored with the claim. It is never changed.
	claimed *operation
	// until is when the lease runs out, by the clock that other processes go by too.
	until    atomic.Int64
	progress atomic.Pointer[helve.Progress] // not yet stored
	// version is the latest that keepLeases has looked at.
	version int64

	cancel  context.CancelFunc
	release func()
}

// leases are all that a process holds. They are renewed together.
type leases struct {
	mu   sync.Mutex
	held map[*lease]bool
}

func (s *leases) set(l *lease, held bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.held == nil {
		s.held = map[*lease]bool{}
	}
	if held {
		s.held[l] = true
	} else {
		delete(s.held, l)
	}
}

func (s *leases) all() []*lease {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.held))
}

// hold has an operation's lease renewed until it is released. The context ends if the
// operation is canceled or passes to another worker.
func (g *Governor) hold(ctx context.Context, claimed *operation) (context.Context, *lease) {
	l := &lease{g: g, claimed: claimed, version: claimed.row.Version}
	l.until.Store(claimed.dueAt)
	ctx, l.cancel = context.WithCancel(ctx)
	unlink := context.AfterFunc(g.life, l.cancel)
	l.release = func() {
		g.leases.set(l, false)
		unlink()
		l.cancel()
	}
	g.leases.set(l, true)
	return accepted.WithClaim(ctx, l.check), l
}

func (l *lease) claim() store.Claim { return store.Claim{ID: l.claimed.ID, Number: l.claimed.Claim} }

func (l *lease) remaining() time.Duration { return time.Until(time.UnixMicro(l.until.Load())) }

func (l *lease) wasRenewed() bool { return l.until.Load() != l.claimed.dueAt }

// check returns an error unless the lease will last while a request is sent. A process
// that was paused asks the database whether the operation is still its own.
func (l *lease) check() error {
	margin := l.g.lease / 4
	if l.remaining() > margin {
		return nil
	}
	if l.g.renew([]*lease{l}) != nil || l.remaining() <= margin {
		return errors.New("this process was held up, and could not make sure that no other has taken the operation over")
	}
	return nil
}

// keepProgress keeps a tool's latest report, to be stored within a second.
func (l *lease) keepProgress(progress helve.Progress) {
	progress.Message = fmt.Sprintf("%.*s", maxReason, progress.Message)
	l.progress.Store(&progress)
}

// keepLeases looks after all leases, for as long as the governor lives.
func (g *Governor) keepLeases() {
	g.every(min(g.lease/8, time.Second), func() {
		// A few at a time, so that other writes to SQLite are not held up for long.
		for some := range slices.Chunk(g.leases.all(), 100) {
			aging := slices.DeleteFunc(slices.Clone(some), func(l *lease) bool { return l.remaining() > g.lease*3/4 })
			err := errors.Join(g.renew(aging), g.storeProgress(some), g.stopCanceled(some))
			if err != nil && g.life.Err() == nil {
				g.log.Warn("helve: leases could not be renewed", "error", err)
			}
		}
	})
}

// renew extends those of the leases whose claims still hold.
func (g *Governor) renew(leases []*lease) error {
	if len(leases) == 0 {
		return nil
	}
	var claims []store.Claim
	for _, l := range leases {
		claims = append(claims, l.claim())
	}
	until := time.Now().Add(g.lease).UnixMicro()
	renewed, err := g.db.RenewLeases(g.life, claims, until)
	if err != nil {
		return err
	}
	for _, l := range leases {
		if slices.Contains(renewed, l.claim()) {
			l.until.Store(until)
		}
	}
	return nil
}

func (g *Governor) storeProgress(leases []*lease) error {
	return g.ledger.Write(g.life, func(t *ledger.Txn) error {
		for _, l := range leases {
			if progress := l.progress.Swap(nil); progress != nil {
				text, _ := json.Marshal(progress) // a number that JSON lacks gives no progress
				t.SetProgress(l.claim(), string(text))
			}
		}
		return nil
	})
}

// stopCanceled ends the contexts of tools whose operations were canceled or taken over.
// It reads an operation only if its version has changed.
func (g *Governor) stopCanceled(leases []*lease) error {
	var ids []string
	for _, l := range leases {
		ids = append(ids, l.claimed.ID)
	}
	versions, err := g.db.Versions(g.life, ids)
	if err != nil {
		return err
	}
	var errs []error
	for _, l := range leases {
		if versions[l.claimed.ID] == l.version {
			continue
		}
		op, err := g.load(g.life, l.claimed.ID)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		l.version = op.row.Version
		if op.Claim != l.claimed.Claim || op.Canceled && op.State == Running {
			l.cancel()
		}
	}
	return errors.Join(errs...)
}
