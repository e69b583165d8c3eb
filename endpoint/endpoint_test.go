package endpoint_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
)

var params = []endpoint.Param{
	{Name: "q", In: endpoint.InQuery, Schema: []byte(`{}`)}, {Name: "limit", In: endpoint.InQuery},
	{Name: "X-Tenant", In: endpoint.InHeader}, {Name: "key", In: endpoint.InQuery},
}

// tools returns "read" and "write", which both go to /items/{id}.
func tools(t *testing.T, s endpoint.Service) *helve.Registry {
	return helvetest.Registry(t, expect.Must(s.Tools(
		endpoint.Operation{Definition: helve.Definition{Name: "read"}, Method: "GET", Path: "/items/{id}", Params: params},
		endpoint.Operation{Definition: helve.Definition{Name: "write"}, Method: "DELETE", Path: "/items/{id}"}))...)
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func say(w http.ResponseWriter, texts ...any) { _, _ = io.WriteString(w, fmt.Sprint(texts...)) } //nolint:gosec // a test's echo

func ExampleService_Tools() {
	router := http.NewServeMux()
	router.HandleFunc("GET /rooms/{id}", func(w http.ResponseWriter, r *http.Request) {
		by, _ := helve.PrincipalFrom(r.Context())
		say(w, "Room ", r.PathValue("id"), " is free for ", by.ID)
	})
	tools, _ := endpoint.Service{Handler: router}.Tools(endpoint.Operation{Definition: helve.Definition{Name: "get_room"}, Method: "GET", Path: "/rooms/{id}"})
	reg := helve.NewRegistry()
	_ = reg.Add(tools...)
	ctx := helve.WithPrincipal(context.Background(), helve.Principal{ID: "u17"})
	fmt.Println(reg.Call(ctx, helve.Call{Name: "get_room", Arguments: []byte(`{"id":7}`)}).Text())
	// Output: Room 7 is free for u17
}

func TestAValueArrivesAsItselfOrNotAtAll(t *testing.T) {
	router := http.NewServeMux()
	router.HandleFunc("/items/{id}", func(w http.ResponseWriter, r *http.Request) {
		say(w, "got ", expect.Text([]string{r.PathValue("id"), r.URL.Query().Get("q"), strings.Trim(r.Header.Get("X-Tenant"), " ")}), len(r.URL.Query()))
	})
	awkward := rapid.StringOfN(rapid.RuneFrom([]rune("a./\\?#%2Fe&=;@: \r\né")), 0, 5, -1)
	for _, reg := range []*helve.Registry{tools(t, endpoint.Service{BaseURL: serve(t, router.ServeHTTP)}), tools(t, endpoint.Service{Handler: router})} {
		rapid.Check(t, func(t *rapid.T) {
			id, q, tenant := awkward.Draw(t, "id"), awkward.Draw(t, "q"), awkward.Draw(t, "tenant")
			result := reg.Call(t.Context(), helve.Call{Name: "read", Arguments: []byte(expect.Text(map[string]string{"id": id, "q": q, "X-Tenant": tenant}))})
			if result.Failure == nil {
				expect.Equal(t, result.Text(), "got "+expect.Text([]string{id, q, strings.Trim(tenant, " ")})+"1")
			} else if id != "/" { // which ServeMux takes for the end of the path
				expect.Equal(t, result.Failure.Code, helve.CodeInvalidArguments)
			}
		})
		for _, args := range []string{`{"id":""}`, `{"id":".."}`, `{"id":"../a"}`, `{"id":1,"X-Tenant":"a\r\nB: c"}`, `{"id":1,"q":{"LIMIT":9}}`} {
			helvetest.Fail(t, reg, "read", args, helve.CodeInvalidArguments)
		}
	}
}

func TestCredentialsGoOutAndNeverComeBack(t *testing.T) {
	var got string
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a redirect to another host was followed") })
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		got = r.Header.Get("Authorization") + r.URL.RawQuery + r.Header.Get("Cookie")
		switch r.URL.Path {
		case "/token":
			w.Header().Set("Content-Type", "application/json")
			say(w, `{"access_token":"s3cret"}`)
		case "/items/away":
			http.Redirect(w, r, elsewhere+"?"+r.URL.RawQuery, http.StatusTemporaryRedirect) //nolint:gosec // the case under test
		default:
			_, password, _ := r.BasicAuth()
			http.Error(w, "bad: "+got+password, http.StatusForbidden)
		}
	})
	for want, credential := range map[string]endpoint.Credential{
		"Bearer s3cret": endpoint.OAuth2(url+"/token", "id", "pw"), "Bearer s3cret2": endpoint.Bearer("s3cret2"), "Basic dTpzM2NyZXQ=": endpoint.Basic("u", "s3cret"),
		"key=s3cret%2B": endpoint.APIKey(endpoint.InQuery, "key", "s3cret+"), "sid=s3cret": endpoint.APIKey(endpoint.InCookie, "sid", "s3cret"),
	} {
		reg := tools(t, endpoint.Service{BaseURL: url, Credentials: []endpoint.Credential{credential}})
		text := helvetest.Fail(t, reg, "read", `{"id":1}`, helve.CodeToolError)
		expect.Equal(t, got, want)
		text += helvetest.Fail(t, reg, "read", `{"id":"away"}`, helve.CodeToolError)
		expect.Contains(t, text, "HTTP 403 Forbidden: bad: ", "[secret]", "not followed")
		expect.Lacks(t, text, "s3cret", "dTpz")
		expect.Equal(t, strings.Contains(expect.Text(reg.Definitions(t.Context())), `"key"`), credential.In != endpoint.InQuery)
	}
}

