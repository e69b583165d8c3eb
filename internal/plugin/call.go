package plugin

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsontree"
)

// Tool returns a tool that forwards its calls to the server. The caller may have changed
// the offered definition, name included.
func (p *Plugin) Tool(o Offered) (helve.Tool, error) {
	return helve.New(o.Definition, func(ctx context.Context, args json.RawMessage) (any, error) {
		l := p.enter(ctx)
		defer p.leave()
		if l == nil {
			return nil, errors.New(o.Name + " did not run: its plugin is down. Try again later")
		}
		result, err := p.call(ctx, l, o.remote, args)
		// The codes -32001 to -32005 are the SDK's own, for a connection that failed.
		// Any other code is the server's answer.
		refusal, _ := errors.AsType[*jsonrpc.Error](err)
		switch {
		case err == nil:
			return p.interpret(result)
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case refusal != nil && (refusal.Code > -32001 || refusal.Code < -32005):
			return nil, errors.New(p.scrub(refusal.Message))
		}
		signal(p.probeNow)
		if o.Risk.IsRead() {
			return nil, errors.New("the plugin of " + o.Name + " failed during the call, and is being restarted. Try again")
		}
		return nil, &helve.Failure{
			Code: helve.CodeOutcomeUnknown,
			Message: "the plugin of " + o.Name + " failed during the call, which may or may not have taken effect. " +
				"Do not repeat it; check first, or tell the user",
		}
	})
}

// enter counts a call as in flight, and returns the connection to send it on. If the
// plugin is restarting, it waits a few seconds and then returns nil. Call leave either way.
func (p *Plugin) enter(ctx context.Context) *link {
	p.mu.Lock()
	p.calls++
	p.mu.Unlock()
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

func (p *Plugin) leave() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.calls--
}

// call sends one call, and passes on its progress until it ends.
func (p *Plugin) call(ctx context.Context, l *link, name string, args json.RawMessage) (result *mcp.CallToolResult, err error) {
	params := &mcp.CallToolParams{Name: name, Arguments: args, Meta: mcp.Meta{}}
	if call, _ := helve.CallFrom(ctx); call.IdempotencyKey != "" {
		params.Meta["helve/idempotencyKey"] = call.IdempotencyKey
	}
	token := rand.Text()
	reports := make(chan helve.Progress, 64)
	params.SetProgressToken(token)
	p.progress.Store(token, reports)
	defer p.progress.Delete(token)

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
			helve.ReportProgress(ctx, report)
		case a := <-done:
			for range len(reports) {
				helve.ReportProgress(ctx, <-reports)
			}
			result, err = a.result, a.err
		case <-l.ctx.Done():
			select {
			case a := <-done: // the server may have answered just before it exited
				result, err = a.result, a.err
			case <-time.After(50 * time.Millisecond):
				err = l.ctx.Err()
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
	report := helve.Progress{Done: req.Params.Progress, Total: req.Params.Total, Message: p.scrub(req.Params.Message)}
	select {
	case reports.(chan helve.Progress) <- report:
	default:
	}
}

// interpret turns the server's result into a tool's. It prefers the text to the
// structured content, because the SDK has rounded the numbers in the latter.
func (p *Plugin) interpret(result *mcp.CallToolResult) (any, error) {
	var parts []helve.Content
	var texts []string
	for _, c := range result.Content {
		part := content(c)
		part.Text = p.scrub(part.Text)
		parts = append(parts, part)
		texts = append(texts, part.String())
	}
	if parts == nil && result.StructuredContent != nil {
		text, _ := json.Marshal(result.StructuredContent) // it was JSON
		texts = []string{p.scrub(string(text))}
	}
	switch {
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
