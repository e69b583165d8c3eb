package gateway_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/gateway"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

// issue returns a token's id and secret.
func (s *site) issue(t access.Token) (id, secret string) {
	id, secret, err := access.Tokens{Governor: s.governor}.Create(s.Context(), t, helve.Principal{})
	expect.OK(s, err)
	return id, secret
}

func (s *site) secretOf(t access.Token) string {
	_, secret := s.issue(t)
	return secret
}

// secretIn returns the token of someone whose attribute "org" names a tenant.
func (s *site) secretIn(tenant, user string, role access.Role) string {
	return s.secretOf(access.Token{User: user, Role: role, Attributes: map[string]string{"org": tenant}})
}

// ask makes a call that is stored, and returns its operation's id.
func (s *site) ask(token, tool string, n int) string {
	return s.do(token, "POST /v1/tools/"+tool+"/call", fmt.Sprintf(`{"n":%d}`, n)).at("operation", "id")
}

func TestEachPersonsInboxHasWhatTheyCanDecide(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, database string) {
		s := open(t, database, gateway.Config{})
		expect.OK(t, s.governor.SetRules(
			govern.Rule{When: `tool.name == "write"`, Approvers: "payments", NotSelf: true},
			govern.Rule{When: `tool.name == "write" && principal.id != "u1"`, Hide: true},
		))
		lead := s.secretOf(access.Token{User: "lee", Role: access.User, Groups: []string{"payments"}})
		leadsAgent := s.secretOf(access.Token{User: "lee", Role: access.Agent, Groups: []string{"payments"}})
		otherLead := s.secretOf(access.Token{User: "lou", Role: access.User, Groups: []string{"support", "admin"}})
		requester := s.secretOf(access.Token{User: "u1", Role: access.User, Groups: []string{"payments"}})
		approver := s.token("u3", gateway.RoleApprover)
		theirs, anyones := s.ask(requester, "write", 1), s.ask(requester, "wipe", 1)

		inbox := s.do(lead, "GET /", "").text
		expect.Contains(t, inbox, theirs, "Needs one approval from payments, and not u1", "Approve and run", "Does a write.")
		expect.Lacks(t, inbox, anyones)
		expect.Contains(t, s.do(requester, "GET /", "").text, theirs, "Not yours to approve")
		for _, route := range []string{"GET /", "GET /v1/operations?decidable=true"} {
			expect.Contains(t, s.do(approver, route, "").text, anyones)
			expect.Lacks(t, s.do(approver, route, "").text, theirs)
		}
		for _, token := range []string{otherLead, leadsAgent} {
			expect.Lacks(t, s.do(token, "GET /", "").text+s.do(token, "GET /v1/operations", "").text, theirs)
			expect.Equal(t, s.do(token, "GET /v1/operations/"+theirs, "").status, 404)
		}
		expect.Lacks(t, s.do(lead, "GET /v1/tools", "").text+s.do(lead, "GET /v1/tools?q=write", "").text+s.do(leadsAgent, "POST /mcp", listOverMCP).text, `"write"`)

		var statuses []int
		for _, token := range []string{otherLead, leadsAgent, requester, approver, s.token("u4", gateway.RoleAdmin), lead} {
			statuses = append(statuses, s.do(token, "POST /v1/operations/"+theirs+"/approve", "").status)
		}
		expect.Equal(t, statuses, []int{403, 403, 403, 403, 403, 200})
		expect.Equal(t, s.state(theirs), govern.Succeeded)
	})
}

func TestASelectorLimitsOutcomesAndIsAppliedBeforePaging(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, database string) {
		s := open(t, database, gateway.Config{})
		agent := s.token("u1", gateway.RoleAgent)
		oldest := s.ask(agent, "wipe", 0)
		var newest string
		for n := range 60 {
			newest = s.ask(agent, "write", n)
		}
		approver := s.secretOf(access.Token{User: "u3", Role: access.Approver, Selector: "name=wipe"})
		expect.Contains(t, s.do(approver, "GET /", "").text, oldest)
		page := s.do(approver, "GET /v1/operations?limit=1", "")
		expect.Equal(t, []string{page.at("operations", "0", "id"), page.at("next")}, []string{oldest, ""})

		limited := s.secretOf(access.Token{User: "u1", Role: access.Agent, Selector: "name=wipe"})
		outcome := func(id string) string {
			call := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get_operation_outcome","arguments":{"id":"` + id + `"}}}`
			return s.do(limited, "POST /mcp", call).text
		}
		expect.Contains(t, outcome(oldest), "has not run yet")
		expect.Contains(t, outcome(newest), "no such operation")
	})
}

