package helvemcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

const (
	initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"c","version":"1"}}}`
	callWho    = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"who"}}`
)

type traceKey struct{}

func whoAsks(ctx context.Context, _ json.RawMessage) (any, error) {
	p, _ := helve.PrincipalFrom(ctx)
	trace, _ := ctx.Value(traceKey{}).(string)
	return p.ID + " " + cmp.Or(trace, "untraced"), nil
}

// signedIn stands for a host's authentication.
func signedIn(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx := helve.WithPrincipal(r.Context(), helve.Principal{ID: r.Header.Get("User")})
		if trace := r.Header.Get("Trace"); trace != "" {
			ctx = context.WithValue(ctx, traceKey{}, trace)
		}
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

type reply struct {
	status        int
	session, body string
}

// send makes a request as a client that is not the SDK's would.
func send(t *testing.T, method, url, body string, header ...string) reply {
	t.Helper()
	req := expect.Must(http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body)))
	header = append(header, "Content-Type", "application/json", "Accept", "application/json, text/event-stream")
	for i := 0; i < len(header); i += 2 {
		req.Header.Set(header[i], header[i+1])
	}
	req.Host = cmp.Or(req.Header.Get("Host"), req.Host)
	res, err := http.DefaultClient.Do(req)
	expect.OK(t, err)
	defer res.Body.Close()
	return reply{res.StatusCode, res.Header.Get("Mcp-Session-Id"), string(expect.Must(io.ReadAll(res.Body)))}
}

func TestEachRequestInASessionBringsItsOwnContext(t *testing.T) {
	url := listen(t, signedIn(newHandler(t, registry(t, named("who", whoAsks)))))
	session := send(t, http.MethodPost, url, initialize, "User", "ann", "Trace", "first").session
	for trace, want := range map[string]string{"second": "ann second", "": "ann untraced"} {
		got := send(t, http.MethodPost, url, callWho, "Mcp-Session-Id", session, "User", "ann", "Trace", trace)
		expect.Contains(t, got.body, want)
	}
}

func TestASessionServesOnlyWhoeverOpenedIt(t *testing.T) {
	url := listen(t, signedIn(newHandler(t, registry(t, named("who", whoAsks)))))
	for _, users := range [][2]string{{"ann", "bob"}, {"ann", ""}, {"", "bob"}} {
		session := send(t, http.MethodPost, url, initialize, "User", users[0]).session
		for _, method := range []string{http.MethodPost, http.MethodGet, http.MethodDelete} {
			expect.Equal(t, send(t, method, url, callWho, "Mcp-Session-Id", session, "User", users[1]).status, http.StatusForbidden)
		}
		expect.Equal(t, send(t, http.MethodPost, url, callWho, "Mcp-Session-Id", session, "User", users[0]).status, http.StatusOK)
	}
}

func TestWithoutSessionsAnyReplicaAnswers(t *testing.T) {
	replica := func() string {
		return listen(t, signedIn(newHandler(t, registry(t, named("who", whoAsks)), WithoutSessions())))
	}
	opened := send(t, http.MethodPost, replica(), initialize)
	expect.Equal(t, []any{opened.status, opened.session}, []any{http.StatusOK, ""})
	expect.Contains(t, send(t, http.MethodPost, replica(), callWho, "User", "bob", "Trace", "t").body, "bob t")
}

func TestThePrincipalCanComeFromAVerifiedToken(t *testing.T) {
	verify := auth.RequireBearerToken(func(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
		return &auth.TokenInfo{UserID: strings.TrimPrefix(token, "token-of-")}, nil
	}, &auth.RequireBearerTokenOptions{AllowMissingExpiration: true})
	options := []Option{
		WithContext(t.Context()),
		WithPrincipal(func(_ context.Context, extra mcp.RequestExtra) (helve.Principal, error) {
			if extra.TokenInfo.UserID == "left" {
				return helve.Principal{}, errors.New("no user for " + extra.Header.Get("Authorization"))
			}
			return helve.Principal{ID: extra.TokenInfo.UserID}, nil
		}),
		WithCallKeys(func(_ context.Context, req *mcp.CallToolRequest) (string, string) {
			expect.Equal(t, req.Extra.TokenInfo.UserID, "ann")
			return "", ""
		}),
	}
	reg, server := registry(t, named("who", whoAsks)), newServer(nil)
	expect.OK(t, Register(server, reg, options...))
	own := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})
	for _, handler := range []http.Handler{own, newHandler(t, reg, append(options, WithoutSessions())...)} {
		url := listen(t, verify(handler))
		expect.Contains(t, send(t, http.MethodPost, url, callWho, "Authorization", "Bearer token-of-ann").body, `"ann `)
		refused := send(t, http.MethodPost, url, callWho, "Authorization", "Bearer token-of-left")
		expect.Contains(t, refused.body, "credentials were not accepted")
		expect.Lacks(t, refused.body, "token-of")
	}
}

func TestOnlyTrustedOriginsAndHostsAreServed(t *testing.T) {
	url := listen(t, newHandler(t, helve.NewRegistry(), WithOrigins("https://tools.example")))
	for _, test := range []struct {
		method, header, value string
		want                  int
	}{
		{http.MethodPost, "Origin", strings.TrimSuffix(url, "/mcp"), http.StatusOK},
		{http.MethodPost, "Origin", "https://tools.example", http.StatusOK},
		{http.MethodPost, "Host", "tools.example", http.StatusOK},
		{http.MethodPost, "Origin", "https://other.example", http.StatusForbidden},
		{http.MethodGet, "Origin", "https://other.example", http.StatusForbidden},
		{http.MethodPost, "Origin", "null", http.StatusForbidden},
		{http.MethodPost, "Host", "other.example", http.StatusForbidden},
	} {
		t.Run(test.method+" "+test.header+" "+test.value, func(t *testing.T) {
			expect.Equal(t, send(t, test.method, url, initialize, test.header, test.value).status, test.want)
		})
	}
	_, err := NewHandler(helve.NewRegistry(), WithOrigins("tools.example"))
	expect.Error(t, err, "tools.example", "scheme")
}

func TestLargeIntegersStayExactBothWays(t *testing.T) {
	type ids struct {
		Signed   int64  `json:"signed"`
		Unsigned uint64 `json:"unsigned"`
	}
	const value = `{"signed":-9007199254740993,"unsigned":18446744073709551615}`
	echo := expect.Must(helve.Func(helve.Definition{Name: "echo"}, func(_ context.Context, in ids) (ids, error) { return in, nil }))
	got := send(t, http.MethodPost, listen(t, newHandler(t, registry(t, echo))),
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo","arguments":`+value+`,"_meta":{
			"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`,
		"Mcp-Protocol-Version", sessionlessRevision, "Mcp-Method", "tools/call", "Mcp-Name", "echo")
	expect.Contains(t, got.body, `"structuredContent":`+value, `"resultType":"complete"`)
}

func TestEndingTheContextLetsAServerShutDown(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	server := httptest.NewServer(newHandler(t, helve.NewRegistry(), WithContext(ctx)))
	defer server.Close()
	for _, revision := range revisions {
		connect(t, &mcp.StreamableClientTransport{Endpoint: server.URL}, revision)
	}
	stop()
	expect.OK(t, server.Config.Shutdown(t.Context()))
}
