package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/helve/helve"
	"github.com/helve/helve/gateway"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/expect"
)

// crowd has so many writes wait, for ann and bob in turn, and returns their ids.
func (s *site) crowd(n int) (ids []string) {
	for i := range n {
		user := []string{"ann", "bob"}[i%2]
		ids = append(ids, s.followUp(user, fmt.Sprintf("chat-%d", i%3), fmt.Sprintf("Call number %d", i)))
	}
	return ids
}

func TestBrowserKeepsThePlaceAndTheTextAmongForty(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *site) {
		ids := s.crowd(40)
		p := s.signIn("ops-lead", gateway.RoleApprover, "/")
		p.typeInto("#card-"+ids[3]+" [name=reason]", "Not this one")
		at := p.pointAt("#card-" + ids[20] + approveButton)
		place := `[scrollY, document.getElementById("card-` + ids[21] + `").offsetTop]`
		was := read[[]float64](p, place)

		p.clickAt(at)
		p.sees("#card-"+ids[20]+" .outcome", "Succeeded")
		// What others decide above the pointer stays in its place, and says what became of it.
		expect.Must(s.gov.Deny(t.Context(), ids[19], colleague, "too soon"))
		p.sees("#card-"+ids[19], "denied by kim: too soon")
		p.sees("#waiting", "38 waiting")
		expect.Equal(t, read[[]float64](p, place), was)
		expect.Equal(t, read[string](p, `document.querySelector("#card-`+ids[3]+` [name=reason]").value`), "Not this one")
		p.counts("#live [action$=undo], .stale", 0)

		p.moveMouse(1, 1)
		read[bool](p, `document.activeElement.blur() || true`)
		p.counts("#card-"+ids[19], 0)
		p.counts("#card-"+ids[20], 1)
	})
}

func TestBrowserShowsTheOldestFirstAndCountsAll(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *site) {
		ids := s.crowd(52)
		p := s.signIn("ops-lead", gateway.RoleApprover, "/")
		p.sees("#waiting", "52 waiting")
		p.sees(".card", "Call number 0")
		p.pointAt("#card-" + ids[49] + " h2")
		ids = append(ids, s.followUp("ann", "", "One more"))
		p.sees("#waiting", "53 waiting")
		p.counts(".card", 50)
		p.counts(".stale, .card button:disabled", 0)

		p.click("#pages [rel=next]")
		p.counts(".card", 3)
		for _, id := range ids[50:] {
			expect.Must(s.gov.Deny(t.Context(), id, colleague, ""))
		}
		p.sees("#empty", "Older ones still wait")

		p.click("#empty a")
		p.do(chromedp.SetValue(chromedp.CSS("#by-user"), "bob"), chromedp.SetValue(chromedp.CSS("#by-conversation"), "chat-1"))
		p.click(".filters button")
		p.sees("#waiting", "9 of 50 waiting")
		p.click("[href*=compact]")
		p.counts(".row", 9)
		p.sees(".row", "Call number 1")
		p.open("/?tool=delete_customer")
		p.sees("#empty", "Nothing matches")
	})
}

func TestBrowserDecidesByKeyboardAndSeveralAtOnce(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *site) {
		ids := s.crowd(5)
		r4 := s.ask("delete_customer", map[string]any{"id": 2})
		p := s.signIn("ops-lead", gateway.RoleApprover, "/")
		p.counts(".settling", 0)
		p.types("ja")
		p.sees("#card-"+ids[0]+" .outcome", "Succeeded")
		p.types("jdjust ask" + kb.Enter)
		p.sees("#card-"+ids[1]+" .outcome", "Denied")
		expect.Contains(t, expect.Must(s.gov.Operation(t.Context(), ids[1])).Reason, "just ask")

		p.types("jxjxjxjxr")
		p.sees("#decide", "Approve all 3")
		p.sees(".card", "Call number 2")
		expect.Must(s.gov.Deny(t.Context(), ids[3], colleague, ""))
		p.click("#decide .primary")
		p.sees("#skipped", "Not all were decided")
		p.sees("#card-"+ids[4]+" .outcome", "Succeeded")
		got := []govern.State{s.state(ids[2]), s.state(ids[3]), s.state(r4)}
		expect.Equal(t, got, []govern.State{govern.Succeeded, govern.Denied, govern.Pending})

		p.open("/decisions/new?operation=" + r4)
		p.sees("#left-out", "an R4 call is decided by itself")
	})
}

type noArguments struct{}

// writeThat returns an R3 tool that ends as a function says.
func writeThat(name string, run func(context.Context) error) helve.Tool {
	return expect.Must(helve.Func(helve.Definition{Name: name, Risk: helve.R3}, func(ctx context.Context, _ noArguments) (string, error) {
		return "done", run(ctx)
	}))
}

