package helvemcp

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"math"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/codec"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestAHiddenToolLooksLikeAMissingOne(t *testing.T) {
	everyWay(t, func(t *testing.T, serve way, revision string) {
		c := connect(t, serve(t, owned{registry(t, ranked("bob_a", 5))}, as("ann")), revision)
		for _, name := range []string{"bob_a", "missing", placeholderTool} {
			expect.Equal(t, c.refusal(name), jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "you have no such tool"})
		}
	})
}

func TestOtherFailuresAreResultsThatAModelReads(t *testing.T) {
	reg := helve.NewRegistry(helve.WithMiddleware(func(ctx context.Context, req *helve.Request, next helve.Next) helve.Result {
		if req.Call().Name == "stored" {
			return helve.Result{Operation: "op7", Failure: &helve.Failure{Code: helve.CodePending, Message: "it waits"}}
		}
		return next(ctx)
	}))
	expect.OK(t, reg.Add(named("stored", returning("")),
		named("broken", func(context.Context, json.RawMessage) (any, error) { return nil, errors.New("no stock") }),
		expect.Must(helve.New(helve.Definition{Name: "write", Risk: helve.R3}, returning("")))))
	everyWay(t, func(t *testing.T, serve way, revision string) {
		c := connect(t, serve(t, reg), revision)
		for _, test := range []struct {
			tool, arguments, code, text string
			operation                   any
		}{
			{"broken", `{}`, "tool_error", "no stock", nil},
			{"broken", `{"x":1}`, "invalid_arguments", "/x: unknown field", nil},
			{"write", `{}`, "approval_required", "write", nil},
			{"stored", `{}`, "pending", "Pending: it waits", "op7"},
		} {
			result := c.call(&mcp.CallToolParams{Name: test.tool, Arguments: json.RawMessage(test.arguments)})
			expect.Equal(t, []any{result.IsError, result.StructuredContent, result.Meta["helve/code"], result.Meta["helve/operation"]},
				[]any{true, nil, test.code, test.operation})
			expect.Contains(t, expect.Text(result.Content), test.text)
		}
	})
}

func TestEachKindOfContentKeepsItsForm(t *testing.T) {
	c := connect(t, viaStream(t, registry(t, named("n", returning([]helve.Content{
		{Text: "t"},
		{Kind: helve.KindImage, Data: []byte("i"), MIMEType: "image/png"},
		{Kind: helve.KindAudio, Data: []byte("a"), MIMEType: "audio/wav"},
		{Kind: helve.KindLink, URI: "file:///l"},
		{Kind: helve.KindResource, URI: "file:///t", Text: "t"},
		{Kind: helve.KindResource, URI: "file:///b", Data: []byte("b")},
	})))), sessionRevision)
	expect.JSON(t, c.call(&mcp.CallToolParams{Name: "n"}), `{"content":[
		{"type":"text","text":"t"},
		{"type":"image","data":"aQ==","mimeType":"image/png"},
		{"type":"audio","data":"YQ==","mimeType":"audio/wav"},
		{"type":"resource_link","uri":"file:///l","name":"file:///l"},
		{"type":"resource","resource":{"uri":"file:///t","text":"t"}},
		{"type":"resource","resource":{"uri":"file:///b","blob":"Yg=="}}]}`)
}

func TestTextIsCutButStructuredContentIsNot(t *testing.T) {
	long := map[string]any{"text": strings.Repeat("x", 1000)}
	reg := helve.NewRegistry(helve.WithLimits(helve.Limits{ResultBytes: 200}))
	expect.OK(t, reg.Add(named("n", returning(long))))
	result := connect(t, viaStream(t, reg), sessionRevision).call(&mcp.CallToolParams{Name: "n"})
	expect.Contains(t, expect.Text(result.Content), "Truncated")
	expect.Equal[any](t, result.StructuredContent, long)
}

func TestTheHostSetsACallsKeys(t *testing.T) {
	reg := registry(t, named("keys", func(ctx context.Context, _ json.RawMessage) (any, error) {
		call, _ := helve.CallFrom(ctx)
		return call.Conversation + " " + call.IdempotencyKey, nil
	}))
	fixed := WithCallKeys(func(context.Context, *mcp.CallToolRequest) (string, string) { return "c2", "k2" })
	for want, options := range map[string][]Option{"c1 k1": nil, "c2 k2": {fixed}} {
		c := connect(t, viaHTTP(t, reg, options...), sessionlessRevision)
		result := c.call(&mcp.CallToolParams{Name: "keys", Meta: mcp.Meta{"helve/conversation": "c1", "helve/idempotencyKey": "k1"}})
		expect.Equal(t, result.Content[0].(*mcp.TextContent).Text, want)
	}
}

