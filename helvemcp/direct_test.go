package helvemcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

// rawRequest is a POST, as it arrives on loopback.
type rawRequest struct {
	header map[string]string
	body   string
}

func (r rawRequest) sendTo(handler http.Handler) *httptest.ResponseRecorder {
	ctx := context.WithValue(context.Background(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	req := httptest.NewRequestWithContext(ctx, http.MethodPost, "http://localhost/mcp", strings.NewReader(r.body))
	req.Header.Set("Content-Type", jsonType)
	req.Header.Set("Accept", jsonType+", "+eventsType)
	for name, value := range r.header {
		req.Header.Set(name, value)
	}
	if host := r.header["Host"]; host != "" {
		req.Host = host
	}
	recorder := httptest.NewRecorder()
	handler.ServeHTTP(recorder, req)
	return recorder
}

// forSDK adds a member that the SDK ignores, and that surprises the direct path.
func (r rawRequest) forSDK() rawRequest {
	r.body = strings.Replace(r.body, "{", `{"x":0,`, 1)
	return r
}

// wasDirect relies on the SDK never stating a length.
func wasDirect(r *httptest.ResponseRecorder) bool { return r.Header().Get("Content-Length") != "" }

// observed is all that a client can tell from a response.
func observed(r *httptest.ResponseRecorder) []any {
	seen := []any{r.Code, r.Header().Get("Content-Type"), r.Header().Get("X-Accel-Buffering")}
	for line := range strings.Lines(r.Body.String()) {
		var message any
		if json.Unmarshal([]byte(strings.TrimPrefix(line, "data: ")), &message) != nil {
			message = line
		}
		if strings.HasPrefix(line, "malformed payload") {
			message = "malformed" // it quotes the text, which forSDK has changed
		}
		seen = append(seen, message)
	}
	return seen
}

func openSession(handler http.Handler, user string) string {
	id := rawRequest{header: map[string]string{"User": user}, body: initialize}.sendTo(handler).Header().Get(sessionHeader)
	rawRequest{header: map[string]string{"User": user, sessionHeader: id}, body: `{"jsonrpc":"2.0","method":"notifications/initialized"}`}.sendTo(handler)
	return id
}

func variedTools(t *testing.T) helve.Toolset {
	reg := helve.NewRegistry(helve.WithMiddleware(func(ctx context.Context, req *helve.Request, next helve.Next) helve.Result {
		if call := req.Call(); call.Conversation+call.IdempotencyKey != "" {
			return expect.Must(helve.NewResult(call.Conversation + " " + call.IdempotencyKey))
		}
		return next(ctx)
	}))
	expect.OK(t, reg.Add(
		named("all_who", whoAsks),
		named("bob_only", whoAsks),
		named("all_list", returning([]string{"<a>", "line\nbreak"})),
		named("all_image", returning([]helve.Content{{Text: "drawn"}, {Kind: helve.KindImage, Data: []byte{1}, MIMEType: "image/png"}})),
		named("all_fail", func(context.Context, json.RawMessage) (any, error) { return nil, errors.New("no") }),
		named("all_report", func(ctx context.Context, _ json.RawMessage) (any, error) {
			helve.ReportProgress(ctx, helve.Progress{Done: 1, Total: 2, Message: "half"})
			return "done", nil
		}),
		expect.Must(helve.New(helve.Definition{Name: "all_echo", InputSchema: []byte(`{"type":"object","additionalProperties":true}`)},
			func(_ context.Context, arguments json.RawMessage) (any, error) { return arguments, nil })),
	))
	return owned{reg}
}

// randomRequest returns a request that is right in most of its parts.
func randomRequest(random *rand.Rand, session string) rawRequest {
	anyOf := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	mostly := func(usual string, unusual ...string) string {
		if random.IntN(20) > 0 {
			return usual
		}
		return anyOf(unusual...)
	}
	revision := mostly(anyOf(directRevisions[0], anyOf(directRevisions...)), "2023-01-01", "2030-01-01")
	method := anyOf("tools/call", "tools/call", "tools/list")
	name := anyOf("all_who", "bob_only", "all_list", "all_image", "all_fail", "all_report", "all_echo", "missing")

	var params, meta []string
	add := func(list *[]string, key, value string) {
		if value != "" {
			*list = append(*list, fmt.Sprintf("%q:%s", key, value))
		}
	}
	if method == "tools/call" {
		add(&params, "name", mostly(`"`+name+`"`, "", "7"))
		add(&params, "arguments", mostly(anyOf("", `{}`, `{"a": [1.50, "é\n", null]}`, `{"a":1,"a":2}`), `null`, `"{}"`, `{"a":}`))
	} else {
		add(&params, "cursor", anyOf("", `""`, `"nonsense"`, `"`+entry{Name: "all_fail"}.cursor()+`"`))
	}
	if revision >= sessionlessRevision || random.IntN(20) == 0 {
		add(&meta, "io.modelcontextprotocol/protocolVersion", mostly(`"`+revision+`"`, "", `"2025-11-25"`, "1"))
		add(&meta, "io.modelcontextprotocol/clientCapabilities", mostly(anyOf(`{}`, `{"elicitation":{"url":{}},"roots":{}}`), "", "null", `{"elicitation":1}`, `{"roots":[]}`))
		add(&meta, "io.modelcontextprotocol/clientInfo", mostly(anyOf("", `{"name":"c","version":"1"}`), "null", `{"name":1}`))
	}
	add(&meta, "progressToken", anyOf("", "", mostly(anyOf("7", `"p"`), "1.5", "null", "{}")))
	add(&meta, conversationKey, mostly("", `"chat"`, "5"))
	add(&meta, idempotencyKey, mostly("", `"key"`))
	if meta != nil {
		add(&params, "_meta", "{"+strings.Join(meta, ",")+"}")
	}

	header := map[string]string{
		versionHeader:  revision,
		sessionHeader:  mostly(session, "", "lost"),
		"User":         mostly("ann", "bob", ""),
		"Mcp-Method":   mostly(method, "", "ping"),
		"Mcp-Name":     mostly(name, "", "all_who"),
		"Host":         mostly("", "other.example", "[::1]:80"),
		"Origin":       mostly("", "https://other.example"),
		"Content-Type": mostly(jsonType, "text/plain", "Application/JSON; charset=utf-8", ""),
		"Accept":       anyOf(jsonType+", "+eventsType, mostly("*/*", jsonType, eventsType, "text/html"), jsonType),
	}
	if random.IntN(40) == 0 {
		header["Last-Event-ID"] = "1"
	}
	id := mostly(anyOf("1", "-12", `"a\"b"`, `""`), "1.5", "null", "9007199254740993")
	return rawRequest{header, fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"method":%q,"params":{%s}}`, id, method, strings.Join(params, ","))}
}

func TestBothPathsGiveTheSameAnswer(t *testing.T) {
	for name, options := range map[string][]Option{"sessions": nil, "none": {WithoutSessions()}} {
		t.Run(name, func(t *testing.T) {
			handler := signedIn(newHandler(t, variedTools(t), options...))
			session := openSession(handler, "ann")
			random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // the same cases in each run
			const cases = 1500
			direct := 0
			for range cases {
				req := randomRequest(random, session)
				got := req.sendTo(handler)
				want := req.forSDK().sendTo(handler)
				expect.Equal(t, wasDirect(want), false)
				expect.Equal(t, observed(got), observed(want))
				if t.Failed() {
					t.Fatal(req)
				}
				if wasDirect(got) {
					direct++
				}
			}
			if direct < cases/3 {
				t.Errorf("only %d of %d requests took the direct path", direct, cases)
			}
		})
	}
}

func TestABodyOverTheLimitIsRefused(t *testing.T) {
	handler := newHandler(t, variedTools(t), WithoutSessions())
	for size, want := range map[int]int{4<<20 - 200: http.StatusOK, 4 << 20: http.StatusRequestEntityTooLarge} {
		body := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"all_who"` + strings.Repeat(" ", size) + `}}`
		expect.Equal(t, rawRequest{body: body}.sendTo(handler).Code, want)
	}
}

func TestAClientThatTakesOnlyJSONIsAnswered(t *testing.T) {
	handler := newHandler(t, registry(t, named("who", whoAsks)))
	header := map[string]string{"Accept": jsonType}
	opened := rawRequest{header, initialize}.sendTo(handler)
	header[sessionHeader] = opened.Header().Get(sessionHeader)
	batch := rawRequest{header, "[" + callWho + "]"}.sendTo(handler)

	var one struct {
		Result struct{ ProtocolVersion string }
	}
	var many []struct{ ID int }
	expect.OK(t, json.Unmarshal(opened.Body.Bytes(), &one))
	expect.OK(t, json.Unmarshal(batch.Body.Bytes(), &many))
	expect.Equal(t, []any{opened.Header().Get("Content-Type"), one.Result.ProtocolVersion, many[0].ID}, []any{jsonType, sessionRevision, 1})
}

func deleteSession(handler http.Handler, id string) int {
	req := httptest.NewRequestWithContext(context.Background(), http.MethodDelete, "/mcp", nil)
	req.Header.Set(sessionHeader, id)
	recorder := httptest.NewRecorder()
	handler.ServeHTTP(recorder, req)
	return recorder.Code
}

func TestASessionLastsWhileItIsUsedAndNoLonger(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		handler := newHandler(t, registry(t, named("who", whoAsks)))
		callIn := func(session string) *httptest.ResponseRecorder {
			return rawRequest{map[string]string{sessionHeader: session}, callWho}.sendTo(handler)
		}
		busy, idle := openSession(handler, ""), openSession(handler, "")
		for range 3 {
			time.Sleep(sessionIdle / 2)
			expect.Equal(t, callIn(busy).Code, http.StatusOK)
			expect.Equal(t, wasDirect(callIn(busy)), true)
		}
		expect.Equal(t, callIn(idle).Code, http.StatusNotFound)
		expect.Equal(t, deleteSession(handler, busy), http.StatusNoContent)
		expect.Equal(t, callIn(busy).Code, http.StatusNotFound)
	})
}

