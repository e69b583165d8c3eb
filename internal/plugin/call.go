package plugin

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/delivery"
	"github.com/helve/helve/internal/traceparent"
)

// Tool returns a tool that forwards its calls to the server. The caller may have changed
// the offered definition, name included.
func (p *Plugin) Tool(o Offered) (helve.Tool, error) {
	return helve.New(o.Definition, func(ctx context.Context, args json.RawMessage) (any, error) {
		isRead := accepted.From(ctx).IsRead
		t, err := p.send(ctx, o, args, isRead)
		if err == nil && t.sessionLost {
			t, err = p.send(ctx, o, args, isRead)
		}
		if err == nil && t.unauthorized != nil {
			var isRenewed bool
			if isRenewed, err = t.unauthorized.renew(ctx); isRenewed {
				t, err = p.send(ctx, o, args, isRead)
			}
		}
		switch {
		case isRead && errors.Is(err, change.ErrNotConnected):
			return nil, fmt.Errorf("%s did not run: %w", o.Name, err)
		case err != nil:
			return nil, delivery.NotRun(o.Name, err.Error())
		case t.err == nil:
			return t.reader.answer(o.Name, t.result, isRead)
		case ctx.Err() == nil:
			return nil, t.reader.explain(t, o.Name, isRead)
		case isRead:
			return nil, ctx.Err()
		}
		return nil, delivery.Unknown(o.Name + " was interrupted")
	})
}

// answer returns what a tool gives for the server's result.
func (p reader) answer(name string, decoded *mcp.CallToolResult, isRead bool) (any, error) {
	result, err := p.readResult(decoded)
	switch {
	case err != nil && isRead:
		return nil, fmt.Errorf("%s was sent to its plugin, and %w", name, err)
	case err != nil:
		return nil, delivery.Unknown(name + " was sent to its plugin, and " + err.Error())
	case result.problems != nil:
		p.Logger.Warn("helve: some of a plugin's result is left out", "tool", name, "problems", result.problems[:min(len(result.problems), 5)])
	}
	return result.answer(isRead)
}

// send tries a call once. It returns an error only if it sent nothing.
func (p *Plugin) send(ctx context.Context, o Offered, args json.RawMessage, isRead bool) (t try, err error) {
	p.enter()
	defer p.leave()
	var a Authorization
	if p.Authorizer != nil {
		if a, err = p.Authorizer.ForCall(ctx); err != nil {
			return try{}, err
		}
	}
	if a.Person == "" {
		l := p.ownLink(ctx)
		if l == nil {
			return try{}, p.downError()
		}
		return p.sendOn(ctx, l, a, o, args, isRead)
	}

	s, err := p.sessions.enter(a.Person, func() (*link, error) { return p.dial(context.Background(), a, nil) })
	if err != nil {
		return try{}, err
	}
	defer func() { p.sessions.leave(s, t.doubtsSession()) }()
	l, err := s.wait(ctx)
	if err != nil {
		return try{}, err
	}
	l.latest.Store(&a)
	return p.sendOn(ctx, l, a, o, args, isRead)
}

