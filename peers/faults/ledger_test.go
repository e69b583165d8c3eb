//go:build linux

package faults

import (
	"net/http"
	"sync"
	"time"

	"github.com/helve/helve/peers/internal/rig"
)

// approvalsNeeded has the number of people who must approve each tool.
var approvalsNeeded = map[string]int{rig.WriteR3: 1, rig.IdempotentR3: 1, rig.WriteR4: 2}

func isIdempotent(tool string) bool { return tool == rig.IdempotentR2 || tool == rig.IdempotentR3 }

// story is all that is known about one call from outside the gateways.
type story struct {
	// These are fixed before the call is made.
	call    rig.Call
	status  int           // the backend's answer: 200, 422 with no effect, or 500 after the effect
	latency time.Duration // how long the backend takes to answer

	// What the callers did and heard.
	sent         map[decision]bool // whether or not an answer came
	acknowledged map[decision]bool
	promised     string // the id of an operation that an answer said was stored
	toldRan      bool
	toldNotRun   bool // by every answer, with no request left unanswered
	tries        int
	unanswered   int

	// What the backend saw.
	requests   int
	keys       map[string]bool
	effects    int
	stands     bool
	unapproved bool // a write came before enough people had been asked to approve it
	unasked    bool // an undo came that no one had asked for
}

// decision is a verb, and the id of the person who used it.
type decision struct{ verb, by string }

func count(decisions map[decision]bool, verb string) (n int) {
	for d := range decisions {
		if d.verb == verb {
			n++
		}
	}
	return n
}

// ledger is the backend's state, which outlives every fault. It has a story by each thing's name.
type ledger struct {
	mu      sync.Mutex
	stories map[string]*story
	strays  []rig.Request // requests that match no call
}

func newLedger() *ledger { return &ledger{stories: map[string]*story{}} }

func (l *ledger) update(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
}

// serve is the backend's handler. The effect comes first and the answer later, so that
// faults can fall between them.
func (l *ledger) serve(r rig.Request) int {
	status, latency := l.apply(r)
	time.Sleep(latency)
	return status
}

func (l *ledger) apply(r rig.Request) (status int, latency time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := l.stories[r.Name]
	if s == nil || r.Tool != rig.Undo && r.Tool != s.call.Tool {
		l.strays = append(l.strays, r)
		return http.StatusNotFound, 0
	}
	if r.Tool == rig.Undo {
		if count(s.sent, "undo") == 0 {
			s.unasked = true
		}
		s.stands = false
		return http.StatusOK, s.latency
	}

	s.requests++
	if count(s.sent, "approve") < approvalsNeeded[r.Tool] {
		s.unapproved = true
	}
	if isIdempotent(r.Tool) && r.IdempotencyKey != "" && s.keys[r.IdempotencyKey] {
		return http.StatusOK, s.latency
	}
	if s.status != http.StatusUnprocessableEntity {
		s.keys[r.IdempotencyKey] = true
		s.effects++
		s.stands = true
	}
	return s.status, s.latency
}