func TestGrantsAreGivenListedAndRevoked(t *testing.T) {
	s := open(t, dbtest.SQLite(t), gateway.Config{})
	agent, approver := s.token("u1", gateway.RoleAgent), s.token("u3", gateway.RoleApprover)
	id := s.ask(agent, "write", 1)
	for _, terms := range []string{`{}`, `{"for":"soon"}`, `{"for":"-1h"}`, `{"for":"9999h"}`, `{"uses":0}`, `{"for":"1h","tool":"wipe"}`} {
		expect.Equal(t, s.do(approver, "POST /v1/operations/"+id+"/approve", `{"grant":`+terms+`}`).status, 400)
	}
	const body = `{"grant":{"for":"1h","uses":20}}`
	expect.Equal(t, s.do(approver, "POST /v1/operations/"+s.ask(agent, "wipe", 1)+"/approve", body).status, 409)
	grant := s.do(approver, "POST /v1/operations/"+id+"/approve", body).at("granted")

	covered := s.do(agent, "POST /v1/tools/write/call", `{"n":2}`)
	expect.Equal(t, []any{covered.status, covered.at("operation", "approvals", "0", "grant")}, []any{200, grant})
	expect.Equal(t, s.do(approver, "GET /v1/grants", "").at("grants", "0", "used"), "1")
	expect.Contains(t, s.do(approver, "GET /grants", "").text, grant, "1 of 20")

	elsewhere := s.secretOf(access.Token{User: "u4", Role: access.Admin, Selector: "name=wipe"})
	expect.Lacks(t, s.do(elsewhere, "GET /v1/grants", "").text, grant)
	expect.Equal(t, s.do(elsewhere, "POST /v1/grants/"+grant+"/revoke", "").status, 403)
	expect.Equal(t, s.do(approver, "POST /grants/"+grant+"/revoke", "").status, 303)
	expect.Contains(t, s.do(approver, "GET /grants", "").text, "No grant is in force")

	id = s.ask(agent, "write", 3)
	expect.Equal(t, s.state(id), govern.Pending)
	s.do(approver, "POST /operations/"+id+"/approve", "for=15m&uses=3", "Content-Type", "application/x-www-form-urlencoded")
	expect.Equal(t, s.do(approver, "GET /v1/grants", "").at("grants", "0", "uses"), "3")
}

// revokeOnly marks a token as revoked and withdraws nothing, as a revocation does to an
// approval or grant that is committed at the same moment.
func (s *site) revokeOnly(id string) {
	l := ledger.Of(s.governor)
	expect.OK(s, l.Write(s.Context(), func(t *ledger.Txn) error {
		token := expect.Must(l.Token(t.Context, id))
		token.RevokedAt = time.Now()
		t.SaveCredential(*token)
		return nil
	}))
}

func TestARevokedTokensSignatureAndGrantDoNotCount(t *testing.T) {
	for name, revoke := range map[string]func(*site, string){
		"revoked": func(s *site, id string) {
			expect.OK(s, access.Tokens{Governor: s.governor}.Revoke(s.Context(), id, helve.Principal{ID: "u9"}))
		},
		"revoked at the same moment": (*site).revokeOnly,
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, dbtest.SQLite(t), gateway.Config{})
			agent := s.token("u1", gateway.RoleAgent)
			tokenID, first := s.issue(access.Token{User: "u2", Role: access.Approver})
			id := s.ask(agent, "wipe", 1)
			s.do(first, "POST /v1/operations/"+id+"/approve", "")
			granted := s.do(first, "POST /v1/operations/"+s.ask(agent, "write", 1)+"/approve", `{"grant":{"for":"1h"}}`)
			expect.Equal(t, s.state(granted.at("id")), govern.Succeeded)

			revoke(s, tokenID)
			s.do(s.token("u3", gateway.RoleApprover), "POST /v1/operations/"+id+"/approve", "")
			op := expect.Must(s.governor.Wait(t.Context(), id))
			expect.Equal(t, []any{op.State, len(op.Approvals), op.Approvals[0].By}, []any{govern.Pending, 1, "u3"})
			later := s.ask(agent, "write", 2)
			expect.Equal(t, len(expect.Must(s.governor.Records(t.Context(), govern.RecordFilter{Operation: later}))), 1)
			expect.Equal(t, s.writes.Load(), 1)
		})
	}
}

