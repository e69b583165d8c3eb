package browser

import (
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/gateway"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestBrowserTellsNothingOfAnotherTenant(t *testing.T) {
	s := startSite(t, dbtest.SQLite(t), 1, nil, govern.WithTenant("company"))
	ask := func(user, company string) string {
		by := helve.Principal{ID: user, Attributes: map[string]string{"company": company}}
		call := helve.Call{Name: "create_followup", Arguments: []byte(`{"customer_id":1,"title":"For ` + company + `"}`), Conversation: "chat-of-" + company}
		return s.tools.Call(helve.WithPrincipal(t.Context(), by), call).Operation
	}
	ask("ann", "acme")
	theirs, stopped := ask("zelda", "globex"), ask("zoltan", "globex")
	// The approver of the other tenant has the same id, and their write is stopped.
	s.setRules(govern.Rule{When: `principal.id == "zoltan"`, Deny: true, Reason: "globex is frozen"})
	namesake := helve.Principal{ID: "root", Roles: []string{govern.RoleApprover}, Attributes: map[string]string{"company": "globex"}}
	expect.Must(s.gov.Approve(t.Context(), stopped, namesake))
	expect.Equal(t, s.state(stopped), govern.Denied)

	ofAcme := &gateway.Profile{Attributes: map[string]string{"company": "acme"}}
	admin := s.signInWith(gateway.Token{User: "root", Role: gateway.RoleAdmin, Profile: ofAcme}, "/", "/*")
	admin.sees("#waiting", "1 waiting")
	ofNone := s.signIn("lee", gateway.RoleApprover, "/", "/*")
	for _, p := range []person{admin, ofNone} {
		for _, path := range []string{"/", "/?show=" + theirs, "/operations?user=ZELDA", "/decisions/new?operation=" + theirs} {
			p.open(path)
			expect.Lacks(t, read[string](p, "document.documentElement.outerHTML"), "zelda", "zoltan", "globex")
		}
	}
	for _, path := range []string{"/overview", "/status", "/audit", "/audit/export?format=csv"} {
		admin.open(path)
		admin.sees("h1", "Forbidden")
	}
}
