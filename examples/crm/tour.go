package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/helve/helve/gateway"
	"github.com/helve/helve/govern"
)

// tour stands in for an agent, and tells what becomes of its calls.
type tour struct {
	out      io.Writer
	url      string
	crm      http.Handler
	gateway  *gateway.Gateway
	governor *govern.Governor
	play     bool

	agentToken, personToken string
}

const user = "u17"

func (t tour) say(format string, args ...any) { fmt.Fprintf(t.out, format+"\n\n", args...) }

func (t tour) run(ctx context.Context) (err error) {
	if t.agentToken, err = t.token(ctx, gateway.RoleAgent); err != nil {
		return err
	}
	if t.personToken, err = t.token(ctx, gateway.RoleAdmin); err != nil {
		return err
	}
	t.say("The gateway is at %s. An MCP client can use %[1]s/mcp with the bearer token\n   %s", t.url, t.agentToken)
	for _, part := range []func(context.Context) error{t.read, t.edit, t.create, t.verify} {
		if err := part(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (t tour) token(ctx context.Context, role gateway.Role) (string, error) {
	return t.gateway.CreateToken(ctx, gateway.Token{User: user, Role: role, ExpiresAt: time.Now().Add(12 * time.Hour)})
}

// read shows a call that needs no one.
func (t tour) read(ctx context.Context) error {
	body, _, err := t.call(ctx, "list_customers", `{"limit":1}`)
	if err == nil {
		t.say("1. An agent reads. That runs at once:\n   %.110s…", body)
	}
	return err
}

// edit shows a diff, a stop because the customer has changed meanwhile, and a restore.
func (t tour) edit(ctx context.Context) error {
	op, err := t.write(ctx, "update_customer", `{"id":3,"email":"claire@acme-foods.example","stage":"active"}`)
	if err != nil {
		return err
	}
	if _, err := t.direct(ctx, http.MethodPatch, "/customers/3", `{"email":"purchasing@acme-foods.example"}`); err != nil {
		return err
	}
	t.say("2. It edits a customer. That waits for a person, who sees what will change:\n%s", diff(op))
	t.say("3. Meanwhile a colleague has changed that email address in the CRM. Approve the edit anyway, at\n   %s\n   and sign in there with\n   %s", op.Link, t.personToken)

	if op, err = t.await(ctx, op, t.governor.Approve); err != nil {
		return err
	}
	if op.State == govern.Pending {
		t.say("4. It did not run: %s. Approve it as it is now:\n%s", op.Reason, diff(op))
		if op, err = t.await(ctx, op, t.governor.Approve); err != nil {
			return err
		}
	}
	if op.State != govern.Succeeded {
		t.say("   Its state is %s. %s", op.State, op.Reason)
		return nil
	}

	t.say("5. It has run. Now undo it, on the same page. That puts the earlier values back.")
	if op, err = t.await(ctx, op, t.governor.Undo); err != nil {
		return err
	}
	customer, err := t.direct(ctx, http.MethodGet, "/customers/3", "")
	if err == nil {
		t.say("   It is %s. The customer is %.81s…", op.State, customer)
	}
	return err
}

// diff returns an operation's preview as lines of text.
func diff(op govern.Operation) string {
	lines := []string{"   " + op.Preview.Subject}
	for _, change := range op.Preview.Changes {
		lines = append(lines, fmt.Sprintf("     %s: %s → %s", strings.TrimPrefix(change.Path, "/"), change.Before, change.After))
	}
	return strings.Join(lines, "\n")
}

// create shows a write that another request takes back.
func (t tour) create(ctx context.Context) error {
	op, err := t.write(ctx, "create_followup", `{"customer_id":1,"title":"Send the renewal quote","priority":"high"}`)
	if err != nil {
		return err
	}
	t.say("6. The agent schedules a follow-up. Approve that at\n   %s", op.Link)
	if op, err = t.await(ctx, op, t.governor.Approve); err != nil {
		return err
	}
	t.say("   It is decided, and its state is %s. %s%s", op.State, op.Result, op.Reason)
	if op.State != govern.Succeeded {
		return nil
	}
	t.say("7. Undo that too, which cancels the follow-up.")
	op, err = t.await(ctx, op, t.governor.Undo)
	if err == nil {
		t.say("   It is %s.", op.State)
	}
	return err
}

// verify checks the audit log, which has all of the above.
func (t tour) verify(ctx context.Context) error {
	head, err := t.governor.Verify(ctx)
	if err == nil {
		t.say("8. All %d records of the audit log are verified; see them at\n   %s/audit", head.Seq, t.url)
	}
	return err
}
