package gateway_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/helve/helve/gateway"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestTheAPIFiltersAndExportsByActorAndTime(t *testing.T) {
	s := open(t, dbtest.SQLite(t), gateway.Config{})
	admin := s.token("root", gateway.RoleAdmin)
	id := s.ask(s.token("ann", gateway.RoleAgent), "write", 1)
	s.do(s.token("lee", gateway.RoleApprover), "POST /v1/operations/"+id+"/deny", "")

	expect.Equal(t, s.do(admin, "GET /v1/audit?actor=lee&since=2020-01-01", "").at("records", "0", "outcome"), "denied")
	expect.Lacks(t, s.do(admin, "GET /v1/audit?actor=lee&until=2020-01-01", "").text, "denied")
	rows := strings.Split(strings.TrimSpace(s.do(admin, "GET /v1/audit/export?actor=lee&format=csv", "").text), "\n")
	expect.Equal(t, len(rows), 2)
	expect.Contains(t, rows[1], ",decision,denied,lee via tok_")
	for _, query := range []string{"?since=soon", "/export?until=1.1.2020", "/export?format=xls", "?since=2021-01-01&until=2020-01-01"} {
		expect.Equal(t, s.do(admin, "GET /v1/audit"+query, "").status, http.StatusBadRequest)
	}
}
