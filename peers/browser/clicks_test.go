package browser

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/helve/helve/gateway"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/expect"
)

const approveButton = " footer [action$=approve] button"

// stopPolling has the page fetch nothing by itself, as between two polls.
const stopPolling = `Object.defineProperty(document, "hidden", {value: true}) && true`

func TestBrowserApprovesOnlyWhatTheCardSaid(t *testing.T) {
	s := newSite(t)
	id := s.ask("delete_customer", map[string]any{"id": 1})
	p := s.signIn("ops-lead", gateway.RoleApprover, "/", "/operations/"+id+"/approve")
	p.sees(approveButton, "Approve, 1 of 2")
	at := p.pointAt(approveButton)
	read[bool](p, stopPolling)

	expect.Must(s.gov.Approve(t.Context(), id, colleague))
	p.clickAt(at)
	p.sees(".told", "Nothing was done")
	p.sees(approveButton, "Approve and run")
	expect.Equal(t, s.state(id), govern.Pending)
}

func TestBrowserUpdatesTheCardUnderThePointer(t *testing.T) {
	s := newSite(t)
	id := s.ask("delete_customer", map[string]any{"id": 1})
	p := s.signIn("ops-lead", gateway.RoleApprover, "/")
	p.pointAt(approveButton)
	expect.Must(s.gov.Approve(t.Context(), id, colleague))

	// A click in the moment of the change was meant for the old card.
	read[bool](p, `new MutationObserver((_, observer) => {
		observer.disconnect()
		document.querySelector("`+approveButton+`").click()
	}).observe(live, {childList: true}) || true`)
	p.sees(".told", "nothing was done")
	p.sees(approveButton, "Approve and run")
	expect.Equal(t, s.state(id), govern.Pending)
}

func TestBrowserTakesNoSecondClickForAnUndo(t *testing.T) {
	s := newSite(t)
	id := s.followUp("u17", "", "Call back")
	p := s.signIn("u17", gateway.RoleUser, "/operations/"+id)
	for _, width := range []int64{desktopWidth, phoneWidth} {
		p.resize(width)
		p.open("/operations/" + id)
		at := p.pointAt(approveButton)
		p.clickAt(at)
		p.clickAt(at)
		p.sees(".card .badges", "Succeeded")
		p.counts("#problem, .settling", 0)
		p.clickAt(at)
		p.counts(".undo", 1)
		expect.Equal(t, s.state(id), govern.Succeeded)
		refusals := expect.Must(s.gov.Records(t.Context(), govern.RecordFilter{Outcome: "refused"}))
		expect.Equal(t, len(refusals), 0)
		id = s.followUp("u17", "", "Call back from a phone")
	}
}

func TestBrowserCountsAClickAfterACardOutOfSightHasLeft(t *testing.T) {
	s := newSite(t)
	var ids []string
	for _, title := range []string{"A", "B", "C", "D", "E", "F", "G", "H"} {
		ids = append(ids, s.followUp("u17", "", title))
	}
	p := s.signIn("u17", gateway.RoleUser, "/")
	p.pointAt("#card-" + ids[4] + approveButton)
	p.moveMouse(1, 1)
	top := "document.getElementById('card-" + ids[4] + "').getBoundingClientRect().top | 0"
	was := read[int](p, top)

	read[bool](p, `new MutationObserver((_, observer) => {
		observer.disconnect()
		document.querySelector("#card-`+ids[4]+approveButton+`").click()
	}).observe(live, {childList: true}) || true`)
	expect.Must(s.gov.Deny(t.Context(), ids[0], colleague, ""))
	expect.Must(s.gov.Deny(t.Context(), ids[7], colleague, ""))
	p.sees("#card-"+ids[4]+" .outcome", "Succeeded")
	p.counts("#card-"+ids[0], 0)
	if moved := read[int](p, top) - was; moved < -1 || moved > 1 {
		t.Errorf("the card moved by %d pixels", moved)
	}
}

func TestBrowserDeniesOnEnterOnlyWithAReason(t *testing.T) {
	s := newSite(t)
	id := s.followUp("u17", "", "Call back")
	p := s.signIn("u17", gateway.RoleUser, "/")
	p.counts(".settling", 0)
	p.typeInto("[name=reason]", kb.Enter+" "+kb.Enter+"Wrong customer"+kb.Enter)
	p.sees(".outcome", "Denied")
	expect.Equal(t, expect.Must(s.gov.Operation(t.Context(), id)).Reason, "denied by u17: Wrong customer")
}

