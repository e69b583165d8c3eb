// Package govern is a registry's durable gate. Writes wait for a person, run once, can
// be undone, and leave a record that can be verified.
//
//	gov, err := govern.Open(ctx, "helve.db")
//	defer gov.Close()
//	reg := helve.NewRegistry(helve.WithGate(gov))
//
// Reads then run as before, and are recorded. Each write becomes an [Operation]. One
// that needs approval is stored, and the model is told that it is pending. When someone
// calls [Governor.Approve], in this process or another, it runs exactly as it was shown.
//
// The methods that decide take the person who does. Authenticating that person is the
// caller's job; package gateway does it, and has a console for them.
package govern

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/policy"
	"github.com/helve/helve/internal/store"
)

// Governor is the gate of one registry. Any number can share a database, if they have
// the same tools, options and key. It is safe for concurrent use.
type Governor struct {
	settings
	ledger *ledger.Ledger
	db     *store.DB
	policy atomic.Pointer[policy.Policy]
	jobs   *river.Client[*sql.Tx]
	runner atomic.Pointer[helve.Runner]
	opened time.Time

	capacity   *capacity
	admissions admissions
	leases     leases
	waiters    waiters

	// life ends when Close stops waiting for what runs.
	life context.Context
	end  context.CancelFunc

	mu      sync.Mutex
	closing chan struct{}
	// running counts what Close waits for: operations and the job queue.
	running sync.WaitGroup
	// loops counts what serves those, and ends after them.
	loops sync.WaitGroup
}

var _ helve.Gate = (*Governor)(nil)

func init() {
	ledger.Of = func(governor helve.Gate) ledger.Governed {
		g := governor.(*Governor)
		return ledger.Governed{
			Ledger:          g.ledger,
			Withdraw:        g.withdraw,
			TenantAttribute: g.tenantAttribute,
			Waiting:         g.waiting,
			Policy:          g.policy.Load,
			Forbidden:       g.forbidden,
		}
	}
}

// Open opens a SQLite file, which it creates with its folders if need be, or a postgres:// URL,
// and migrates a database of an earlier format. Work begins when the governor is given to a registry.
func Open(ctx context.Context, database string, options ...Option) (*Governor, error) {
	g := &Governor{settings: defaults(), opened: time.Now(), closing: make(chan struct{})}
	for _, option := range options {
		option(&g.settings)
	}
	if err := g.open(ctx, database); err != nil {
		return nil, fmt.Errorf("govern: %w", err)
	}
	g.capacity = newCapacity(g.workers)
	g.life, g.end = context.WithCancel(context.Background())
	g.loops.Go(g.keepLeases)
	g.loops.Go(g.watchOthers)
	return g, nil
}

func (g *Governor) open(ctx context.Context, database string) (err error) {
	if err := g.SetRules(g.rules...); err != nil {
		return err
	}
	if err := g.check(); err != nil {
		return err
	}
	if g.keys.Key == nil && g.keys.File == "" {
		if store.IsPostgres(database) {
			return errors.New("PostgreSQL needs a key, the same for every replica; use WithKey or WithKeyFile")
		}
		g.keys.File = database + ".key"
	}
	if g.ledger, err = ledger.Open(ctx, database, g.keys, g.log); err != nil {
		return err
	}
	g.db = g.ledger.DB
	g.jobs, err = g.newJobs()
	if err == nil {
		err = g.migrateFormat1(ctx)
	}
	if err != nil {
		return errors.Join(err, g.ledger.Close())
	}
	return nil
}

// Install is called by the registry, and starts the workers.
func (g *Governor) Install(runner *helve.Runner) helve.Installation {
	if !g.runner.CompareAndSwap(nil, runner) {
		panic("govern: a Governor is the gate of one registry; make views of that registry, or open another Governor")
	}
	if g.workers > 0 {
		g.spawn(g.work)
	}
	return helve.Installation{Tools: []helve.Tool{g.outcomeTool()}, Rate: g.rate, Hides: g.hides, Observer: g.observe}
}

// closeGrace is how long Close lets operations finish.
const closeGrace = 20 * time.Second

// Close takes no more writes, and waits up to 20 seconds for the operations that are
// running. Reads, which those may make, are served until then. An operation that Close
// must interrupt is treated as after a crash.
func (g *Governor) Close() error {
	g.mu.Lock()
	if g.isClosing() {
		g.mu.Unlock()
		return nil
	}
	close(g.closing)
	g.mu.Unlock()

	interrupt := time.AfterFunc(closeGrace, g.end)
	defer interrupt.Stop()
	done := make(chan struct{})
	go func() {
		g.running.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(closeGrace + 5*time.Second): // a tool ignores its context
	}
	g.end()
	g.loops.Wait()
	return g.ledger.Close()
}

func (g *Governor) isClosing() bool {
	select {
	case <-g.closing:
		return true
	default:
		return false
	}
}

// enter makes Close wait for a call of running.Done. It reports false if Close has begun.
func (g *Governor) enter() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.isClosing() {
		return false
	}
	g.running.Add(1)
	return true
}

// spawn runs f in a goroutine that Close waits for. It does nothing if Close has begun.
func (g *Governor) spawn(f func()) {
	if !g.enter() {
		return
	}
	go func() {
		defer g.running.Done()
		f()
	}()
}

// every calls f at an interval, for as long as the governor lives.
func (g *Governor) every(interval time.Duration, f func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			f()
		case <-g.life.Done():
			return
		}
	}
}
