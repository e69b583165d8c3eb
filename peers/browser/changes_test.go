package browser

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/helve/helve"
	"github.com/helve/helve/gateway"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestBrowserShowsAChangeAndEditsIt(t *testing.T) {
	w := newWiki()
	s := newSite(t, w.tool())
	body := strings.Replace(refundPolicy, "30", "60", 1)
	first := s.ask("edit_article", map[string]any{"id": 12, "status": "published", "body": body})
	p := s.signIn("ops-lead", gateway.RoleApprover, "/")
	p.sees(".card h2", "Edit an article: Refund policy")
	p.sees(".why", "its risk is R3")
	p.sees(".changes td > .before-after .removed", "draft")
	p.sees(".diff del b", "30")
	p.sees(".diff ins b", "60")
	p.sees(".watched", "customers")
	p.fitsEveryScreen("diff")
	expect.Must(s.gov.Deny(t.Context(), first, helve.Principal{ID: "u17"}, ""))

	body = "\n</textarea><b>Bold</b>\n\tIndented \n"
	second := s.ask("edit_article", map[string]any{"id": 9007199254740993, "body": body})
	p.click("#card-" + second + " [href$='#edit']")
	p.typeInto("[name='arg.status']", "in review")
	p.fitsEveryScreen("edit")
	p.click("#edit button")
	p.sees(".changes", "in review")
	p.until(`!document.querySelector(".diff bdi b")`)

	// Someone else edits the article, so the approval asks again.
	w.write(articleEdit{Status: new("archived")})
	p.click("[action$=approve] button")
	p.sees(".why", "needs approval again")
	p.sees(".changes", "archived")
	p.click("[action$=approve] button")
	p.sees(".card .badges", "Succeeded")
	expect.Equal(t, []string{w.read().Status, w.read().Body}, []string{"in review", body})

	p.open("/operations/" + second)
	p.click(".successor a")
	p.sees(".arguments", "9007199254740993")
}

func TestBrowserUndoesAConversationAndTickedOperations(t *testing.T) {
	w := newWiki()
	s := newSite(t, w.tool())
	write := func(edit articleEdit) string {
		u17 := helve.Principal{ID: "u17"}
		call := helve.Call{Name: "edit_article", Arguments: expect.Must(json.Marshal(edit)), Conversation: "c1"}
		id := s.tools.Call(helve.WithPrincipal(t.Context(), u17), call).Operation
		expect.Must(s.gov.Approve(t.Context(), id, u17))
		expect.Equal(t, expect.Must(s.gov.Wait(t.Context(), id)).State, govern.Succeeded)
		return id
	}
	oldest := write(articleEdit{Status: new("in review")})
	middle := write(articleEdit{Body: new("No refunds.")})
	newest := write(articleEdit{Status: new("published")})
	w.write(articleEdit{Body: new("Ask us.")})

	p := s.signIn("u17", gateway.RoleUser, "/operations/"+oldest)
	p.click("[href$=undo-conversation]")
	p.sees("#plan button", "Undo 3 writes")
	p.sees("#step-"+middle, "No refunds.")
	p.fitsEveryScreen("undo-plan")
	p.click("#plan button")
	p.sees("#step-"+newest, "Undone")
	p.sees("#step-"+middle, "Refused")
	p.sees("#step-"+oldest, "Left")
	p.fitsEveryScreen("undo-report")
	expect.Equal(t, w.read().Body, "Ask us.")

	p.click("#step-" + middle + " a")
	p.sees(".card .notice", "Ask us.")
	p.fitsEveryScreen("undo-failed")
	p.do(chromedp.Click(chromedp.CSS(".force [type=checkbox]")))
	p.click(".force button")
	p.sees(".card .badges", "Undone")

	p.open("/operations")
	p.sees(".list .lead", "Refund policy")
	p.do(chromedp.Click(chromedp.CSS("[value=" + oldest + "]")))
	p.fitsEveryScreen("operations-ticked")
	p.click("#pick button")
	unlisted := write(articleEdit{Body: new("Made after the plan.")})
	p.click("#plan button")
	p.sees("#report", "1 of 1 undone")
	expect.Equal(t, w.read().Status, "draft")
	expect.Equal(t, expect.Must(s.gov.Operation(t.Context(), unlisted)).State, govern.Succeeded)

	p.open("/tools/edit_article")
	p.sees("#changes", "Before: a Go function")
	p.open("/tools")
	p.fitsEveryScreen("tools-before")
}