func TestBrowserSaysThatNothingWasDoneAfterTheSessionEnded(t *testing.T) {
	s := newSite(t)
	id := s.followUp("u17", "", "Call back")
	p := s.signIn("u17", gateway.RoleUser, "/", "/*")
	signOut := `fetch("/sign-out", {method: "POST", body: new URLSearchParams(new FormData(document.querySelector(".who")))}) && true`

	read[bool](p, signOut)
	p.sees("#pulse", "Signed out")
	p.press(approveButton)
	p.sees(".told", "Nothing was done, because your session has ended")

	p.open("/operations/" + id)
	p.typeInto("#token", s.token("u17", gateway.RoleUser))
	p.click("main button")
	read[bool](p, signOut)
	p.sees("#pulse", "Signed out")
	p.click(approveButton)
	p.sees("#problem", "Nothing was done, because your session has ended")
	p.typeInto("#token", s.token("u17", gateway.RoleUser))
	p.click("main button")
	p.sees(approveButton, "Approve and run")
	expect.Equal(t, s.state(id), govern.Pending)
}

func TestBrowserTakesADoubleClickInTheInboxAsOne(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *site) {
		ids := s.crowd(2)
		p := s.signIn("ops-lead", gateway.RoleApprover, "/")
		at := p.pointAt(approveButton)
		p.clickAt(at)
		p.clickAt(at)
		p.sees(".outcome", "Succeeded")
		p.counts(".told, .settling, .sending", 0)
		p.clickAt(at)
		p.sees("#waiting", "1 waiting")
		expect.Equal(t, []govern.State{s.state(ids[0]), s.state(ids[1])}, []govern.State{govern.Succeeded, govern.Pending})
	})
}

func TestBrowserAsksBeforeItCancels(t *testing.T) {
	s := newSite(t, writeThat("send_invoice", func(ctx context.Context) error {
		<-ctx.Done()
		return ctx.Err()
	}))
	id := s.ask("send_invoice", map[string]any{})
	p := s.signIn("u17", gateway.RoleUser, "/operations/"+id)
	at := p.pointAt(approveButton)
	p.clickAt(at)
	p.sees(".card .badges", "Running")
	p.counts(".settling", 0)
	p.clickAt(at)
	p.counts(".cancel:not([open])", 1)

	p.press(".cancel summary")
	p.sees(".cancel", "it may take effect all the same")
	expect.Equal(t, expect.Must(s.gov.Operation(t.Context(), id)).State, govern.Running)
	p.click(".cancel button")
	p.sees(".card .badges", "Unknown")
	expect.Lacks(t, read[string](p, "document.body.innerText"), "Do not repeat")
	p.fitsEveryScreen("unknown")
}

// clickOnArrival opens a page, and clicks a button as soon as the page can take a click.
func (p person) clickOnArrival(path, selector string) {
	p.t.Helper()
	source := fmt.Sprintf(`addEventListener("DOMContentLoaded", () => document.querySelector(%q).click())`, selector)
	script := expect.Must(chromedp.Call(p.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: source}))
	p.open(path)
	expect.Must(chromedp.Call(p.ctx, page.RemoveScriptToEvaluateOnNewDocument, page.RemoveScriptToEvaluateOnNewDocumentParams(script)))
}

// The second half of a double click lands on the next page, where another button can have the spot.
func TestBrowserTakesNoClickThatWasMeantForThePageBefore(t *testing.T) {
	s := newSite(t)
	done, waiting := s.followUp("ann", "", "Done"), s.followUp("u17", "", "Waiting")
	expect.Must(s.gov.ApproveAndGrant(t.Context(), done, colleague, time.Hour, 5))
	s.state(done)
	p := s.signIn("u17", gateway.RoleAdmin, "/")
	for path, button := range map[string]string{
		"/decisions/new?operation=" + waiting: "#decide .primary",
		"/undos/new?operation=" + done:        "#plan button",
		"/grants":                             "[action$=revoke] button",
		"/people?user=u17":                    "[action$=revoke] button",
	} {
		p.clickOnArrival(path, button)
		p.sees(".told", "nothing was done")
	}
	expect.Equal(t, []govern.State{s.state(done), s.state(waiting)}, []govern.State{govern.Succeeded, govern.Pending})

	p.open("/grants")
	p.click("[action$=revoke] button")
	p.sees("main", "No grant is in force")
}

func TestBrowserAsksAgainWhatWasTickedForAnEarlierVersion(t *testing.T) {
	w := newWiki()
	s := newSite(t, w.tool())
	id := s.ask("edit_article", map[string]any{"id": 12, "status": "published"})
	expect.Must(s.gov.Approve(t.Context(), id, colleague))
	failUndo := func(status string) {
		s.state(id)
		w.write(articleEdit{Status: &status})
		expect.Must(s.gov.Undo(t.Context(), id, colleague))
		expect.Equal(t, s.state(id), govern.UndoFailed)
	}
	failUndo("archived")
	p := s.signIn("u17", gateway.RoleUser, "/operations/"+id)
	read[bool](p, stopPolling)
	p.press(".force [type=checkbox]")

	failUndo("under legal hold")
	read[bool](p, "refresh() && true")
	p.sees(".card .notice", "under legal hold")
	p.counts(".force :checked", 0)
}
