package govern

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestAWebhookWantsItsGroupsAndEvents(t *testing.T) {
	both := Webhook{Approvers: []string{"leads"}, Events: []Event{EventPending, EventEnded}}
	for i, c := range []struct {
		webhook   Webhook
		state     State
		approvers []string
		want      bool
	}{
		{Webhook{}, Pending, []string{"leads"}, true},
		{Webhook{}, Unknown, nil, true},
		{Webhook{}, Succeeded, nil, false},
		{both, Pending, []string{"legal", "cfo,leads"}, true},
		{both, Denied, []string{"leads"}, true},
		{both, Running, []string{"leads"}, false},
		{both, Pending, []string{"team-leads"}, false},
		{both, Pending, nil, false},
		{Webhook{Events: []Event{EventEnded}}, Pending, nil, false},
	} {
		if c.webhook.wants(Operation{State: c.state, Approvers: c.approvers}) != c.want {
			t.Errorf("case %d: want %v", i, c.want)
		}
	}
}

func TestAJobFindsItsOwnAmongWebhooksWithOneURL(t *testing.T) {
	const url = "http://127.0.0.1/hook"
	chat := Webhook{URL: url, Format: FormatSlack}
	first := Webhook{URL: url, Secret: "whsec_" + strings.Repeat("a", 32), Approvers: []string{"leads"}}
	second := Webhook{URL: url, Secret: "whsec_" + strings.Repeat("b", 32), Events: []Event{EventEnded}}
	g := expect.Must(Open(t.Context(), filepath.Join(t.TempDir(), "helve.db"), WithWebhooks(chat, first, second)))
	defer g.Close()
	op := Operation{State: Pending}
	for _, w := range g.webhooks {
		expect.Equal(t, g.webhooksFor(g.addressOf(w), op), []Webhook{w})
	}

	fromFormat1 := notifyJob{To: g.ledger.Keys.Ring().Digest("webhook", url)}
	expect.Equal(t, g.webhooksFor(fromFormat1, op), []Webhook{first})
	rotated := second
	rotated.Secret = "an earlier one"
	expect.Equal(t, g.webhooksFor(g.addressOf(rotated), Operation{State: Denied}), []Webhook{second})
}

func TestASlackMessageSaysWhatChangesAndWhoApproves(t *testing.T) {
	change := helve.Change{Path: "/title", Before: json.RawMessage(`"old"`), After: json.RawMessage(`"see example.com"`)}
	body := expect.Must(Webhook{Format: FormatSlack}.body(Operation{
		State: Pending, Tool: "edit", Risk: helve.R3, Approvers: []string{"cfo,leads", "legal"}, NotSelf: true,
		Preview: &helve.Preview{Subject: "Edit an issue: @here", Changes: []helve.Change{change}},
		Link:    "https://helve.test/operations/op_1",
	}))
	expect.Contains(t, string(body), `"text":"Approval needed: Edit an issue: [@]here`, `title: \"old\" → \"see example[.]com\"`,
		"approval from cfo or leads and from legal, and not the requester's own", "https://helve.test/operations/op_1|Open")
}