func TestBrowserShowsALateFailureToItsApprover(t *testing.T) {
	fail := make(chan struct{})
	slow := writeThat("send_invoice", func(ctx context.Context) error {
		select {
		case <-fail:
		case <-ctx.Done():
		}
		return errors.New("the mail server refused it")
	})
	onEachDatabase(t, func(_ *testing.T, s *site) {
		s.ask("send_invoice", map[string]any{})
		p := s.signIn("ops-lead", gateway.RoleApprover, "/")
		p.clickAt(p.pointAt(approveButton))
		p.sees(".outcome", "Running")
		fail <- struct{}{}
		p.sees(".outcome", "Failed")
		p.sees(".card", "the mail server refused it")

		p.open("/")
		p.sees("#failed", "You approved this, and it did not succeed")
		p.sees("#failed", "Send invoice")
	}, slow)
}

func TestBrowserTellsAnApproverOfAWriteThatWasStoppedAmongManyFailures(t *testing.T) {
	fail := func(context.Context, json.RawMessage) (any, error) { return nil, errors.New("no such tag") }
	tag := expect.Must(helve.New(helve.Definition{Name: "add_tag", Risk: helve.R2}, fail))
	onEachDatabase(t, func(_ *testing.T, s *site) {
		s.followUp("u17", "", "Call back")
		r4 := s.ask("delete_customer", map[string]any{"id": 1})
		p := s.signIn("ops-lead", gateway.RoleApprover, "/")
		p.press("#card-" + r4 + approveButton)
		p.sees("#card-"+r4, "You have approved")
		p.press("#card-" + r4 + " .danger") // which needs no reminder
		p.sees("#card-"+r4+" .outcome", "Denied")
		s.setRules(govern.Rule{When: `tool.name == "create_followup"`, Deny: true, Reason: "follow-ups are frozen"})
		p.press(approveButton)
		p.sees(".outcome", "Denied")
		for range 60 {
			s.call("add_tag", map[string]any{})
		}

		p.open("/")
		p.sees("#failed", "follow-ups are frozen")
		p.counts("#failed li", 1)
		p.fitsEveryScreen("failed-after-approval")
	}, tag)
}

func TestBrowserDecidesNoneOfSeveralUnseen(t *testing.T) {
	s := newSite(t, newWiki().tool())
	short := s.followUp("u17", "", "Call back")
	long := s.ask("edit_article", map[string]any{"id": 12, "body": strings.Repeat("word ", 2000)})
	r4 := s.ask("delete_customer", map[string]any{"id": 2})
	p := s.signIn("ops-lead", gateway.RoleApprover, "/?view=compact")
	p.press("#tick-all")
	late := s.followUp("u17", "", "Came after the ticks")
	p.counts(".row", 4)
	p.click("#several .primary")
	p.sees("#left-out", "too long to show here")
	p.counts(".card", 1)

	p.counts(".settling", 0)
	p.typeInto("#decide [name=reason]", "Not yet"+kb.Enter)
	p.click("#decide .primary")
	p.sees("#card-"+short, "Succeeded")
	for _, id := range []string{long, r4, late} {
		op := expect.Must(s.gov.Operation(t.Context(), id))
		expect.Equal(t, []any{op.State, len(op.Approvals)}, []any{govern.Pending, 0})
	}
}

func TestBrowserSaysWhatIsOddAboutAnOperation(t *testing.T) {
	s := newSite(t, writeThat("send_invoice", func(context.Context) error { return context.DeadlineExceeded }))
	unknown := s.ask("send_invoice", map[string]any{})
	expect.Must(s.gov.Approve(t.Context(), unknown, colleague))
	expect.Equal(t, s.state(unknown), govern.Unknown)
	longID := "auth0|" + strings.Repeat("0123456789", 20)
	orphan := s.followUp(longID, "", "Send the quote")
	p := s.signIn(longID, gateway.RoleApprover, "/")

	p.sees("#card-"+unknown, "may or may not have taken effect")
	expect.Lacks(t, read[string](p, "document.body.innerText"), "Do not repeat")
	p.until(`[...document.querySelectorAll(".person")].every(name => name.offsetHeight < 30)`)

	s.tools.Remove("create_followup")
	p.sees("#card-"+orphan+" .gone", "Its tool is gone")
	p.sees("#card-"+orphan+" button:disabled", "It cannot run")
	p.fitsEveryScreen("odd")

	p.open("/operations?tool=Create_Followup+")
	p.sees(".list", `title: "Send the quote"`)
	p.sees(".list", "Its tool is gone")
	p.fitsEveryScreen("odd-operations")
}

func TestBrowserShowsASummaryOnce(t *testing.T) {
	def := helve.Definition{Name: "close_issue", Title: "Close an issue", Description: "Close an issue.\n\nIts watchers are told.", Risk: helve.R3}
	s := newSite(t, expect.Must(helve.Func(def, func(context.Context, noArguments) (string, error) { return "", nil })))
	s.ask("close_issue", map[string]any{})
	s.ask("delete_customer", map[string]any{"id": 1})
	s.followUp("u17", "", "Call back")
	p := s.signIn("u17", gateway.RoleUser, "/")
	p.sees(".about", "Its watchers are told.")
	for _, summary := range []string{"Close an issue", "Delete a customer", "Schedules a follow-up"} {
		expect.Equal(t, strings.Count(read[string](p, "live.innerText"), summary), 1)
	}
}