func TestResponses(t *testing.T) {
	for _, c := range []struct {
		tool, contentType, body string
		status                  int
		want                    string
	}{
		{"write", "application/json", "", 204, "Success"},
		{"read", "text/plain", "{ \"n\": 9007199254740993 }", 200, `{"n":9007199254740993}`},
		{"read", "application/json", "{oops", 200, "{oops"},
		{"read", "text/plain; charset=iso-8859-1", "caf\xe9", 200, "café"},
		{"read", "image/png", "png", 200, "[image: image/png, 3 bytes]"},
		{"read", "text/plain", strings.Repeat("x", 99), 200, "[Truncated: the response is over 50 bytes"},
		{"write", "text/html", "<p>No</p>", 422, "Error (tool_error): HTTP 422 Unprocessable Entity: <p>No</p>"},
		{"write", "", "", 504, "Error (outcome_unknown): HTTP 504"},
	} {
		handler := func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c.contentType)
			w.WriteHeader(c.status)
			say(w, c.body)
		}
		for _, s := range []endpoint.Service{{BaseURL: serve(t, handler)}, {Handler: http.HandlerFunc(handler)}} {
			s.MaxResponseBytes = 50
			expect.Contains(t, tools(t, s).Call(t.Context(), helve.Call{Name: c.tool, Arguments: []byte(`{"id":1}`)}).Text(), c.want)
		}
	}
}

func TestReadsAreRetriedAndWritesAreNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var times []float64
		start := time.Now()
		reg := tools(t, endpoint.Service{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			times = append(times, time.Since(start).Seconds())
			if r.URL.Path == "/items/hang" {
				<-r.Context().Done()
				time.Sleep(time.Second)
			}
			w.Header().Set("Retry-After", strings.TrimPrefix(r.URL.Path, "/items/"))
			w.WriteHeader(http.StatusTooManyRequests)
		})})
		helvetest.Fail(t, reg, "write", `{"id":2}`, helve.CodeToolError)
		expect.Contains(t, helvetest.Fail(t, reg, "read", `{"id":3600}`, helve.CodeToolError), "Retry-After: 3600")
		helvetest.Fail(t, reg, "read", `{"id":2}`, helve.CodeToolError)
		expect.Equal(t, times, []float64{0, 0, 0, 2, 4, 6})
		helvetest.Fail(t, reg, "write", `{"id":"hang"}`, helve.CodeOutcomeUnknown)
		time.Sleep(time.Minute)
	})
}

