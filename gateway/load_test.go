package gateway_test

import (
	"flag"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/helve/helve/gateway"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

var loadFor = flag.Duration("load", time.Second, "how long the load test lasts")

func TestUnderLoadNoRequestOrRecordIsLost(t *testing.T) {
	s := open(t, dbtest.SQLite(t), gateway.Config{})
	token := s.token("u1", gateway.RoleAgent)
	before := expect.Must(s.governor.Head(t.Context()))
	var answered atomic.Int64
	var connections sync.WaitGroup
	end := time.Now().Add(*loadFor)
	for range 64 {
		connections.Go(func() {
			for i := 0; time.Now().Before(end); i++ {
				if a := s.do(token, "POST /v1/tools/read/call", fmt.Sprintf(`{"n":%d}`, i)); a.text != fmt.Sprintf(`{"result":{"n":%d}}`+"\n", i) {
					t.Errorf("%d %s", a.status, a.text)
					return
				}
				answered.Add(1)
			}
		})
	}
	var heaps []string
	for range 6 {
		time.Sleep(*loadFor / 7)
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		heaps = append(heaps, fmt.Sprintf("%.1f", float64(m.HeapAlloc)/(1<<20)))
	}
	connections.Wait()
	expect.Equal(t, expect.Must(s.governor.Verify(t.Context(), before)).Seq-before.Seq, answered.Load())
	t.Logf("%d calls, %.0f a second; live heap in MiB: %s", answered.Load(), float64(answered.Load())/loadFor.Seconds(), heaps)
}

// BenchmarkPages shows the console's pages with a million records and 100 pending operations.
func BenchmarkPages(b *testing.B) {
	database := dbtest.SQLite(b)
	s := open(b, database, gateway.Config{})
	agent, admin := s.token("u1", gateway.RoleAgent), s.token("u2", gateway.RoleAdmin)
	for i := range 100 {
		s.do(agent, "POST /v1/tools/write/call", fmt.Sprintf(`{"n":%d}`, i))
	}
	// Pages verify nothing, so the rows need no true MACs.
	expect.Must(dbtest.Connect(b, database).ExecContext(b.Context(), `WITH RECURSIVE n (i) AS (SELECT 1000 UNION ALL SELECT i + 1 FROM n WHERE i < 1001000)
		INSERT INTO helve_audit SELECT i, i, 'call', 'ok', 'u' || (i % 50), 'u' || (i % 50), 't' || (i % 97), 'R1', '', '', '', '{"n":1}', '', 0, 1, hex(randomblob(32)), 1, '' FROM n`))
	for _, path := range []string{"/", "/audit", "/audit?tool=write", "/audit?user=u7&tool=t3", "/audit?outcome=denied", "/audit?actor=nobody"} {
		b.Run(path, func(b *testing.B) {
			for b.Loop() {
				expect.Equal(b, s.do(admin, "GET "+path, "").status, 200)
			}
		})
	}
}

// BenchmarkTeamInbox shows the inbox of a group's approver, whose 50 pending operations are
// the oldest of a million. A tenth of the others are pending for other groups, and a tenth
// are this group's and have ended.
func BenchmarkTeamInbox(b *testing.B) {
	for name, database := range map[string]func(testing.TB) string{"sqlite": dbtest.SQLite, "postgres": dbtest.Postgres} {
		b.Run(name, func(b *testing.B) {
			database := database(b)
			s := open(b, database, gateway.Config{}, govern.WithRules(govern.Rule{When: "true", Approvers: "team0"}))
			agent := s.token("u1", gateway.RoleAgent)
			oldest := s.ask(agent, "write", 0)
			for n := range 49 {
				s.ask(agent, "write", n+1)
			}
			// The inbox opens none of these rows, so they need no true seals.
			db := dbtest.Connect(b, database)
			expect.Must(db.ExecContext(b.Context(), `WITH RECURSIVE n (i) AS (SELECT 1000 UNION ALL SELECT i + 1 FROM n WHERE i < 1001000)
				INSERT INTO helve_ops SELECT i, 'op_' || i, 1, CASE WHEN i % 10 = 1 THEN 'pending' ELSE 'succeeded' END, 'u' || (i % 200), '', 't' || (i % 97), '', '',
					CASE WHEN i % 10 = 0 THEN 'team0' ELSE 'team' || (1 + i % 19) END, '', '', 0, 500, i, 0, 0, '', 1, (SELECT sealed FROM helve_ops WHERE seq = 1) FROM n`))
			if name == "postgres" {
				expect.Must(db.ExecContext(b.Context(), "ANALYZE helve_ops"))
			}
			lead := s.secretOf(access.Token{User: "lee", Role: access.User, Groups: []string{"team0"}})
			for b.Loop() {
				expect.Contains(b, s.do(lead, "GET /", "").text, oldest)
			}
		})
	}
}

// BenchmarkFullInbox shows an approver's inbox while 500 operations of ten people wait.
func BenchmarkFullInbox(b *testing.B) {
	for name, database := range map[string]func(testing.TB) string{"sqlite": dbtest.SQLite, "postgres": dbtest.Postgres} {
		b.Run(name, func(b *testing.B) {
			s := open(b, database(b), gateway.Config{})
			for user := range 10 {
				agent := s.token(fmt.Sprint("u", user), gateway.RoleAgent)
				for n := range 50 {
					s.ask(agent, "write", n)
				}
			}
			approver := s.token("lee", gateway.RoleApprover)
			for b.Loop() {
				expect.Contains(b, s.do(approver, "GET /", "").text, "500 waiting")
			}
		})
	}
}
