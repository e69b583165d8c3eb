package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/gateway"
	"github.com/helve/helve/govern"
)

// tour stands in for an agent, and tells what becomes of its calls.
type tour struct {
	out      io.Writer
	url      string
	gateway  *gateway.Gateway
	governor *govern.Governor
	play     bool
}

const user = "u17"

func (t tour) say(format string, args ...any) { fmt.Fprintf(t.out, format+"\n\n", args...) }

func (t tour) run(ctx context.Context) error {
	var tokens [2]string
	for i, role := range []gateway.Role{gateway.RoleAgent, gateway.RoleAdmin} {
		var err error
		token := gateway.Token{User: user, Role: role, ExpiresAt: time.Now().Add(12 * time.Hour)}
		tokens[i], err = t.gateway.CreateToken(ctx, token)
		if err != nil {
			return err
		}
	}
	agent, person := tokens[0], tokens[1]
	t.say("The gateway is at %s. An MCP client can use %[1]s/mcp with the bearer token\n   %s", t.url, agent)

	body, _, err := t.call(ctx, agent, "list_customers", `{"limit":1}`)
	if err != nil {
		return err
	}
	t.say("1. An agent reads. That runs at once:\n   %.110s…", body)

	_, id, err := t.call(ctx, agent, "create_followup", `{"customer_id":1,"title":"Send the renewal quote","priority":"high"}`)
	if err != nil {
		return err
	}
	t.say("2. It writes. That waits for a person. Approve it at\n   %s/operations/%s\n   and sign in there with\n   %s", t.url, id, person)

	op, err := t.await(ctx, id, govern.Pending, t.governor.Approve)
	if err != nil {
		return err
	}
	t.say("3. It is decided, and its state is %s. %s%s", op.State, op.Result, op.Reason)
	if op.State != govern.Succeeded {
		return nil
	}
	t.say("4. Now undo it, on the same page.")
	if op, err = t.await(ctx, id, govern.Succeeded, t.governor.Undo); err != nil {
		return err
	}
	head, err := t.governor.Verify(ctx)
	if err == nil {
		t.say("5. It is %s. All %d records of the audit log are verified; see them at\n   %s/audit", op.State, head.Seq, t.url)
	}
	return err
}

// call makes a call as any agent could, and returns the answer and its operation's id.
func (t tour) call(ctx context.Context, token, tool, arguments string) (body []byte, operation string, _ error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, t.url+"/v1/tools/"+tool+"/call", strings.NewReader(arguments))
	if err != nil {
		return nil, "", err
	}
	req.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, "", err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	if err == nil && response.StatusCode/100 != 2 {
		err = fmt.Errorf("%s: %s", tool, body)
	}
	return body, strings.TrimPrefix(response.Header.Get("Location"), "/v1/operations/"), err
}

// decision is a method of the governor such as Approve or Undo.
type decision func(ctx context.Context, id string, by helve.Principal) (govern.Operation, error)

// await waits until a person, or with -play the tour itself, has moved an operation on.
func (t tour) await(ctx context.Context, id string, from govern.State, decide decision) (govern.Operation, error) {
	if t.play {
		if op, err := decide(ctx, id, helve.Principal{ID: user}); err != nil {
			return op, err
		}
	}
	for {
		if op, err := t.governor.Wait(ctx, id); err != nil || op.State != from {
			return op, err
		}
		time.Sleep(200 * time.Millisecond)
	}
}
