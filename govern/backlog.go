package govern

import (
	"context"
	"slices"
	"sync"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/store"
)

// maxBacklogBytes bounds the size of the operations that wait for one principal.
const maxBacklogBytes = 64 << 20

// checkBacklog refuses a call if too much already waits for its principal.
func (a *admission) checkBacklog(t *txn) error {
	op := a.fresh
	for {
		stored, err := a.g.db.Backlog(t.Context, op.Tenant, op.Principal.ID, t.Now.UnixMicro())
		if err != nil {
			return err
		}
		count := stored.Count + a.ticket.ahead.Count
		bytes := stored.Bytes + a.ticket.ahead.Bytes
		// One call may be larger than the bound, if the registry's limit allows it.
		if count < int64(a.g.maxPending) && (count == 0 || bytes+op.ArgumentBytes <= maxBacklogBytes) {
			return nil
		}
		if a.ticket.ahead.Count == 0 {
			return failure(helve.CodeRateLimited, "%s did not run: %d calls are already waiting for this user. Ask them to decide those first", op.Tool, count).Failure
		}
		// Some of those ahead may have been counted twice, or may be refused.
		if err := a.ticket.waitForThoseAhead(t.Context); err != nil {
			return err
		}
	}
}

// admissions has the calls that this process is storing, which the database cannot count
// yet. With them, concurrent calls keep to a principal's limit without waiting in turn.
type admissions struct {
	mu          sync.Mutex
	byPrincipal map[owner][]*ticket // oldest first
}

// owner identifies a principal among all tenants.
type owner struct{ tenant, id string }

// ticket stands for one such call.
type ticket struct {
	in        *admissions
	principal owner
	bytes     int64
	// ahead sums the principal's calls that were being stored when this one came.
	ahead store.Backlog
	done  chan struct{}
}

func (s *admissions) enter(principal owner, bytes int64) *ticket {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := &ticket{in: s, principal: principal, bytes: bytes, done: make(chan struct{})}
	for _, other := range s.byPrincipal[principal] {
		t.ahead.Count++
		t.ahead.Bytes += other.bytes
	}
	if s.byPrincipal == nil {
		s.byPrincipal = map[owner][]*ticket{}
	}
	s.byPrincipal[principal] = append(s.byPrincipal[principal], t)
	return t
}

func (t *ticket) leave() {
	s := t.in
	s.mu.Lock()
	defer s.mu.Unlock()
	rest := slices.DeleteFunc(s.byPrincipal[t.principal], func(other *ticket) bool { return other == t })
	s.byPrincipal[t.principal] = rest
	if len(rest) == 0 {
		delete(s.byPrincipal, t.principal)
	}
	close(t.done)
}

func (t *ticket) waitForThoseAhead(ctx context.Context) error {
	t.in.mu.Lock()
	queue := t.in.byPrincipal[t.principal]
	ahead := slices.Clone(queue[:slices.Index(queue, t)])
	t.in.mu.Unlock()
	for _, other := range ahead {
		select {
		case <-other.done:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	t.ahead = store.Backlog{}
	return nil
}
