package console

import (
	"fmt"
	"net/url"
	"regexp"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestALongConversationIsUndoneInBatches(t *testing.T) {
	f := start(t, Config{})
	user := f.bearer("u17", access.User, "")
	var id string
	for n := range access.MaxUndoJob + 1 {
		id = f.ask(fmt.Sprintf(`{"count":%d}`, n))
		expect.Must(f.Governor.Approve(t.Context(), id, helve.Principal{ID: "u17"}))
		expect.Equal(t, f.state(id), govern.Succeeded)
	}
	plan := f.send(user, "GET /operations/"+id+"/undo-conversation", nil).Body.String()
	form := url.Values{}
	for _, match := range regexp.MustCompile(`name="operation" value="(\w+)"`).FindAllStringSubmatch(plan, -1) {
		form.Add("operation", match[1])
	}
	report := f.send(user, "POST /undos", form).Header().Get("Location")
	expect.Contains(t, report, "?then=")
	deadline := time.Now().Add(2 * time.Minute)
	for f.state(form["operation"][access.MaxUndoJob]) != govern.Undone && time.Now().Before(deadline) {
		time.Sleep(50 * time.Millisecond)
	}
	page := f.send(user, "GET "+report, nil).Body.String()
	expect.Contains(t, page, "1001 of 1001 undone", `data-source="`+report+`"`)
	expect.Lacks(t, page, "not begun")
}

func TestAReportNamesNoRefusalThatItDoesNotShow(t *testing.T) {
	f := start(t, Config{})
	user := f.bearer("u17", access.User, "")
	// The job stops at a pending write, which then runs, so its refusal is no longer seen.
	id := f.ask(`{"count":1}`)
	report := f.send(user, "POST /undos", url.Values{"operation": {id}}).Header().Get("Location")
	expect.Must(f.Governor.Approve(t.Context(), id, helve.Principal{ID: "u17"}))
	expect.Equal(t, f.state(id), govern.Succeeded)
	page := f.send(user, "GET "+report, nil).Body.String()
	expect.Contains(t, page, "The job stopped before this write was undone.")
	expect.Lacks(t, page, "refusal")
}