func TestADirectCallInASessionIsCanceledByItsID(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		handler := newHandler(t, registry(t, named("who", func(ctx context.Context, _ json.RawMessage) (any, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		})))
		header := map[string]string{sessionHeader: openSession(handler, "")}
		defer deleteSession(handler, header[sessionHeader])
		synctest.Wait()
		answered := make(chan *httptest.ResponseRecorder)
		go func() { answered <- rawRequest{header, callWho}.sendTo(handler) }()
		synctest.Wait()

		expect.Contains(t, rawRequest{header, callWho}.sendTo(handler).Body.String(), "duplicate in-flight request ID 1")
		rawRequest{header, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`}.sendTo(handler)
		got := <-answered
		expect.Equal(t, wasDirect(got), true)
		expect.Contains(t, got.Body.String(), `"helve/code":"canceled"`)
	})
}

// addressed words each description for the caller.
type addressed struct{ *helve.Registry }

func (a addressed) Definitions(ctx context.Context) []helve.Definition {
	by, _ := helve.PrincipalFrom(ctx)
	defs := a.Registry.Definitions(ctx)
	for i := range defs {
		defs[i].Description += by.ID
	}
	return defs
}

func TestAListIsNeverAnotherCallersOrAnOldOne(t *testing.T) {
	reg := registry(t, named("who", whoAsks))
	handler := signedIn(newHandler(t, addressed{reg}, WithoutSessions()))
	list := func(user string) string {
		return rawRequest{map[string]string{"User": user}, `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`}.sendTo(handler).Body.String()
	}
	for _, user := range []string{"", "ann", "bob", ""} {
		expect.Contains(t, list(user), `"A tool for a test.`+user+`"`)
	}
	expect.OK(t, reg.Replace([]string{"who"}, ranked("who", 3)))
	expect.Contains(t, list(""), `"priority":3`)
}
