package browser

import (
	"context"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/helve/helve"
	"github.com/helve/helve/gateway"
	"github.com/helve/helve/internal/testkit/expect"
)

// With HELVE_SCREENSHOTS, this test saves console.png, which is the picture in docs.
func TestBrowserShowsTheCardOfTheDocs(t *testing.T) {
	type account struct {
		Name string `json:"name"`
		Plan string `json:"plan"`
	}
	type change struct {
		ID   int    `json:"id"`
		Plan string `json:"plan"`
	}
	write := func(_ context.Context, c change) (account, error) { return account{"Acme Foods", c.Plan}, nil }
	before := func(context.Context, change) (account, error) { return account{"Acme Foods", "Starter, monthly"}, nil }
	restore := func(context.Context, account, change, account) error { return nil }
	def := helve.Definition{Name: "update_customer_plan", Title: "Update a customer", Risk: helve.R3}
	s := newSite(t, expect.Must(helve.Func(def, write, helve.WithBefore(before), helve.WithRestore(restore))))
	agent := s.connectAgent(s.token("ann", gateway.RoleAgent))
	s.callAs(agent, def.Name, map[string]any{"id": 1042, "plan": "Enterprise, yearly"})

	p := s.signIn("ops-lead", gateway.RoleApprover, "/")
	p.resize(1219) // which leaves the card 900 pixels
	p.sees(".removed", "Starter")
	p.sees(".added", "Enterprise")
	p.sees(approveButton, "Approve and run")
	read[bool](p, `document.querySelector(".grant").hidden = true`) // the picture ends at the buttons
	p.save("console", expect.Must(chromedp.Run(p.ctx, chromedp.Screenshot(chromedp.CSS(".card")))))
}
