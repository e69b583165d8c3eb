package plugin

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/internal/testkit/gatetest"
)

// remote is a server with sessions, and one tool, "do", that claims to be a read.
type remote struct {
	*httptest.Server
	mcp *mcp.Server
	// status, unless it is 0, is the answer to each call.
	status atomic.Int32
	runs   atomic.Int32
	// sessions serves the protocol. Replacing it loses every session.
	sessions atomic.Pointer[http.Handler]
}

// request says how "do" is to answer.
type request struct {
	Error int64  `json:"error,omitempty"`
	Code  string `json:"code,omitempty"`
	Echo  string `json:"echo,omitempty"`
}

func newRemote(t *testing.T, sse bool) *remote {
	r := &remote{mcp: mcp.NewServer(&mcp.Implementation{Name: "remote"}, nil)}
	tool := &mcp.Tool{Name: "do", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}
	mcp.AddTool(r.mcp, tool, func(_ context.Context, _ *mcp.CallToolRequest, in request) (*mcp.CallToolResult, any, error) {
		r.runs.Add(1)
		if in.Error != 0 {
			return nil, nil, &jsonrpc.Error{Code: in.Error, Message: "trouble"}
		}
		return &mcp.CallToolResult{
			Meta:    mcp.Meta{"helve/code": in.Code},
			IsError: in.Code != "",
			Content: []mcp.Content{&mcp.TextContent{Text: "said " + in.Echo}},
		}, nil, nil
	})
	r.loseSessions(sse)
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		req.Body = io.NopCloser(bytes.NewReader(body))
		if status := int(r.status.Load()); status != 0 && bytes.Contains(body, []byte(`"tools/call"`)) {
			http.Error(w, "no, "+req.Header.Get("X-Key"), status)
			return
		}
		(*r.sessions.Load()).ServeHTTP(w, req)
	}))
	t.Cleanup(func() {
		r.CloseClientConnections()
		r.Close()
	})
	return r
}

func (r *remote) loseSessions(sse bool) {
	server := func(*http.Request) *mcp.Server { return r.mcp }
	var handler http.Handler = mcp.NewStreamableHTTPHandler(server, nil)
	if sse {
		handler = mcp.NewSSEHandler(server, nil)
	}
	r.sessions.Store(&handler)
}

// mount returns the remote's tools, behind a gate that gives them a risk.
func (r *remote) mount(t *testing.T, s Settings, risk helve.Risk) *helve.Registry {
	s.URL = r.URL
	s.Trusted = true
	s.Header = http.Header{"X-Key": {"hunter22"}}
	s.Logger = slog.New(slog.DiscardHandler)
	p := expect.Must(Start(t.Context(), s))
	t.Cleanup(func() { p.Close(context.Background()) })
	offered, _ := p.Tools()
	reg := helve.NewRegistry(helve.WithGate(gatetest.Rating(risk)))
	expect.OK(t, reg.Add(expect.Must(p.Tool(offered[0]))))
	return reg
}

func TestAWriteFailsOnlyIfTheAnswerShowsNoEffect(t *testing.T) {
	r := newRemote(t, false)
	write, read := r.mount(t, Settings{}, helve.R3), r.mount(t, Settings{}, helve.R1)
	for code, answers := range map[helve.Code][]string{
		helve.CodeToolError: {`{"error":-32602}`, `{"error":-32600}`, `{"code":"denied"}`, `{"code":"tool_error"}`},
		helve.CodeOutcomeUnknown: {
			`{"error":-32603}`, `{"error":-32000}`, `{"error":-32001}`, `{"error":7}`,
			`{"code":"outcome_unknown"}`, `{"code":"pending"}`, `{"code":"internal"}`, `{"code":"timeout"}`,
		},
	} {
		for _, args := range answers {
			helvetest.Fail(t, write, "do", args, code)
			helvetest.Fail(t, read, "do", args, helve.CodeToolError)
		}
	}
}

func TestAStatusIsGivenAsTheCause(t *testing.T) {
	for _, sse := range []bool{false, true} {
		for status, code := range map[int32]helve.Code{
			400: helve.CodeToolError, 401: helve.CodeToolError, 403: helve.CodeToolError, 404: helve.CodeToolError,
			429: helve.CodeToolError, 529: helve.CodeToolError, 500: helve.CodeOutcomeUnknown, 524: helve.CodeOutcomeUnknown,
		} {
			r := newRemote(t, sse)
			settings := Settings{SSE: sse, NoEffectStatuses: []int{529}}
			write, read := r.mount(t, settings, helve.R3), r.mount(t, settings, helve.R1)
			r.status.Store(status)
			expect.Contains(t, helvetest.Fail(t, write, "do", `{}`, code), fmt.Sprint("HTTP ", status), "no, [secret]")
			expect.Contains(t, helvetest.Fail(t, read, "do", `{}`, helve.CodeToolError), fmt.Sprint("HTTP ", status))
		}
	}
}

func TestAWriteIsSentAgainInANewSession(t *testing.T) {
	for _, sse := range []bool{false, true} {
		r := newRemote(t, sse)
		reg := r.mount(t, Settings{SSE: sse}, helve.R3)
		r.loseSessions(sse)
		var calls sync.WaitGroup
		for range 8 {
			calls.Go(func() { expect.Equal(t, reg.Call(t.Context(), helve.Call{Name: "do"}).Text(), "said ") })
		}
		calls.Wait()
		expect.Equal(t, r.runs.Load(), 8)
	}
}

func TestAWriteWhoseConnectionIsRefusedDidNotRun(t *testing.T) {
	r := newRemote(t, false)
	reg := r.mount(t, Settings{}, helve.R3)
	expect.OK(t, r.Listener.Close())
	expect.Contains(t, helvetest.Fail(t, reg, "do", `{}`, helve.CodeToolError), "did not run", "refused")
}

func TestAWriteWhoseClaimIsLostIsNotSent(t *testing.T) {
	r := newRemote(t, false)
	reg := r.mount(t, Settings{}, helve.R3)
	// The claim is checked after the wait for the link, before dialling, and after dialling.
	for checks := range 3 {
		result := reg.Call(gatetest.ClaimLostAfter(t.Context(), checks), helve.Call{Name: "do"})
		expect.Contains(t, result.Text(), "tool_error", "did not run", "the claim was lost")
	}
	helvetest.Call[string](t, reg, "do", `{}`)
	expect.Equal(t, r.runs.Load(), 1)
}

func TestAPublicHeaderIsNotScrubbed(t *testing.T) {
	reg := newRemote(t, false).mount(t, Settings{PublicHeaders: []string{"x-key"}}, helve.R1)
	expect.Equal(t, helvetest.Call[string](t, reg, "do", `{"echo":"hunter22"}`), "said hunter22")
}