// sendOn is send, once the call has its link and its credentials.
func (p *Plugin) sendOn(ctx context.Context, l *link, a Authorization, o Offered, args json.RawMessage, isRead bool) (try, error) {
	var guard *delivery.Guard
	if !isRead {
		if err := accepted.CheckClaim(ctx); err != nil {
			return try{}, err
		}
		if p.URL != "" {
			guard = &delivery.Guard{NoEffect: p.NoEffectStatuses}
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	e := &exchange{done: ctx.Done(), guard: guard, authorization: a}
	t := try{reader: p.readerFor(a.Secrets, l.secrets())}
	t.result, t.err = t.reader.call(context.WithValue(ctx, exchangeKey{}, e), l, o.remote, args)
	if guard != nil {
		t.noEffect = !guard.Stop()
	}
	refusal := e.refusal.Load()
	if refusal != nil && t.err != nil {
		t.err = refusal
	}
	if p.URL != "" && t.err != nil && ctx.Err() == nil && (isRead || t.noEffect) {
		t.sessionLost = !e.posted.Load() || refusal != nil && refusal.sessionLost
		if refusal != nil && refusal.status == http.StatusUnauthorized {
			t.unauthorized = &a
		}
	}
	if t.sessionLost {
		l.fail(mcp.ErrSessionMissing)
	}
	return t, nil
}

// downError says why there is no connection.
func (p *Plugin) downError() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lastFailure == nil {
		return errors.New("its plugin is down. Try again later")
	}
	return fmt.Errorf("its plugin is down (%w). Try again later", p.lastFailure)
}

// ownLink returns the plugin's own connection. If the plugin is restarting, it waits a few
// seconds and then returns nil.
func (p *Plugin) ownLink(ctx context.Context) *link {
	deadline := time.After(min(probeTimeout, p.Timeout/2))
	for {
		p.mu.Lock()
		l := p.link
		p.mu.Unlock()
		if l.takesCalls() {
			return l
		}
		select {
		case <-time.After(20 * time.Millisecond):
		case <-deadline:
			return nil
		case <-p.stopped:
			return nil
		case <-ctx.Done():
			return nil
		}
	}
}

// enter counts a call as in flight, until leave is called.
func (p *Plugin) enter() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.calls++
}

func (p *Plugin) leave() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.calls--
}

// call sends one call, and passes on its progress until it ends.
func (p reader) call(ctx context.Context, l *link, name string, args json.RawMessage) (result *mcp.CallToolResult, err error) {
	params := &mcp.CallToolParams{Name: name, Arguments: args, Meta: mcp.Meta{}}
	if call, _ := helve.CallFrom(ctx); call.IdempotencyKey != "" {
		params.Meta["helve/idempotencyKey"] = call.IdempotencyKey
	}
	if parent := traceparent.From(ctx); parent != "" {
		params.Meta[traceparent.MetaKey] = parent
	}
	token := rand.Text()
	reports := make(chan helve.Progress, 64)
	params.SetProgressToken(token)
	p.progress.Store(token, reports)
	defer p.progress.Delete(token)

	pass := func(report helve.Progress) {
		report.Message = p.scrub(report.Message)
		helve.ReportProgress(ctx, report)
	}

	type answer struct {
		result *mcp.CallToolResult
		err    error
	}
	done := make(chan answer, 1)
	go func() {
		result, err := l.session.CallTool(ctx, params)
		done <- answer{result, err}
	}()
	for {
		select {
		case report := <-reports:
			pass(report)
		case a := <-done:
			for range len(reports) {
				pass(<-reports)
			}
			result, err = a.result, a.err
		case <-l.ctx.Done():
			select {
			case a := <-done: // the server may have answered just before it exited
				result, err = a.result, a.err
			case <-time.After(l.grace()):
				// The cause is quoted, not wrapped: it may be the server's answer to another request.
				err = errors.New(context.Cause(l.ctx).Error())
			}
		case <-ctx.Done():
			err = ctx.Err()
		}
		if errors.Is(err, context.DeadlineExceeded) {
			signal(p.probeNow)
		}
		if errors.Is(err, mcp.ErrConnectionClosed) {
			l.fail(err)
		}
		if result != nil || err != nil {
			return result, err
		}
	}
}

// onProgress never waits, so a slow caller cannot hold up the connection.
func (p *Plugin) onProgress(_ context.Context, req *mcp.ProgressNotificationClientRequest) {
	token, _ := req.Params.ProgressToken.(string)
	reports, ok := p.progress.Load(token)
	if !ok {
		return
	}
	report := helve.Progress{Done: req.Params.Progress, Total: req.Params.Total, Message: req.Params.Message}
	select {
	case reports.(chan helve.Progress) <- report:
	default:
	}
}
