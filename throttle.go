package helve

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"
)

// Quota limits how often and how many at once. A field that is zero sets no limit.
type Quota struct {
	// Calls may start in each Interval, which is a minute by default. All of them
	// may come in one burst.
	Calls    int
	Interval time.Duration
	// Concurrent calls may run at once. One more waits for its turn up to Wait.
	Concurrent int
	Wait       time.Duration

	// Tools names the tools that the quota is for. With none, it is for all.
	Tools []string
	// PerTool and PerPrincipal give each its own quota, in place of a shared one.
	// Calls without a principal count as one principal's.
	PerTool, PerPrincipal bool
}

// Throttle returns middleware that answers a call beyond the quota with
// CodeRateLimited. It counts in this process alone.
func Throttle(quota Quota) Middleware {
	quota.Interval = cmp.Or(max(quota.Interval, 0), time.Minute)
	quota.Tools = slices.Clone(quota.Tools)
	t := &throttle{Quota: quota, accounts: map[accountKey]*account{}}
	return t.pass
}

type throttle struct {
	Quota
	mu       sync.Mutex
	accounts map[accountKey]*account
	sweepAt  int
}

type accountKey struct{ tool, principal string }

// account is the use of one quota. Each call moves paidUntil on by its share of the
// interval, and is refused if that would put it more than one interval ahead.
type account struct {
	paidUntil time.Time
	users     int // calls that run or wait
	running   chan struct{}
}

func (t *throttle) pass(ctx context.Context, req *Request, next Next) Result {
	name := req.name()
	// The read of a write's subject is part of that write, which has been counted.
	if req.onBehalfOf != nil || len(t.Tools) > 0 && !slices.Contains(t.Tools, name) {
		return next(ctx)
	}
	var key accountKey
	if t.PerTool {
		key.tool = name
	}
	if t.PerPrincipal {
		p, _ := PrincipalFrom(ctx)
		key.principal = p.ID
	}
	a, wait := t.enter(key)
	if wait > 0 {
		return failed(CodeRateLimited, "%s did not run: too many calls. Try again in %s", name, (wait + time.Second - 1).Truncate(time.Second))
	}
	defer t.leave(a)
	if t.Concurrent <= 0 {
		return next(ctx)
	}
	select {
	case a.running <- struct{}{}:
	default:
		select {
		case a.running <- struct{}{}:
		case <-time.After(t.Wait):
			return failed(CodeRateLimited, "%s did not run: too many calls are running. Try again when one has finished", name)
		case <-ctx.Done():
			return failed(interruptionCode(ctx.Err()), "%s did not run: the call ended while it waited its turn", name)
		}
	}
	defer func() { <-a.running }()
	return next(ctx)
}

// enter charges a call to its account, or says how long until it could be.
func (t *throttle) enter(key accountKey) (_ *account, wait time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	a := t.accounts[key]
	if a == nil {
		t.sweep(now)
		a = &account{paidUntil: now, running: make(chan struct{}, max(t.Concurrent, 0))}
		t.accounts[key] = a
	}
	if t.Calls > 0 {
		debt := max(a.paidUntil.Sub(now), 0) + t.Interval/time.Duration(t.Calls)
		if debt > t.Interval {
			return nil, debt - t.Interval
		}
		a.paidUntil = now.Add(debt)
	}
	a.users++
	return a, 0
}

func (t *throttle) leave(a *account) {
	t.mu.Lock()
	defer t.mu.Unlock()
	a.users--
}

// sweep forgets idle accounts, each time their number has doubled.
func (t *throttle) sweep(now time.Time) {
	if len(t.accounts) < t.sweepAt {
		return
	}
	for key, a := range t.accounts {
		if a.users == 0 && !a.paidUntil.After(now) {
			delete(t.accounts, key)
		}
	}
	t.sweepAt = 2*len(t.accounts) + 64
}