// waiting returns a tool that runs until its context ends.
func waiting() (tool helve.Tool, started chan struct{}, ended chan error) {
	started, ended = make(chan struct{}), make(chan error, 1)
	return named("wait", func(ctx context.Context, _ json.RawMessage) (any, error) {
		close(started)
		<-ctx.Done()
		ended <- ctx.Err()
		return nil, ctx.Err()
	}), started, ended
}

func TestCancellationReachesTheTool(t *testing.T) {
	test := func(t *testing.T, serve way, revision string) {
		tool, started, ended := waiting()
		c := connect(t, serve(t, registry(t, tool)), revision)
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			<-started
			cancel()
		}()
		_, err := c.CallTool(ctx, &mcp.CallToolParams{Name: "wait"})
		expect.Error(t, err, "canceled")
		expect.Equal(t, <-ended, context.Canceled)
	}
	everyWay(t, test)
	test(t, func(t *testing.T, tools helve.Toolset, _ ...Option) mcp.Transport {
		return viaHTTP(t, tools, WithoutSessions())
	}, sessionRevision)
}

func TestServingAStreamEndsWithItsContext(t *testing.T) {
	tool, started, ended := waiting()
	ctx, cancel := context.WithCancel(helve.WithPrincipal(t.Context(), helve.Principal{ID: "ann"}))
	near, far := mcp.NewInMemoryTransports()
	reg := registry(t, tool, named("who", whoAsks))
	served := make(chan error)
	go func() { served <- serve(ctx, far, reg, []Option{WithImplementation("crm", "1.2")}) }()
	c := connect(t, near, sessionRevision)
	expect.JSON(t, c.InitializeResult().ServerInfo, `{"name":"crm","version":"1.2"}`)
	expect.Equal(t, c.text("who"), "ann untraced")
	go c.CallTool(t.Context(), &mcp.CallToolParams{Name: "wait"}) //nolint:errcheck // the server goes away
	<-started
	cancel()
	expect.Equal(t, []error{<-ended, <-served}, []error{context.Canceled, context.Canceled})
}

func TestAStreamsItemsArriveAsProgress(t *testing.T) {
	tool := helve.Bind(helve.Definition{Name: "count", InputSchema: json.RawMessage(`{"type":"object"}`)}, helve.Binding[struct{}, string]{
		Decode: func(r *codec.Reader, _ *struct{}) { r.Object() },
		Stream: func(context.Context, *struct{}) iter.Seq2[string, error] {
			return func(yield func(string, error) bool) { _ = yield("one", nil) && yield("two", nil) }
		},
	})
	everyWay(t, func(t *testing.T, serve way, revision string) {
		c := connect(t, serve(t, registry(t, tool)), revision)
		expect.Equal(t, c.text("count"), `["one","two"]`) // with no token, so nothing is reported
		result := c.call(&mcp.CallToolParams{Name: "count", Meta: mcp.Meta{"progressToken": "p"}})
		expect.JSON(t, result.StructuredContent, `{"result":["one","two"]}`)
		expect.JSON(t, <-c.progress, `{"progressToken":"p","progress":1,"message":"one"}`)
		expect.JSON(t, <-c.progress, `{"progressToken":"p","progress":2,"message":"two"}`)
	})
}

func TestProgressAlwaysRises(t *testing.T) {
	for _, test := range []struct {
		name    string
		reports []helve.Progress
		want    []float64
	}{
		{"as reported", []helve.Progress{{Total: 4}, {Done: 2, Total: 4}}, []float64{0, 2}},
		{"messages alone", []helve.Progress{{Message: "a"}, {Message: "b"}, {Message: "c"}}, []float64{0, 1, 2}},
		{"backwards", []helve.Progress{{Done: 2, Total: 4}, {Done: 1, Total: 4}, {Done: 3, Total: 4}}, []float64{2, math.Nextafter(2, 3), 3}},
		{"not numbers", []helve.Progress{{Done: math.NaN()}, {Done: math.Inf(1), Total: math.NaN()}}, []float64{1, 2}},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := connect(t, viaStream(t, registry(t, named("n", func(ctx context.Context, _ json.RawMessage) (any, error) {
				for _, report := range test.reports {
					helve.ReportProgress(ctx, report)
				}
				return nil, nil
			}))), sessionRevision)
			c.call(&mcp.CallToolParams{Name: "n", Meta: mcp.Meta{"progressToken": 7}})
			for _, want := range test.want {
				expect.Equal(t, (<-c.progress).Progress, want)
			}
		})
	}
}
