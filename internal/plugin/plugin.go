// Package plugin keeps a connection to an MCP server alive, turns the server's tools into
// Helve's, and keeps a registry in step with them.
package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os/exec"
	"reflect"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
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

	Trusted bool
	Timeout time.Duration
	Logger  *slog.Logger
}

const (
	startTimeout = time.Minute // a package manager may have to fetch the server first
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

	listChanged chan struct{} // the server has sent a notification that its tools changed
	probeNow    chan struct{} // a call has failed, so check that the server still answers
	stop        context.CancelFunc
	stopped     chan struct{}

	mu      sync.Mutex
	link    *link // nil while it is down
	calls   int
	tools   []Offered
	changed chan struct{}
	// lastFailure says why the link is down, with secrets removed.
	lastFailure error
}

// Start connects to a server and lists its tools. ctx limits only that.
func Start(ctx context.Context, s Settings) (*Plugin, error) {
	if (len(s.Command) == 0) == (s.URL == "") {
		return nil, errors.New("a plugin needs either a command or a URL")
	}
	s.Timeout = cmp.Or(s.Timeout, time.Minute)
	s.Logger = cmp.Or(s.Logger, slog.Default()).With("plugin", s.Name)
	secrets := s.secretValues()
	if s.Authorizer != nil {
		a, err := s.Authorizer.ForListing(ctx)
		if err != nil {
			return nil, err
		}
		secrets = append(secrets, a.Secrets...)
	}
	p := &Plugin{
		Settings:    s,
		secrets:     secrets,
		scrub:       secret.NewScrubber(secrets...),
		sessions:    sessions{limit: maxSessions, idle: sessionIdle, byPerson: map[string]*session{}},
		listChanged: make(chan struct{}, 1),
		probeNow:    make(chan struct{}, 1),
		stopped:     make(chan struct{}),
		changed:     make(chan struct{}),
	}
	l, err := p.connect(ctx)
	if err != nil {
		return nil, err
	}
	ctx, p.stop = context.WithCancel(context.Background())
	go p.supervise(ctx, l)
	return p, nil
}

// Tools returns what the server last listed, and a channel that closes when that changes.
func (p *Plugin) Tools() ([]Offered, <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.tools, p.changed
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
	l, err := p.dial(ctx, Authorization{}, p.list)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.link = l
	p.lastFailure = nil
	return l, nil
}

// dial opens a link. If there is a first step, that must succeed too.
func (p *Plugin) dial(ctx context.Context, a Authorization, firstStep func(*link) error) (*link, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	l, transport, err := p.open(a)
	if err != nil {
		return nil, errors.New(p.scrub(err.Error()))
	}
	stopTimeout := context.AfterFunc(ctx, func() { l.fail(errors.New("it did not answer in time")) })
	defer stopTimeout()
	client := mcp.NewClient(&mcp.Implementation{Name: "helve"}, &mcp.ClientOptions{
		Capabilities:                &mcp.ClientCapabilities{}, // it gets no roots, no model and no user
		ToolListChangedHandler:      func(context.Context, *mcp.ToolListChangedRequest) { signal(p.listChanged) },
		ProgressNotificationHandler: p.onProgress,
	})
	l.session, err = client.Connect(l.ctx, transport, nil)
	if err == nil {
		go func() { l.fail(cmp.Or(l.session.Wait(), errors.New("it closed the connection"))) }()
	}
	if err == nil && firstStep != nil {
		err = firstStep(l)
	}
	if err != nil {
		l.fail(err)
		l.close()
		return nil, fmt.Errorf("the plugin did not start: %s", p.readerFor(l.secrets()).scrub(l.cause()))
	}
	return l, nil
}

// supervise connects again whenever the link fails, until ctx ends. The wait doubles
// with each try, and starts afresh once a link has stayed up for a while.
func (p *Plugin) supervise(ctx context.Context, l *link) {
	defer close(p.stopped)
	backoff := firstBackoff
	for {
		began := time.Now()
		p.watch(ctx, l)
		p.mu.Lock()
		p.link = nil
		p.mu.Unlock()
		l.close()
		if time.Since(began) > lastBackoff {
			backoff = firstBackoff
		}
		err := errors.New(p.readerFor(l.secrets()).scrub(l.cause()))
		for err != nil {
			if ctx.Err() != nil {
				return
			}
			p.mu.Lock()
			p.lastFailure = err
			p.mu.Unlock()
			p.Logger.Warn("helve: a plugin is down", "error", err, "retry", backoff.String())
			select {
			case <-time.After(backoff):
				backoff = min(2*backoff, lastBackoff)
			case <-ctx.Done():
				return
			}
			l, err = p.connect(ctx)
		}
	}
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

// maxTools bounds a list that never ends.
const maxTools = 10_000

func (p *Plugin) list(l *link) error {
	var tools []Offered
	for tool, err := range l.session.Tools(l.ctx, nil) {
		if err != nil {
			return err
		}
		tools = append(tools, p.describe(tool))
		if len(tools) > maxTools {
			return fmt.Errorf("it lists more than %d tools", maxTools)
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if !reflect.DeepEqual(tools, p.tools) {
		close(p.changed)
		p.tools = tools
		p.changed = make(chan struct{})
	}
	return nil
}

// Offered is a tool that the server lists.
type Offered struct {
	helve.Definition
	remote string // the server's name for it
}
