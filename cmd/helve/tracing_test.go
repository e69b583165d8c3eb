package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve/internal/testkit/expect"
)

const (
	caller      = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01"
	otherCaller = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"
)

const tracedAPI = `openapi: 3.0.0
paths:
  /notes:
    get: {operationId: read, parameters: [{name: q, in: query, schema: {type: string}}]}
    post: {operationId: write, parameters: [{name: q, in: query, schema: {type: string}}]}
    delete: {operationId: remove}`

const tracedConfig = `sources:
  - {name: api, openapi: api.yaml, base_url: %q, auth: {bearer: the-services-token}}
  - {name: wiki, mcp: {url: %q}, required: true}
tools:
  write: {risk: R3, undo: "DELETE /notes"}
  page: {risk: R1}`

// tracedSite is a configuration with an HTTP service and a plugin, which note each traceparent.
type tracedSite struct {
	*testing.T
	dir, url, token string
	// got has the last traceparent for each HTTP method, and for "plugin".
	got sync.Map
}

func newTracedSite(t *testing.T) *tracedSite {
	s := &tracedSite{T: t, dir: t.TempDir()}
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.got.Store(r.Method, r.Header.Get("Traceparent"))
		fmt.Fprint(w, "a-private-result")
	}))
	t.Cleanup(service.Close)

	server := mcp.NewServer(&mcp.Implementation{Name: "wiki"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "page"}, func(_ context.Context, r *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
		s.got.Store("plugin", r.Params.Meta["traceparent"])
		return new(mcp.CallToolResult), nil, nil
	})
	plugin := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	t.Cleanup(plugin.Close)

	save(t, s.dir+"/api.yaml", tracedAPI)
	save(t, s.dir+"/helve.yaml", fmt.Sprintf(tracedConfig, service.URL, plugin.URL))
	s.token = regexp.MustCompile(`hlv_\w+`).FindString(helveIn(t, s.dir, "token", "create", "--user", "ann", "--role", "admin"))
	return s
}

// whileServing starts a gateway, calls use, stops the gateway and returns its log.
func (s *tracedSite) whileServing(use func()) string {
	file := expect.Must(os.Create(s.dir + "/log"))
	defer file.Close()
	log := func() string { return string(expect.Must(os.ReadFile(file.Name()))) }
	cmd := exec.CommandContext(s.Context(), "helve", "serve", "--listen", "127.0.0.1:0")
	cmd.Dir = s.dir
	cmd.Stderr = file
	expect.OK(s, cmd.Start())
	eventually(s.T, `"serving"`, log)
	s.url = regexp.MustCompile(`"url":"(.*?)"`).FindStringSubmatch(log())[1]
	use()
	expect.OK(s, cmd.Process.Signal(syscall.SIGTERM))
	expect.OK(s, cmd.Wait())
	return log()
}

func (s *tracedSite) post(path, body, traceparent string) string {
	r := expect.Must(http.NewRequestWithContext(s.Context(), http.MethodPost, s.url+path, strings.NewReader(body)))
	r.Header = http.Header{"Authorization": {"Bearer " + s.token}, "Content-Type": {"application/json"}, "Traceparent": {traceparent}}
	response, err := http.DefaultClient.Do(r)
	expect.OK(s, err)
	defer response.Body.Close()
	return string(expect.Must(io.ReadAll(response.Body)))
}

// decide approves or undoes an operation, and waits until it has a state.
func (s *tracedSite) decide(id, verb, state string) {
	s.post("/v1/operations/"+id+"/"+verb, "", otherCaller)
	eventually(s.T, `"state":"`+state, func() string {
		return request(s.T, http.DefaultClient, http.MethodGet, s.url+"/v1/operations/"+id, s.token, "")
	})
}

func (s *tracedSite) sentTo(receiver string) string {
	value, _ := s.got.Load(receiver)
	return fmt.Sprint(value)
}

var operationID = regexp.MustCompile(`op_\w+`)

func TestATracePassesFromTheCallerToServicesAndPlugins(t *testing.T) {
	c := startCollector(t)
	s := newTracedSite(t)
	s.whileServing(func() {
		s.post("/v1/tools/read/call", `{"q":"a-private-argument"}`, caller)
		s.post("/v1/tools/write/call", `{"a-private-mistake":1}`, caller)
		// The _meta wins over the header.
		s.post("/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"page","_meta":{"traceparent":"`+otherCaller+`"}}}`, caller)
	})
	expect.Equal(t, c.only(t, "execute_tool read"), span{parent: caller, self: s.sentTo("GET")})
	expect.Equal(t, c.only(t, "execute_tool page"), span{parent: otherCaller, self: s.sentTo("plugin")})
	expect.Equal(t, c.only(t, "execute_tool write").parent, caller)
	expect.Contains(t, c.text(), `"service.name"`, `"helve"`)
	expect.Lacks(t, c.text(), "a-private", "the-services-token", s.token)
}

func TestATracePassesOverStdio(t *testing.T) {
	c := startCollector(t)
	s := newTracedSite(t)
	cmd := exec.CommandContext(t.Context(), "helve", "serve", "--stdio", "--user", "ann")
	cmd.Dir = s.dir
	session := expect.Must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil))
	expect.Must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: "read", Meta: mcp.Meta{"traceparent": caller}}))
	expect.OK(t, session.Close())
	expect.Equal(t, c.only(t, "execute_tool read"), span{parent: caller, self: s.sentTo("GET")})
}

