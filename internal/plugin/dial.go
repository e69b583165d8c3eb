package plugin

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	startTimeout = time.Minute // a package manager may have to fetch the server first
	// discoverTimeout is how long a server has to answer server/discover at the first try.
	discoverTimeout = 3 * time.Second
	// lastWithInitialize is the newest revision that opens with initialize.
	lastWithInitialize = "2025-11-25"
)

var errNoDiscover = errors.New("it did not answer server/discover")

// dial opens a link. If there is a first step, that must succeed too.
//
// The newest revision opens with server/discover, which some older servers ignore and some
// exit on. So if that fails, a new link opens with initialize. If that is refused too, the
// server may only have been slow to start, and gets all the time that is left.
func (p *Plugin) dial(ctx context.Context, a Authorization, firstStep func(*link) error) (*link, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if p.needsInitialize.Load() {
		l, err := p.dialWith(ctx, a, opening{revision: lastWithInitialize}, firstStep)
		p.needsInitialize.Store(err == nil) // it may have been upgraded
		return l, err
	}

	l, first := p.dialWith(ctx, a, opening{patience: discoverTimeout}, firstStep)
	failure, _ := errors.AsType[*startError](first)
	if failure == nil || !failure.inHandshake || ctx.Err() != nil {
		return l, first
	}
	l, err := p.dialWith(ctx, a, opening{revision: lastWithInitialize}, firstStep)
	p.needsInitialize.Store(err == nil)
	if err != nil && failure.wasSilent && ctx.Err() == nil {
		return p.dialWith(ctx, a, opening{patience: startTimeout}, firstStep)
	}
	return l, err
}

// opening says how one try opens its session.
type opening struct {
	revision string        // "" for the newest
	patience time.Duration // with server/discover
}

// startError says why a link did not open.
type startError struct {
	text        string // without secrets
	inHandshake bool
	wasSilent   bool // on server/discover
}

func (e *startError) Error() string { return e.text }

func (p *Plugin) dialWith(ctx context.Context, a Authorization, how opening, firstStep func(*link) error) (*link, error) {
	l, transport, err := p.open(a)
	if err != nil {
		return nil, errors.New(p.readerFor().scrubError(err.Error()))
	}
	stopTimeout := context.AfterFunc(ctx, func() { l.fail(errors.New("it did not answer in time")) })
	defer stopTimeout()
	l.session, err = p.newClient(l, how.patience).Connect(l.ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: how.revision})
	if err == nil {
		go func() { l.fail(cmp.Or(l.session.Wait(), errors.New("it closed the connection"))) }()
	}
	if err == nil && firstStep != nil {
		err = firstStep(l)
	}
	if err != nil {
		l.fail(err)
		l.close()
		return nil, &startError{
			text:        "the plugin did not start: " + p.readerFor(l.secrets()).scrubError(l.cause()),
			inHandshake: l.session == nil,
			wasSilent:   errors.Is(context.Cause(l.ctx), errNoDiscover),
		}
	}
	return l, nil
}

func (p *Plugin) newClient(l *link, patience time.Duration) *mcp.Client {
	client := mcp.NewClient(&mcp.Implementation{Name: "helve"}, &mcp.ClientOptions{
		Capabilities:                &mcp.ClientCapabilities{}, // it gets no roots, no model and no user
		ToolListChangedHandler:      func(context.Context, *mcp.ToolListChangedRequest) { signal(p.listChanged) },
		ProgressNotificationHandler: p.onProgress,
	})
	client.AddSendingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if method == "server/discover" {
				timer := time.AfterFunc(patience, func() { l.fail(errNoDiscover) })
				defer timer.Stop()
			}
			return next(ctx, method, req)
		}
	})
	return client
}
