// Package plugin keeps a connection to an MCP server alive, turns the server's tools into
// Helve's, and keeps a registry in step with them.
package plugin

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"os/exec"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/helve/helve/internal/delivery"
	"github.com/helve/helve/internal/secret"
)

// Settings say how to reach a server. helvemcp.Plugin describes them.
type Settings struct {
	Name string

	Command []string
	Env     map[string]string
	Dir     string
	// Confine returns the command to start, given its whole environment.
	Confine func(argv []string, env map[string]string) (*exec.Cmd, error)

	URL    string
	Header http.Header
	// Authorizer, if set, gives each request to the URL its credentials.
	Authorizer Authorizer
	// PublicHeaders names those of Header whose values are no secrets, whatever their names suggest.
	PublicHeaders []string
	// NoEffectStatuses are further HTTP statuses with which the server says that a write had no effect.
	NoEffectStatuses delivery.NoEffectStatuses
	// SSE chooses the transport that came before streamable HTTP.
	SSE bool

	// Include, unless nil, has the server's names for the only tools to take. Exclude has those to leave.
	Include, Exclude []string

	Trusted bool
	Timeout time.Duration
	Logger  *slog.Logger
}

const (
	probeTimeout = 5 * time.Second
	probeEvery   = time.Minute
	firstBackoff = 100 * time.Millisecond
	lastBackoff  = 30 * time.Second
)

// Plugin is a server that is restarted, or dialled again, whenever it fails.
type Plugin struct {
	Settings
	secrets  []string
	scrub    secret.Scrubber
	sessions sessions
	progress sync.Map // token to chan helve.Progress
	// needsInitialize says that the server failed on server/discover, and so is not sent that again.
	needsInitialize atomic.Bool
	// scrubLikely removes what is only likely to be a secret.
	scrubLikely secret.Scrubber

	listChanged chan struct{} // the server has sent a notification that its tools changed
	probeNow    chan struct{} // a call has failed, so check that the server still answers
	tried       chan struct{} // closes when the first try to connect is over
	stop        context.CancelFunc
	stopped     chan struct{}

	mu         sync.Mutex
	link       *link // nil while it is down
	calls      int
	listed     listing
	tools      []Offered
	warnings   []string
	changed    chan struct{}
	hasStarted bool
	// lastFailure says why the link is down, with secrets removed.
	lastFailure error
}

// Start connects to a server and lists its tools. ctx limits only that.
func Start(ctx context.Context, s Settings) (*Plugin, error) {
	p, err := Launch(s, nil)
	if err != nil {
		return nil, err
	}
	if err := p.AwaitStart(ctx); err != nil {
		p.Close(ctx)
		return nil, err
	}
	return p, nil
}

// Launch returns a plugin that connects in the background, and keeps trying. Until it
// succeeds, it offers the tools of the earlier plugin whose place it takes, if there is one.
func Launch(s Settings, earlier *Plugin) (*Plugin, error) {
	if (len(s.Command) == 0) == (s.URL == "") {
		return nil, errors.New("a plugin needs either a command or a URL")
	}
	s.Timeout = cmp.Or(s.Timeout, time.Minute)
	s.Logger = cmp.Or(s.Logger, slog.Default()).With("plugin", s.Name)
	p := &Plugin{
		Settings:    s,
		secrets:     s.secretValues(),
		sessions:    sessions{limit: maxSessions, idle: sessionIdle, byPerson: map[string]*session{}},
		listChanged: make(chan struct{}, 1),
		probeNow:    make(chan struct{}, 1),
		tried:       make(chan struct{}),
		stopped:     make(chan struct{}),
		changed:     make(chan struct{}),
	}
	p.scrub = secret.NewScrubber(p.secrets...)
	p.scrubLikely = secret.NewScrubber(s.likelySecrets()...)
	if earlier != nil {
		inherited := earlier.lastListing()
		// The list may quote a secret that the new settings no longer have.
		inherited.secrets = slices.Concat(inherited.secrets, earlier.secrets)
		p.take(inherited)
	}
	ctx, stop := context.WithCancel(context.Background())
	p.stop = stop
	go p.supervise(ctx)
	return p, nil
}