func TestAnApprovedRunLinksToItsCallAfterARestart(t *testing.T) {
	c := startCollector(t)
	s := newTracedSite(t)
	var id string
	s.whileServing(func() {
		id = operationID.FindString(s.post("/v1/tools/write/call", `{"q":"a-private-argument"}`, caller))
	})
	s.whileServing(func() {
		s.decide(id, "approve", "succeeded")
		s.decide(id, "undo", "undone")
	})
	call := c.only(t, "execute_tool write")
	expect.Equal(t, call.parent, caller)
	expect.Equal(t, c.only(t, "run_stored_tool write"), span{self: s.sentTo("POST"), links: []string{call.self}})
	expect.Equal(t, c.only(t, "undo_tool write"), span{self: s.sentTo("DELETE"), links: []string{call.self}})
	expect.Lacks(t, c.text(), "a-private")
}

func TestAnEditedCallStaysInItsTrace(t *testing.T) {
	c := startCollector(t)
	s := newTracedSite(t)
	s.whileServing(func() {
		id := operationID.FindString(s.post("/v1/tools/write/call", "", caller))
		edited := s.post("/v1/operations/"+id+"/revise", `{"arguments":{"q":"other"}}`, otherCaller)
		s.decide(operationID.FindString(edited), "approve", "succeeded")
	})
	calls := c.spans("execute_tool write")
	expect.Equal(t, calls[1].parent, calls[0].self)
	expect.Equal(t, c.only(t, "run_stored_tool write").links, []string{calls[1].self})
}

func TestWithTracingOffTheCallersTraceparentPassesUnchanged(t *testing.T) {
	t.Setenv("OTEL_SDK_DISABLED", "TRUE")
	c := startCollector(t)
	s := newTracedSite(t)
	s.whileServing(func() {
		s.post("/v1/tools/read/call", "", "not a traceparent")
		s.post("/v1/tools/page/call", "", caller)
		s.decide(operationID.FindString(s.post("/v1/tools/write/call", "", caller)), "approve", "succeeded")
	})
	expect.Equal(t, []string{s.sentTo("GET"), s.sentTo("plugin"), s.sentTo("POST")}, []string{"", caller, caller})
	expect.Equal(t, c.text(), "[]")
}

func TestTracingIsOffWithoutAnEndpoint(t *testing.T) {
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", "")
	t.Setenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "")
	expect.Equal(t, wantsTraces(), false)
}

func TestAnEndpointThatIsNoURLIsRefused(t *testing.T) {
	t.Setenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "127.0.0.1:1")
	_, err := newExporter(t.Context())
	expect.Error(t, err, "must start with http://")
}

func TestTheStandardVariablesApply(t *testing.T) {
	for _, test := range []struct{ variables, exported, logged string }{
		{variables: "SERVICE_NAME=front-desk", exported: `"front-desk"`},
		{variables: "RESOURCE_ATTRIBUTES=region=north", exported: `"north"`},
		{variables: "EXPORTER_OTLP_ENDPOINT= EXPORTER_OTLP_TRACES_ENDPOINT=HTTP_URL/v1/traces", exported: "execute_tool read"},
		{variables: "EXPORTER_OTLP_PROTOCOL=grpc EXPORTER_OTLP_ENDPOINT=GRPC_URL", exported: "execute_tool read"},
		{variables: "TRACES_SAMPLER=always_off", exported: "[]"},
		{variables: "TRACES_EXPORTER=none", exported: "[]"},
		{variables: "EXPORTER_OTLP_PROTOCOL=pigeon", exported: "[]", logged: "traces are not exported"},
		{variables: "EXPORTER_OTLP_ENDPOINT=HTTP_URL/wrong", exported: "[]", logged: "400 Bad Request"},
	} {
		t.Run(test.variables, func(t *testing.T) {
			c := startCollector(t)
			for variable := range strings.FieldsSeq(strings.NewReplacer("HTTP_URL", c.httpURL, "GRPC_URL", c.grpcURL).Replace(test.variables)) {
				name, value, _ := strings.Cut(variable, "=")
				t.Setenv("OTEL_"+name, value)
			}
			s := newTracedSite(t)
			log := s.whileServing(func() { expect.Contains(t, s.post("/v1/tools/read/call", "", ""), "a-private-result") })
			expect.Contains(t, c.text(), test.exported)
			expect.Contains(t, log, test.logged)
		})
	}
}