func TestEndingSomeonesSessionsWithdrawsTheirApprovalsAndGrants(t *testing.T) {
	s := open(t, dbtest.SQLite(t), gateway.Config{}, govern.WithTenant("org"))
	// approveAsLee leaves one half approved operation and one grant in a tenant.
	approveAsLee := func(tenant string) (halfApproved, grant string) {
		agent, lee := s.secretIn(tenant, "u1", access.Agent), s.secretIn(tenant, "lee", access.Approver)
		halfApproved = s.ask(agent, "wipe", 1)
		s.do(lee, "POST /v1/operations/"+halfApproved+"/approve", "")
		granted := s.do(lee, "POST /v1/operations/"+s.ask(agent, "write", 1)+"/approve", `{"grant":{"for":"1h"}}`)
		expect.Equal(t, s.state(granted.at("id")), govern.Succeeded)
		return halfApproved, granted.at("granted")
	}
	inNorth, northGrant := approveAsLee("north")
	inSouth, southGrant := approveAsLee("south")
	northAdmin, southAdmin := s.secretIn("north", "boss", access.Admin), s.secretIn("south", "boss", access.Admin)

	expect.Equal(t, s.do(northAdmin, "DELETE /v1/sessions?user=lou", "").status, 200)
	expect.Contains(t, s.do(northAdmin, "GET /v1/grants", "").text, northGrant)
	expect.Equal(t, s.do(northAdmin, "GET /v1/operations/"+inNorth, "").at("approvals", "0", "by"), "lee")

	expect.Equal(t, s.do(northAdmin, "DELETE /v1/sessions?user=lee", "").status, 200)
	s.do(northAdmin, "POST /v1/operations/"+inNorth+"/approve", "")
	expect.Equal(t, s.state(inNorth), govern.Pending)
	expect.Lacks(t, s.do(northAdmin, "GET /v1/grants", "").text, northGrant)
	expect.Equal(t, s.state(s.ask(s.secretIn("north", "u1", access.Agent), "write", 2)), govern.Pending)

	// The Lee of the other tenant is someone else.
	s.do(southAdmin, "POST /v1/operations/"+inSouth+"/approve", "")
	expect.Equal(t, s.state(inSouth), govern.Succeeded)
	expect.Contains(t, s.do(southAdmin, "GET /v1/grants", "").text, southGrant)
}

func TestATenantsAdminSeesNothingOfOtherTenants(t *testing.T) {
	s := open(t, dbtest.SQLite(t), gateway.Config{}, govern.WithTenant("org"))
	in := s.secretIn
	id := s.ask(in("north", "u1", access.Agent), "write", 1)
	expect.Contains(t, s.do(in("north", "boss", access.Admin), "GET /", "").text, id)
	for _, outsider := range []string{in("south", "boss", access.Admin), in("south", "u1", access.User), in("south", "u1", access.Agent)} {
		for _, route := range []string{"GET /", "GET /operations", "GET /v1/operations", "GET /v1/audit", "GET /audit"} {
			expect.Lacks(t, s.do(outsider, route, "").text, id)
		}
		var statuses []int
		for _, route := range []string{"GET /v1/operations/{id}", "POST /v1/operations/{id}/approve", "GET /v1/operations/{id}/undo-conversation", "GET /metrics", "GET /overview"} {
			statuses = append(statuses, s.do(outsider, strings.Replace(route, "{id}", id, 1), "").status)
		}
		expect.Equal(t, statuses, []int{404, 403, 403, 403, 403})
	}
}

func TestAForbiddenToolIsBlockedAndRecordedSo(t *testing.T) {
	for _, config := range []gateway.Config{{}, {Disclose: true, Pinned: []string{"wipe"}}} {
		s := open(t, dbtest.SQLite(t), config, govern.WithRisk("wipe", helve.R5))
		agent := s.token("u1", gateway.RoleAgent)
		expect.Equal(t, s.do(agent, "POST /v1/tools/wipe/call", "").at("failure", "code"), "blocked")
		overMCP := s.do(agent, "POST /mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"wipe"}}`).text
		expect.Contains(t, overMCP, "is forbidden")
		expect.Equal(t, len(expect.Must(s.governor.Records(t.Context(), govern.RecordFilter{Outcome: "blocked"}))), 2)

		limited := s.secretOf(access.Token{User: "u1", Role: access.Agent, Selector: "name=write"})
		expect.Equal(t, s.do(limited, "POST /v1/tools/wipe/call", "").at("failure", "code"), "unknown_tool")
	}
}
