package browser

import (
	"testing"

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
