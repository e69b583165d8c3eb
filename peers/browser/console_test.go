package browser

import (
	"net/url"
	"strings"
	"testing"
	"time"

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

	p.press("[action$=approve] button")
	p.sees(".outcome", "Succeeded")
	expect.Contains(t, s.call("list_followups", map[string]any{}), "onerror")

	p.click(".outcome a")
	p.press(".undo summary")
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
	approver.press("[action$=approve] button")
	approver.sees(".outcome", "Succeeded")
	user.sees(".card .badges", "Succeeded")
	user.sees(".signatures", "Approved by ops-lead")
	expect.Contains(t, s.call("get_customer", map[string]any{"id": 1}), "404")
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
	waiting := s.ask("create_followup", map[string]any{"customer_id": 1, "title": "Send the renewal quote", "priority": "high"})
	expect.Must(s.gov.Approve(t.Context(), s.ask("delete_customer", map[string]any{"id": 4}), u17))

	pages := map[string]string{
		"inbox":      "/",
		"compact":    "/?view=compact",
		"several":    "/decisions/new?operation=" + waiting + "&operation=" + done,
		"status":     "/status",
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

func TestBrowserKeepsALongUserIDOnOneLineOfEveryPage(t *testing.T) {
	s := newSite(t)
	longID := "auth0|" + strings.Repeat("0123456789", 20)
	done, waiting := s.followUp(longID, "", "Done"), s.followUp(longID, "", "Waiting")
	expect.Must(s.gov.ApproveAndGrant(t.Context(), done, helve.Principal{ID: longID}, time.Hour, 5))
	p := s.signIn(longID, gateway.RoleAdmin, "/")
	for name, path := range map[string]string{
		"operation": "/operations/" + waiting,
		"grants":    "/grants",
		"people":    "/people?user=" + url.QueryEscape(longID),
	} {
		p.open(path)
		read[bool](p, `document.querySelectorAll("details").forEach(details => details.open = true) || true`)
		p.until(`[...document.querySelectorAll("main bdi")].every(text => !text.innerText.startsWith("auth0|") || text.closest(".person"))`)
		p.fitsEveryScreen("long-id-" + name)
	}
}
