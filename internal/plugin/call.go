package plugin

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/delivery"
	"github.com/helve/helve/internal/jsontree"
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
			return t.reader.answer(t.result, isRead)
		case ctx.Err() == nil:
			return nil, t.reader.explain(t, o.Name, isRead)
		case isRead:
			return nil, ctx.Err()
		}
		return nil, delivery.Unknown(o.Name + " was interrupted")
	})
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

// interpret turns the server's result into a tool's. It prefers the text to the
// structured content, because the SDK has rounded the numbers in the latter.
func (p reader) interpret(result *mcp.CallToolResult, isRead bool) (any, error) {
	var parts []helve.Content
	var texts []string
	for _, c := range result.Content {
		part := content(c)
		part.Text = p.scrub(part.Text)
		part.URI = p.scrub(part.URI)
		part.Name = p.scrub(part.Name)
		if part.Kind == helve.KindResource && part.Data != nil {
			part.Data = []byte(p.scrub(string(part.Data)))
		}
		parts = append(parts, part)
		texts = append(texts, part.String())
	}
	if parts == nil && result.StructuredContent != nil {
		text, _ := json.Marshal(result.StructuredContent) // it was JSON
		texts = []string{p.scrub(string(text))}
	}
	switch {
	case !isRead && isUnsettled(result):
		return nil, delivery.Unknown("the plugin answered: " + strings.TrimSuffix(strings.Join(texts, "\n"), "."))
	case result.IsError:
		return nil, errors.New(cmp.Or(strings.Join(texts, "\n"), "the plugin reported an error, and gave no reason"))
	case texts == nil:
		return nil, nil
	case len(parts) > 1 || len(parts) == 1 && parts[0].Kind != helve.KindText:
		return parts, nil
	}
	// Text that merely looks like JSON, such as a file's, must stay as it is.
	if value, err := jsontree.Parse(texts[0]); err == nil && sameJSON(texts[0], result.StructuredContent) {
		return json.RawMessage(value.Append(nil)), nil
	}
	return texts[0], nil
}

func sameJSON(text string, structured any) bool {
	var decoded any
	return structured != nil && json.Unmarshal([]byte(text), &decoded) == nil && reflect.DeepEqual(decoded, structured)
}

func content(c mcp.Content) helve.Content {
	switch c := c.(type) {
	case *mcp.TextContent:
		return helve.Content{Kind: helve.KindText, Text: c.Text}
	case *mcp.ImageContent:
		return helve.Content{Kind: helve.KindImage, Data: c.Data, MIMEType: c.MIMEType}
	case *mcp.AudioContent:
		return helve.Content{Kind: helve.KindAudio, Data: c.Data, MIMEType: c.MIMEType}
	case *mcp.ResourceLink:
		return helve.Content{Kind: helve.KindLink, URI: c.URI, Name: c.Name, MIMEType: c.MIMEType}
	case *mcp.EmbeddedResource:
		r := cmp.Or(c.Resource, new(mcp.ResourceContents))
		return helve.Content{Kind: helve.KindResource, URI: r.URI, MIMEType: r.MIMEType, Text: r.Text, Data: r.Blob}
	}
	return helve.Content{Kind: helve.KindText, Text: "[content of an unknown kind]"}
}
