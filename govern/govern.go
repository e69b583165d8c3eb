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
	"github.com/helve/helve/internal/store"
)

// Governor is the gate of one registry. Any number can share a database, if they have
// the same tools, options and key. It is safe for concurrent use.
type Governor struct {
	holder
	settings
	db     *store.DB
	keys   *keys
	policy *policy
	jobs   *river.Client[*sql.Tx]
	batch  chan entry
	runner atomic.Pointer[helve.Runner]
	opened time.Time

	// life ends when Close stops waiting for what runs.
	life context.Context
	end  context.CancelFunc

	mu      sync.Mutex
	changed chan struct{} // closes at the next change to an operation
	closing chan struct{}
	running sync.WaitGroup // of operations that run outside the job queue
	loops   sync.WaitGroup
}

type holder = store.Holder

var _ helve.Gate = (*Governor)(nil)

// Open opens a SQLite file, which it creates if need be, or a postgres:// URL. Work
// begins when the governor is given to a registry.
func Open(ctx context.Context, database string, options ...Option) (*Governor, error) {
	g := &Governor{settings: defaults(), opened: time.Now(), batch: make(chan entry), changed: make(chan struct{}), closing: make(chan struct{})}
	for _, option := range options {
		option(&g.settings)
	}
	if err := g.open(ctx, database); err != nil {
		return nil, fmt.Errorf("govern: %w", err)
	}
	g.life, g.end = context.WithCancel(context.Background())
	g.loops.Go(g.commitBatches)
	return g, nil
}

func (g *Governor) open(ctx context.Context, database string) (err error) {
	if g.policy, err = compile(g.rules); err != nil {
		return err
	}
	if err := g.check(); err != nil {
		return err
	}
	if g.db, err = store.Open(ctx, database); err != nil {
		return err
	}
	g.holder = store.Hold(g.db)
	if g.keys, err = g.loadKeys(ctx, database); err == nil {
		g.jobs, err = g.newJobs()
	}
	if err != nil {
		return errors.Join(err, g.db.Close())
	}
	return nil
}

// Install is called by the registry, and starts the workers.
func (g *Governor) Install(runner *helve.Runner) helve.Installation {
	if !g.runner.CompareAndSwap(nil, runner) {
		panic("govern: a Governor is the gate of one registry; make views of that registry, or open another Governor")
	}
	if g.workers > 0 {
		g.loops.Go(g.work)
	}
	return helve.Installation{Tools: []helve.Tool{g.outcomeTool()}, Rate: g.rate, Observer: g.observe}
}

// closeGrace is how long Close lets operations finish.
const closeGrace = 20 * time.Second

// Close takes no more calls, and waits up to 20 seconds for the operations that are
// running. Any that it must interrupt are treated as after a crash.
func (g *Governor) Close() error {
	g.mu.Lock()
	if g.isClosing() {
		g.mu.Unlock()
		return nil
	}
	close(g.closing)
	g.mu.Unlock()

	defer g.end()
	defer time.AfterFunc(closeGrace, g.end).Stop()
	done := make(chan struct{})
	go func() {
		g.running.Wait()
		g.loops.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(closeGrace + 5*time.Second): // a tool ignores its context
	}
	return g.db.Close()
}

func (g *Governor) isClosing() bool {
	select {
	case <-g.closing:
		return true
	default:
		return false
	}
}

// enter makes Close wait for a call of running.Done, unless it has begun.
func (g *Governor) enter() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.isClosing() {
		g.running.Add(1)
	}
	return !g.isClosing()
}