func TestAWriteThatLosesItsConnectionIsSentOnce(t *testing.T) {
	for _, transport := range []http.RoundTripper{nil, new(http.Transport)} {
		var writes atomic.Int32
		reg := tools(t, endpoint.Service{Transport: transport, BaseURL: serve(t, func(_ http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Idempotency-Key") == "k" {
				writes.Add(1)
				panic(http.ErrAbortHandler)
			}
		})})
		helvetest.Call[string](t, reg, "read", `{"id":1}`)
		result := reg.Call(t.Context(), helve.Call{Name: "write", Arguments: []byte(`{"id":1}`), IdempotencyKey: "k"})
		expect.Equal(t, fmt.Sprint(result.Failure.Code, " ", writes.Load()), "outcome_unknown 1")
	}
}

// keeper is a gate that runs each call as a stored one, and keeps what came of it.
type keeper struct {
	*helve.Runner
	stored  helve.StoredCall
	outcome helve.Outcome
}

func (k *keeper) Install(r *helve.Runner) helve.Installation {
	k.Runner = r
	return helve.Installation{}
}

func (k *keeper) Pass(ctx context.Context, req *helve.Request, _ helve.Next) helve.Result {
	k.stored = helve.StoredCall{Call: helve.Call{Name: req.Call().Name, Arguments: req.Arguments()}, Fingerprint: req.Fingerprint()}
	k.outcome = k.Run(ctx, k.stored)
	return k.outcome.Result
}

func TestAnUndoReadsTheResultAndTheArguments(t *testing.T) {
	var undone string
	gate := new(keeper)
	reg, service := helve.NewRegistry(helve.WithGate(gate)), endpoint.Service{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		say(w, r.URL.Query().Get("q"))
		if r.Method == http.MethodDelete {
			undone = r.RequestURI + r.Header.Get("X-Tenant")
		}
	})}
	op := endpoint.Operation{Definition: helve.Definition{Name: "make"}, Method: "POST", BasePath: "/v1", Path: "/a/{id}", Params: params, Undo: "DELETE /a/{args.id}/b/{id}"}
	expect.OK(t, reg.Add(expect.Must(service.Tools(op))...))
	for result, want := range map[string]string{`{"id":9007199254740993}`: "9007199254740993", `{"id":"x y"}`: "x%20y", `{"id":".."}`: "", `{"ID":1}`: "", `done`: ""} {
		helvetest.Call[string](t, reg, "make", expect.Text(map[string]string{"id": "7", "q": result, "X-Tenant": "!"}))
		if want == "" {
			expect.Contains(t, gate.outcome.NoUndo, `"id"`, "its result")
			continue
		}
		expect.OK(t, gate.Undo(t.Context(), gate.stored, gate.outcome.Receipt))
		expect.Equal(t, undone, "/v1/a/7/b/"+want+"!")
	}
	op.Undo = "DELETE /a/{args.limt}"
	_, err := service.Tools(op)
	expect.Error(t, err, "POST /a/{id}", `did you mean "limit"`)
}

func TestARefusalPointsAtItsLikelyCause(t *testing.T) {
	for status, want := range map[int]string{
		http.StatusNotFound: "HTTP 404 Not Found for GET /items/{id}", http.StatusUnauthorized: "no credentials are configured",
	} {
		refuse := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
		expect.Contains(t, helvetest.Fail(t, tools(t, endpoint.Service{Handler: refuse}), "read", `{"id":1}`, helve.CodeToolError), want)
	}
}
