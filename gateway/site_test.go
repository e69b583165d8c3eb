package gateway_test

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/gateway"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/expect"
)

// site is a running gateway with the tools read (R1), write (R3) and wipe (R4).
type site struct {
	testing.TB
	*gateway.Gateway
	governor *govern.Governor
	url      string
	writes   atomic.Int32
}

func open(tb testing.TB, database string, config gateway.Config, options ...govern.Option) *site {
	listener := expect.Must(net.Listen("tcp", "127.0.0.1:0"))
	s := &site{TB: tb, url: "http://" + listener.Addr().String() + config.URL}
	options = append(options, gateway.Links(s.url), govern.WithKey([]byte(strings.Repeat("k", 32))))
	s.governor = expect.Must(govern.Open(tb.Context(), database, options...))
	reg := helve.NewRegistry(helve.WithGate(s.governor))
	for name, risk := range map[string]helve.Risk{"read": helve.R1, "write": helve.R3, "wipe": helve.R4} {
		def := helve.Definition{Name: name, Description: "Does a " + name + ".", Risk: risk, InputSchema: []byte(`{"type":"object","properties":{"n":{"type":"integer"}}}`)}
		expect.OK(tb, reg.Add(expect.Must(helve.New(def, func(_ context.Context, args json.RawMessage) (any, error) {
			if !risk.IsRead() {
				s.writes.Add(1)
			}
			return args, nil
		}, helve.WithUndo(func(context.Context, any, json.RawMessage) error { return nil })))))
	}
	config.URL, config.Logger = s.url, cmp.Or(config.Logger, slog.New(slog.NewJSONHandler(io.Discard, nil)))
	s.Gateway = expect.Must(gateway.New(s.governor, reg, config))
	ctx, stop := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- s.Serve(ctx, listener) }()
	tb.Cleanup(func() {
		client.CloseIdleConnections()
		stop()
		expect.OK(tb, <-done)
		expect.OK(tb, s.governor.Close())
	})
	return s
}

var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}

func (s *site) token(user string, role gateway.Role) string {
	return expect.Must(s.CreateToken(s.Context(), gateway.Token{User: user, Role: role}))
}

type answer struct {
	status int
	header http.Header
	text   string
}

// do makes a request such as "GET /v1/tools", with headers given as names and values.
func (s *site) do(token, route, body string, headers ...string) answer {
	method, path, _ := strings.Cut(route, " ")
	req := expect.Must(http.NewRequestWithContext(s.Context(), method, s.url+path, strings.NewReader(body)))
	req.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	for pair := range slices.Chunk(headers, 2) {
		req.Header.Set(pair[0], pair[1])
	}
	response, err := client.Do(req)
	if err != nil {
		return answer{text: err.Error()}
	}
	defer response.Body.Close()
	return answer{response.StatusCode, response.Header, string(expect.Must(io.ReadAll(response.Body)))}
}

func (a answer) at(path ...string) string {
	if v := jsontree.MustParse(a.text).At(path...); v != nil {
		return v.Text
	}
	return ""
}

func (s *site) state(id string) govern.State {
	return expect.Must(s.governor.Wait(s.Context(), id)).State
}
