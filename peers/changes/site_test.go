//go:build linux

package changes

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/peers/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// site is a running gateway, with an agent that calls and a person who decides.
type site struct {
	gateway       *rig.Gateway
	agent, person string
}

// newSite serves a configuration, which it completes with a database, and a description if there is one.
func newSite(t *testing.T, database, config, description string) *site {
	config += fmt.Sprintf("\ndatabase: %q\nkey: a-key-for-tests-that-is-long-enough\n", database)
	folder := rig.NewSiteOf(t, rig.Current(t), map[string]string{"helve.yaml": config, "openapi.yaml": description})
	s := &site{agent: folder.Token("ann", "agent"), person: folder.Token("ann", "user")}
	s.gateway = folder.Serve()
	return s
}

func (s *site) post(token, path, body string) (status int, answer []byte, _ error) {
	client := s.gateway.Client(time.Minute)
	defer client.Close()
	return client.Post(token, path, body)
}

// call makes a call that must wait for approval.
func (s *site) call(t *testing.T, tool, arguments string) govern.Operation {
	t.Helper()
	status, body, err := s.post(s.agent, "/v1/tools/"+tool+"/call", arguments)
	expect.OK(t, err)
	if status != http.StatusAccepted {
		t.Fatalf("%s: status %d: %s", tool, status, body)
	}
	var answer rig.Answer
	expect.OK(t, json.Unmarshal(body, &answer))
	return s.settled(t, answer.Operation.ID)
}

// approve approves an operation as it was shown, and returns what became of it.
func (s *site) approve(t *testing.T, op govern.Operation) govern.Operation {
	t.Helper()
	return s.decide(t, op, "approve", fmt.Sprintf(`{"version":%d}`, op.Version))
}

// run makes a call and approves it. It must succeed.
func (s *site) run(t *testing.T, tool, arguments string) govern.Operation {
	t.Helper()
	op := s.approve(t, s.call(t, tool, arguments))
	expectState(t, op, govern.Succeeded)
	return op
}

func (s *site) undo(t *testing.T, op govern.Operation) govern.Operation {
	t.Helper()
	return s.decide(t, op, "undo", "")
}

func (s *site) decide(t *testing.T, op govern.Operation, verb, body string) govern.Operation {
	t.Helper()
	status, answer, err := s.post(s.person, "/v1/operations/"+op.ID+"/"+verb, body)
	expect.OK(t, err)
	if status != http.StatusOK {
		t.Fatalf("%s: status %d: %s", verb, status, answer)
	}
	return s.settled(t, op.ID)
}

// settled returns an operation once the gateway has nothing more to do for it.
func (s *site) settled(t *testing.T, id string) (op govern.Operation) {
	t.Helper()
	client := s.gateway.Client(time.Minute)
	defer client.Close()
	isSettled := rig.Eventually(time.Minute, func() bool {
		op = govern.Operation{}
		expect.OK(t, client.Get(s.person, "/v1/operations/"+id, &op))
		return !slices.Contains([]govern.State{govern.Approved, govern.Running, govern.Undoing}, op.State)
	})
	if !isSettled {
		t.Fatalf("the operation is still %s: %s", op.State, op.Reason)
	}
	return op
}

func expectState(t *testing.T, op govern.Operation, want govern.State) {
	t.Helper()
	if op.State != want {
		t.Fatalf("%s is %s, not %s: %s %.300s", op.Tool, op.State, want, op.Reason, op.Result)
	}
}
