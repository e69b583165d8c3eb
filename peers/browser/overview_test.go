package browser

import (
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/gateway"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/expect"
)

// outcomes returns the overview's counts by their labels.
func (p person) outcomes() map[string]string {
	p.t.Helper()
	return read[map[string]string](p, `Object.fromEntries([...document.querySelectorAll("#outcomes dt")].map(kind => [kind.innerText, kind.nextSibling.innerText]))`)
}

func TestBrowserCountsOutcomesByKind(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *site) {
		ids := s.crowd(6)
		for _, id := range ids[:4] {
			expect.Must(s.gov.Deny(t.Context(), id, colleague, ""))
		}
		expect.Must(s.gov.Approve(t.Context(), ids[4], colleague))
		s.state(ids[4])
		s.call("get_customer", map[string]any{"id": 1})
		s.call("get_customer", map[string]any{"id": "one"})

		p := s.signIn("ops-lead", gateway.RoleAdmin, "/overview")
		expect.Equal(t, p.outcomes(), map[string]string{
			"Denied by a person": "4", "Succeeded": "1", "Waiting for approval": "1", "Answered at once": "1", "Invalid arguments": "1",
		})
		p.sees("#decisions", "Of 5,")
		p.sees("#latency", "Of 2,")
	})
}

func TestBrowserCountsAsDeniedByAPersonOnlyWhatWas(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *site) {
		ids := s.crowd(2)
		expect.Must(s.gov.Cancel(t.Context(), ids[0], colleague))
		expect.Must(s.gov.Revise(t.Context(), ids[1], colleague, []byte(`{"customer_id":1,"title":"Better"}`)))
		leaver := helve.Principal{ID: "cal", Attributes: map[string]string{govern.Via: "laptop"}}
		s.tools.Call(helve.WithPrincipal(t.Context(), leaver), helve.Call{Name: "delete_customer", Arguments: []byte(`{"id":1}`)})
		expect.OK(t, s.gov.Withdraw(t.Context(), "laptop", colleague, "it was lost"))

		p := s.signIn("ops-lead", gateway.RoleAdmin, "/overview")
		expect.Equal(t, p.outcomes(), map[string]string{
			"Canceled by a person":           "1",
			"Replaced by a person's edit":    "1",
			"Waiting for approval":           "1",
			"Denied by a rule, or withdrawn": "1",
			"Read by Helve for a preview":    "1",
		})
		p.sees("#decisions", "Of 2,")
	})
}
