package console

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/testkit/expect"
)

func (f fixture) version(id string) string {
	return fmt.Sprint(expect.Must(f.Governor.Operation(f.t.Context(), id)).Version)
}

func TestADecisionSentTwiceIsNoErrorButAnothersIs(t *testing.T) {
	for _, verb := range []string{"approve", "deny"} {
		f := start(t, Config{})
		id := f.ask(`{"text":"a"}`)
		form := url.Values{"version": {f.version(id)}}
		route := "POST /operations/" + id + "/" + verb
		lee := f.bearer("lee", access.Approver, "")
		got := []int{f.send(lee, route, form).Code, f.send(lee, route, form).Code, f.send(f.bearer("le", access.Approver, ""), route, form).Code}
		expect.Equal(t, got, []int{http.StatusSeeOther, http.StatusSeeOther, http.StatusConflict})
		refusals := expect.Must(f.Governor.Records(t.Context(), govern.RecordFilter{Outcome: "refused"}))
		expect.Equal(t, len(refusals), 1)
	}
}

func TestSeveralAreDecidedOnlyAsShownAndNeverAtR4(t *testing.T) {
	f := start(t, Config{})
	expect.OK(t, f.Governor.SetRules(govern.Rule{When: "has(args.count)", Risk: helve.R4}))
	plain, stale, r4 := f.ask(`{"text":"a"}`), f.ask(`{"text":"b"}`), f.ask(`{"count":1}`)
	form := url.Values{"verb": {"approve"}, "operation": {plain, stale, r4}, "version": {f.version(plain), "0", f.version(r4)}}
	w := f.send(f.bearer("lee", access.Approver, ""), "POST /decisions", form)
	expect.Contains(t, w.Header().Get("Location"), "skipped=2")
	expect.Equal(t, []govern.State{f.state(plain), f.state(stale)}, []govern.State{govern.Succeeded, govern.Pending})
	expect.Equal(t, len(expect.Must(f.Governor.Operation(t.Context(), r4)).Approvals), 0)
}

func TestTheInboxTellsNothingOfOthersOperations(t *testing.T) {
	f := start(t, Config{})
	id := f.ask(`{"text":"a"}`)
	for _, stranger := range []http.Header{f.bearer("u18", access.User, ""), f.bearer("root", access.Admin, "name=read_*")} {
		for _, route := range []string{"GET /?show=" + id, "GET /operations?user=U17&tool=WRITE_NOTE"} {
			page := f.send(stranger, route, nil).Body.String()
			expect.Lacks(t, page, "u17")
			expect.Lacks(t, page, "card-"+id)
		}
	}
}

func TestAPageOfLargeOperationsLosesNone(t *testing.T) {
	f := start(t, Config{})
	const n = 12
	for i := range n {
		f.ask(fmt.Sprintf(`{"count":%d,"text":%q}`, i, strings.Repeat("x", 900<<10)))
	}
	page := f.send(f.bearer("lee", access.Approver, ""), "GET /", nil).Body.String()
	expect.Equal(t, strings.Count(page, "<article"), n)
}

func TestARuleThatFailsOnAToolIsShownToDenyIt(t *testing.T) {
	f := start(t, Config{}, expect.Must(helve.Func(helve.Definition{Name: "ping", Risk: helve.R0, Metadata: helve.Metadata{"team": "a"}},
		func(context.Context, struct{}) (string, error) { return "pong", nil })))
	expect.OK(t, f.Governor.SetRules(govern.Rule{When: `metadata.team == "b"`, Risk: helve.R4}))
	admin := f.bearer("root", access.Admin, "")
	expect.Contains(t, f.send(admin, "GET /tools/read_note", nil).Body.String(), "Denied by a rule", "It fails on this tool")
	expect.Lacks(t, f.send(admin, "GET /tools/ping", nil).Body.String(), "Denied by a rule")
	expect.Lacks(t, f.send(f.bearer("u17", access.User, ""), "GET /tools/read_note", nil).Body.String(), "metadata.team")
}
