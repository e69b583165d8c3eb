package gateway_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/gateway"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestCallsAndListsUnderAPathPrefix(t *testing.T) {
	s := open(t, dbtest.SQLite(t), gateway.Config{URL: "/helve", Disclose: true})
	token := s.token("u1", gateway.RoleUser)
	for _, c := range [][3]string{
		{"POST /v1/tools/read/call", "\uFEFF" + `{"n":"9007199254740993"}`, `200 {"result":{"n":9007199254740993},"repairs":[{"path":"/n"`},
		{"POST /v1/tools/read/call", `{"n":"x"}`, `400 {"failure":{"code":"invalid_arguments"`},
		{"POST /v1/tools/reed/call", "", `404 {"failure":{"code":"unknown_tool"`},
		{"POST /v1/tools/read/call", strings.Repeat(" ", 4<<20+1), `413 {"failure":`},
		{"POST /v1/tools/write/call", "", s.url + "/operations/op_"},
		{"GET /v1/tools?select=risk%3C", "", "400 "},
		{"GET /v1/tools?select=risk%3E%3DR3&limit=1", "", `{"next":"1","tools":[{"name":"wipe"`},
		{"GET /v1/tools?select=risk%3E%3DR3&cursor=1", "", `{"tools":[{"name":"write"`},
		{"GET /v1/tools?q=wiping", "", `{"tools":[{"name":"wipe"`},
		{"GET /v1/operations?limit=0", "", "400 "},
		{"GET /v1/operations?state=waiting", "", "400 "},
		{"GET /v1/operations?state=denied,expired", "", `200 {"operations":[]}`},
		{"POST /mcp", listOverMCP, "search_tools"},
		{"GET /metrics", "", `helve_calls_total{outcome="ok",tool="read"} 1`},
		{"GET /metrics", "", `helve_operations{state="pending"} 1`},
	} {
		a := s.do(token, c[0], c[1])
		expect.Contains(t, fmt.Sprint(a.status, " ", a.text), c[2])
	}
}

func TestACallMadeOnOneReplicaIsApprovedOnAnotherAndRunsOnce(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, database string) {
		a, b := open(t, database, gateway.Config{}), open(t, database, gateway.Config{})
		agent, user := a.token("u1", gateway.RoleAgent), b.token("u1", gateway.RoleUser)
		call := func(s *site, body string) answer {
			return s.do(agent, "POST /v1/tools/write/call", body, "Idempotency-Key", "k1")
		}
		pending := call(a, `{"n":1}`)
		id := pending.at("operation", "id")
		expect.Equal(t, []any{pending.status, pending.at("operation", "state"), call(b, `{"n":1}`).at("operation", "id")}, []any{202, "pending", id})
		var racing sync.WaitGroup
		for range 8 {
			racing.Go(func() { b.do(user, "POST /v1/operations/"+id+"/approve", "") })
		}
		racing.Wait()
		expect.Equal(t, a.state(id), govern.Succeeded)
		expect.Equal(t, []any{call(a, `{"n":1}`).at("result", "n"), call(b, `{"n":2}`).status, a.writes.Load() + b.writes.Load()}, []any{"1", 400, int32(1)})
		expect.Must(b.governor.Verify(t.Context()))
	})
}

func TestToolsWithoutTheGateAreRefused(t *testing.T) {
	_, err := gateway.New(open(t, dbtest.SQLite(t), gateway.Config{}).governor, helve.NewRegistry(), gateway.Config{URL: "http://localhost"})
	expect.Error(t, err, "not governed")
}
