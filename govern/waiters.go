package govern

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// pollInterval is how soon a change that another process made is seen.
const pollInterval = 100 * time.Millisecond

// waiter is a caller that waits for one operation to change.
type waiter struct {
	id      string
	seen    atomic.Int64 // the version that it last read
	changed chan struct{}
}

// waiters has the waiters of a process, by operation, so that a change wakes only its own.
type waiters struct {
	mu   sync.Mutex
	byID map[string][]*waiter
}

func (s *waiters) add(id string) *waiter {
	w := &waiter{id: id, changed: make(chan struct{}, 1)}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byID == nil {
		s.byID = map[string][]*waiter{}
	}
	s.byID[id] = append(s.byID[id], w)
	return w
}

func (s *waiters) remove(w *waiter) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.byID[w.id] = slices.DeleteFunc(s.byID[w.id], func(other *waiter) bool { return other == w })
	if len(s.byID[w.id]) == 0 {
		delete(s.byID, w.id)
	}
}

// wake wakes those who wait for an operation and have not seen this version of it.
func (s *waiters) wake(id string, version int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.byID[id] {
		if w.seen.Load() == version {
			continue
		}
		select {
		case w.changed <- struct{}{}:
		default:
		}
	}
}

func (s *waiters) ids() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.byID))
}

// watchOthers wakes waiters at the changes that other processes make. One query serves them all.
func (g *Governor) watchOthers() {
	g.every(pollInterval, func() {
		for ids := range slices.Chunk(g.waiters.ids(), 1000) {
			// On an error there are no versions. All wake, and each finds out for itself.
			versions, _ := g.db.Versions(g.life, ids)
			for _, id := range ids {
				g.waiters.wake(id, versions[id])
			}
		}
	})
}
