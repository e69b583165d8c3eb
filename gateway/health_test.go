package gateway_test

import (
	"fmt"
	"math"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/gateway"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestAGatewayIsReadyWhileItsDatabaseAnswers(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, database string) {
		s := open(t, database, gateway.Config{})
		db := dbtest.Connect(t, database)
		ready := func() string {
			a := s.do("", "GET /readyz", "")
			return fmt.Sprint(a.status, " ", a.text)
		}
		expect.Equal(t, ready(), "200 ok\n")
		expect.Must(db.ExecContext(t.Context(), "ALTER TABLE helve_meta RENAME TO away"))
		expect.Equal(t, ready(), "503 not ready\n")
		expect.Equal(t, s.do("", "GET /healthz", "").status, http.StatusOK)
		expect.Must(db.ExecContext(t.Context(), "ALTER TABLE away RENAME TO helve_meta"))
		expect.Equal(t, ready(), "200 ok\n")
	})
}

func TestAGatewayThatLacksTheRotatedKeyIsNotReady(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, database string) {
		s := open(t, database, gateway.Config{})
		oldKey := []byte(strings.Repeat("k", 32))
		newKey := []byte(strings.Repeat("n", 32))
		other := expect.Must(govern.Open(t.Context(), database, govern.WithKey(newKey), govern.WithPreviousKeys(oldKey)))
		defer other.Close()
		expect.Equal(t, s.do("", "GET /readyz", "").status, http.StatusOK)
		expect.OK(t, other.RotateKey(t.Context(), helve.Principal{ID: "operator"}))
		expect.Equal(t, s.do("", "GET /readyz", "").status, http.StatusServiceUnavailable)
	})
}

func TestAGatewayIsNotReadyOnceANewerVersionHasMigratedItsDatabase(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, database string) {
		s := open(t, database, gateway.Config{})
		db := dbtest.Connect(t, database)
		expect.Must(db.ExecContext(t.Context(), "UPDATE helve_meta SET value = '99' WHERE name = 'format'"))
		expect.Equal(t, s.do("", "GET /readyz", "").status, http.StatusServiceUnavailable)
	})
}

const (
	pendingAge = `helve_oldest_operation_age_seconds{state="pending"}`
	unknownAge = `helve_oldest_operation_age_seconds{state="unknown"}`
	chainLag   = "helve_audit_chain_lag_seconds"
)

// hours scrapes a metric in seconds, and returns it in whole hours.
func (s *site) hours(token, metric string) float64 {
	text := s.do(token, "GET /metrics", "").text
	found := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(metric) + ` (.*)$`).FindStringSubmatch(text)
	if found == nil {
		s.Fatalf("%s is missing from:\n%s", metric, text)
	}
	return math.Floor(expect.Must(strconv.ParseFloat(found[1], 64)) / 3600)
}

func hoursAgo(n time.Duration) int64 { return time.Now().Add(-n * time.Hour).UnixMicro() }

func TestMetricsGiveTheAgeOfTheOldestOperation(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, database string) {
		s := open(t, database, gateway.Config{})
		db := dbtest.Connect(t, database)
		agent, monitor := s.token("u1", gateway.RoleAgent), s.token("m", gateway.RoleMonitor)
		expect.Contains(t, s.do(monitor, "GET /metrics", "").text, pendingAge+" 0\n", unknownAge+" 0\n")

		for i, op := range []struct {
			state string
			hours time.Duration
		}{{"pending", 1}, {"pending", 3}, {"unknown", 7}, {"unknown", 5}, {"denied", 9}} {
			id := s.do(agent, "POST /v1/tools/write/call", fmt.Sprintf(`{"n":%d}`, i)).at("operation", "id")
			expect.Must(db.ExecContext(t.Context(), "UPDATE helve_ops SET state = $1, updated_at = $2 WHERE id = $3", op.state, hoursAgo(op.hours), id))
		}
		expect.Equal(t, s.hours(monitor, pendingAge), 3)
		expect.Equal(t, s.hours(monitor, unknownAge), 7)
	})
}

func TestMetricsGiveTheLagOfAChainThatIsStuck(t *testing.T) {
	database := dbtest.Postgres(t)
	s := open(t, database, gateway.Config{})
	db := dbtest.Connect(t, database)
	admin := s.token("u1", gateway.RoleAdmin)
	s.do(admin, "GET /v1/audit", "") // reading the log chains it
	expect.Contains(t, s.do(admin, "GET /metrics", "").text, chainLag+" 0\n")

	expect.Must(db.ExecContext(t.Context(), "ALTER TABLE helve_audit RENAME TO away"))
	s.do(admin, "POST /v1/tools/read/call", "")
	expect.Must(db.ExecContext(t.Context(), "UPDATE helve_journal SET at = $1", hoursAgo(2)))
	s.do(admin, "POST /v1/tools/read/call", "")
	expect.Equal(t, s.hours(admin, chainLag), 2)
}

func TestAMetricThatCannotBeReadIsNotZero(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, database string) {
		s := open(t, database, gateway.Config{})
		db := dbtest.Connect(t, database)
		monitor := s.token("m", gateway.RoleMonitor)
		for _, table := range []string{"helve_ops", "helve_journal"} {
			expect.Must(db.ExecContext(t.Context(), "ALTER TABLE "+table+" RENAME TO "+table+"_away"))
		}
		text := s.do(monitor, "GET /metrics", "").text
		expect.Contains(t, text, pendingAge+" NaN", unknownAge+" NaN", chainLag+" NaN", `helve_operations{state="pending"} NaN`)
	})
}