// ErrStarting is the state of a plugin whose first try to connect is not over.
var ErrStarting = errors.New("it is still starting")

// AwaitStart waits for the first try to connect. It returns nil if the plugin has ever started.
func (p *Plugin) AwaitStart(ctx context.Context) error {
	select {
	case <-p.tried:
	case <-ctx.Done():
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.hasStarted {
		return nil
	}
	return cmp.Or(p.lastFailure, ErrStarting)
}

// Err returns why the plugin is down, or nil if it is up.
func (p *Plugin) Err() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.link != nil:
		return nil
	case p.hasStarted:
		return cmp.Or(p.lastFailure, errors.New("it is being restarted"))
	}
	return cmp.Or(p.lastFailure, ErrStarting)
}

// Close lets the calls in flight finish, unless ctx ends first, and then stops the server.
func (p *Plugin) Close(ctx context.Context) {
	for !p.isIdle() && ctx.Err() == nil {
		time.Sleep(20 * time.Millisecond)
	}
	p.stop()
	<-p.stopped
	p.sessions.close()
}

func (p *Plugin) isIdle() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.calls == 0
}

// signal wakes the reader of c without blocking. Signals that are not yet read count as one.
func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// connect opens the plugin's own link, and lists its tools.
func (p *Plugin) connect(ctx context.Context) (*link, error) {
	var a Authorization
	if p.Authorizer != nil {
		var err error
		if a, err = p.Authorizer.ForListing(ctx); err != nil {
			return nil, err
		}
	}
	l, err := p.dial(ctx, a, p.list)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.link = l
	p.hasStarted = true
	p.lastFailure = nil
	return l, nil
}

// supervise connects, and connects again whenever the link fails, until ctx ends. The wait
// doubles with each try, and starts afresh once a link has stayed up for a while.
func (p *Plugin) supervise(ctx context.Context) {
	defer close(p.stopped)
	endFirstTry := sync.OnceFunc(func() { close(p.tried) })
	defer endFirstTry()
	backoff := firstBackoff
	for ctx.Err() == nil {
		l, err := p.connect(ctx)
		if err == nil {
			endFirstTry()
			began := time.Now()
			err = p.serve(ctx, l)
			if time.Since(began) > lastBackoff {
				backoff = firstBackoff
			}
		}
		p.mu.Lock()
		p.lastFailure = err
		p.mu.Unlock()
		endFirstTry()
		select {
		case <-time.After(backoff):
			backoff = min(2*backoff, lastBackoff)
			p.Logger.Warn("helve: a plugin is down, and is tried again", "error", err)
		case <-ctx.Done():
		}
	}
}

// serve watches a link until it fails or ctx ends. It closes the link, and returns why.
func (p *Plugin) serve(ctx context.Context, l *link) error {
	p.watch(ctx, l)
	p.mu.Lock()
	p.link = nil
	p.mu.Unlock()
	l.close()
	return errors.New(p.readerFor(l.secrets()).scrubError(l.cause()))
}

// watch keeps the list of tools current, and returns when the link has failed or ctx has
// ended. It also lists the tools as a health check, since the newest protocol has no ping.
func (p *Plugin) watch(ctx context.Context, l *link) {
	for {
		// A server may handle one request at a time, so allow for a call that is ahead in line.
		timeout := p.Timeout + probeTimeout
		select {
		case <-ctx.Done():
			return
		case <-l.ctx.Done():
			return
		case <-p.listChanged:
			time.Sleep(firstBackoff) // so that a burst of notifications causes one listing
		case <-time.After(probeEvery):
			if !p.isIdle() {
				continue
			}
		case <-p.probeNow:
			timeout = probeTimeout
		}
		timer := time.AfterFunc(timeout, func() { l.fail(errors.New("it has stopped answering")) })
		stopCancel := context.AfterFunc(ctx, func() { l.fail(ctx.Err()) })
		err := p.list(l)
		timer.Stop()
		stopCancel()
		if err != nil {
			l.fail(err)
		}
	}
}
