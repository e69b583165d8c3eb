package browser

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/helve/helve"
	"github.com/helve/helve/gateway"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestBrowserApprovesUndoesAndVerifies(t *testing.T) {
	s := newSite(t)
	p := s.signIn("ops-lead", gateway.RoleAdmin, "/")
	p.sees("#live", "All clear")
	expect.Contains(t, s.call("list_customers", map[string]any{"keyword": "acme"}), "Acme Foods")

	const markup = `<img src=x onerror=alert(1)><b>Call</b>`
	s.ask("create_followup", map[string]any{"customer_id": 1, "title": markup + "\u202e"})
	p.sees(".arguments", markup+"U+202E")
	p.until(`!document.querySelector(".arguments img, .arguments b, #empty")`)
	p.sees(".card", "Can be undone")
	expect.Lacks(t, s.call("list_followups", map[string]any{}), "onerror")

	p.click("[action$=approve] button")
	p.sees("#decided", "Succeeded")
	expect.Contains(t, s.call("list_followups", map[string]any{}), "onerror")

	p.click("#decided a")
	p.click("[action$=undo] button")
	p.sees(".card .badges", "Undone")
	p.sees(".timeline", "ops-lead")
	expect.Lacks(t, s.call("list_followups", map[string]any{}), "onerror")

	p.click("nav [href='/audit']")
	p.click("#verify button")
	p.sees("#verdict", "The log is intact")
}

func TestBrowserNeedsTwoPeopleForR4(t *testing.T) {
	s := newSite(t)
	id := s.ask("delete_customer", map[string]any{"id": 1})
	user := s.signIn("u17", gateway.RoleUser, "/operations/"+id)
	user.sees(".card", "Cannot be undone")
	user.click("[action$=approve] button")
	user.sees("button:disabled", "You have approved")
	expect.Contains(t, s.call("get_customer", map[string]any{"id": 1}), "Acme")

	approver := s.signIn("ops-lead", gateway.RoleApprover, "/")
	approver.sees(".signatures", "Approved by u17")
	approver.click("[action$=approve] button")
	approver.sees("#decided", "Succeeded")
	user.sees(".card .badges", "Succeeded")
	user.sees(".signatures", "Approved by ops-lead")
	expect.Contains(t, s.call("get_customer", map[string]any{"id": 1}), "404")
}

func TestBrowserMovesNoCardThatIsInUse(t *testing.T) {
	s := newSite(t)
	followup := func(title string) string {
		return s.ask("create_followup", map[string]any{"customer_id": 1, "title": title})
	}
	decide := func(id string) { expect.Must(s.gov.Deny(t.Context(), id, helve.Principal{ID: "u17"}, "")) }
	first, second := followup("First"), followup("Second")
	p := s.signIn("u17", gateway.RoleUser, "/")
	p.typeInto("#card-"+second+" [name=reason]", "Wrong customer")
	top := "document.getElementById('card-" + second + "').offsetTop"
	was := expect.Must(chromedp.Run(p.ctx, chromedp.Evaluate[int](top)))

	decide(first)
	third := followup("Third")
	p.sees("#card-"+third, "Third")
	p.until(fmt.Sprintf(`document.querySelector("#card-%s.stale button:disabled") && %s == %d`, first, top, was))
	p.click("#card-" + second + " [action$=deny] button")
	p.sees("#decided", "Denied")
	expect.Contains(t, expect.Must(s.gov.Operation(t.Context(), second)).Reason, "Wrong customer")

	p.moveMouse(700, 300)
	decide(third)
	p.until(`document.querySelector(".stale")`)
	p.moveMouse(1, 1)
	p.sees("#live", "All clear")
}

// With HELVE_SCREENSHOTS, this test saves a picture of each page in that directory.
func TestBrowserFitsEveryPageToEveryScreen(t *testing.T) {
	s := newSite(t)
	p := s.signIn("ops-lead", gateway.RoleAdmin, "/tools/get_customer")
	p.typeInto("[name='arg.id']", "2")
	p.click("#try button")
	p.sees("#result", "Birchline Freight")
	for _, id := range []any{1, "2", 3, 99} {
		s.call("get_customer", map[string]any{"id": id})
	}
	s.call("list_customers", map[string]any{})
	u17 := helve.Principal{ID: "u17"}
	done := s.ask("create_customer", map[string]any{"name": "Elmwick Glass", "email": "kiln@elmwick.example", "address": map[string]any{"city": "Bern", "country": "CH"}})
	expect.Must(s.gov.Approve(t.Context(), done, u17))
	expect.Must(s.gov.Wait(t.Context(), done))
	s.ask("create_followup", map[string]any{"customer_id": 1, "title": "Send the renewal quote", "priority": "high"})
	expect.Must(s.gov.Approve(t.Context(), s.ask("delete_customer", map[string]any{"id": 4}), u17))

	pages := map[string]string{
		"inbox":      "/",
		"operations": "/operations",
		"operation":  "/operations/" + done,
		"tools":      "/tools",
		"tool":       "/tools/create_customer",
		"audit":      "/audit",
		"overview":   "/overview",
		"sign-in":    "/sign-in",
	}
	for name, path := range pages {
		p.open(path)
		p.fitsEveryScreen(name)
	}
}
