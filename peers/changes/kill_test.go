//go:build linux

package changes

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

const noteConfig = `
approval: {lease: 1s}
sources:
  - {name: notes, openapi: openapi.yaml, base_url: %q, infer: true}
tools:
  edit_note: {idempotent: %t}
`

const noteDescription = `
openapi: 3.0.3
info: {title: Notes, version: "1"}
paths:
  /note:
    get:
      operationId: getNote
      responses:
        "200": {description: The note, content: &note {application/json: {schema: {type: object, properties: {text: {type: string}}}}}}
    patch:
      operationId: editNote
      requestBody: {required: true, content: *note}
      responses:
        "200": {description: The note, content: *note}
`

// The requests that the backend gets for an edit and its undo, in their order.
const (
	previewRead = iota + 1
	readBeforeRun
	theWrite
	readAfterWrite
	readBeforeUndo
	theUndo
	readAfterUndo
)

// note is a backend with one note. It acts on one chosen request, and then kills the gateway
// in place of an answer.
type note struct {
	mu       sync.Mutex
	text     string
	written  []string
	requests int
	killAt   int
	kill     func()
}

func (n *note) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if r.Method == http.MethodPatch {
		var body struct{ Text string }
		_ = json.NewDecoder(r.Body).Decode(&body) // the test checks what was written
		n.text = body.Text
		n.written = append(n.written, body.Text)
	}
	n.requests++
	if n.requests == n.killAt {
		n.kill()
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]string{"text": n.text}) // the gateway may be dead
}

func (n *note) writes() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.written)
}

// victim is a gateway in front of a note that says "old".
type victim struct {
	*site
	note   *note
	killed chan struct{}
}

func newVictim(t *testing.T, database string, killAt int, idempotent bool) *victim {
	v := &victim{note: &note{text: "old", killAt: killAt}, killed: make(chan struct{})}
	backend := httptest.NewServer(v.note)
	t.Cleanup(backend.Close)
	v.site = newSite(t, database, fmt.Sprintf(noteConfig, backend.URL, idempotent), noteDescription)
	v.note.mu.Lock()
	defer v.note.mu.Unlock()
	v.note.kill = func() {
		v.gateway.Kill()
		close(v.killed)
	}
	return v
}

// decideAndDie makes a decision that leads to the kill, and returns what the next gateway makes of it.
func (v *victim) decideAndDie(t *testing.T, op govern.Operation, verb string) govern.Operation {
	t.Helper()
	_, _, _ = v.post(v.person, "/v1/operations/"+op.ID+"/"+verb, "") // it may die before it answers
	v.restart(t)
	return v.settled(t, op.ID)
}

func (v *victim) restart(t *testing.T) {
	t.Helper()
	select {
	case <-v.killed:
	case <-time.After(time.Minute):
		t.Fatal("the backend never got the request at which it kills")
	}
	expect.OK(t, v.gateway.Start())
}

const edit = `{"text":"new"}`

func TestAKillLosesNoEarlierValueAndRepeatsNoWrite(t *testing.T) {
	betweenSteps := func(t *testing.T, v *victim) govern.Operation {
		op := v.call(t, "edit_note", edit)
		v.gateway.Kill()
		expect.OK(t, v.gateway.Start())
		expect.JSON(t, v.settled(t, op.ID).Preview.Changes, `[{"path":"/text","before":"old","after":"new"}]`)
		expectState(t, v.approve(t, op), govern.Succeeded)
		v.gateway.Kill()
		expect.OK(t, v.gateway.Start())
		return v.undo(t, op)
	}
	inThePreview := func(t *testing.T, v *victim) govern.Operation {
		_, _, _ = v.post(v.agent, "/v1/tools/edit_note/call", edit) // it dies before it answers
		v.restart(t)
		return v.undo(t, v.run(t, "edit_note", edit))
	}
	afterTheApproval := func(t *testing.T, v *victim) govern.Operation {
		op := v.call(t, "edit_note", edit)
		// The backend answers nothing meanwhile, so the run cannot get past its first read.
		v.note.mu.Lock()
		status, _, err := v.post(v.person, "/v1/operations/"+op.ID+"/approve", "")
		v.gateway.Kill()
		v.note.mu.Unlock()
		expect.OK(t, err)
		expect.Equal(t, status, http.StatusOK)
		expect.OK(t, v.gateway.Start())
		expectState(t, v.settled(t, op.ID), govern.Succeeded)
		return v.undo(t, op)
	}
	beforeTheWrite := func(t *testing.T, v *victim) govern.Operation {
		op := v.decideAndDie(t, v.call(t, "edit_note", edit), "approve")
		expectState(t, op, govern.Succeeded)
		return v.undo(t, op)
	}
	afterTheWrite := func(t *testing.T, v *victim) govern.Operation {
		op := v.decideAndDie(t, v.call(t, "edit_note", edit), "approve")
		expectState(t, op, govern.Unknown)
		expect.JSON(t, op.Preview.Changes, `[{"path":"/text","before":"old","after":"new"}]`)
		expect.JSON(t, v.note.writes(), `["new"]`)
		return op
	}
	inTheUndo := func(t *testing.T, v *victim) govern.Operation {
		return v.decideAndDie(t, v.run(t, "edit_note", edit), "undo")
	}

	tests := []struct {
		name   string
		killAt int
		run    func(*testing.T, *victim) govern.Operation
		state  govern.State
		writes string
	}{
		{"in the preview's read", previewRead, inThePreview, govern.Undone, `["new","old"]`},
		{"after the preview and after the run", 0, betweenSteps, govern.Undone, `["new","old"]`},
		{"after the approval", 0, afterTheApproval, govern.Undone, `["new","old"]`},
		{"in the read before the run", readBeforeRun, beforeTheWrite, govern.Undone, `["new","old"]`},
		{"in the write", theWrite, afterTheWrite, govern.Unknown, `["new"]`},
		{"in the read after the write", readAfterWrite, afterTheWrite, govern.Unknown, `["new"]`},
		{"in the undo's read", readBeforeUndo, inTheUndo, govern.Undone, `["new","old"]`},
		{"in the undo", theUndo, inTheUndo, govern.Undone, `["new","old"]`},
		{"in the undo's check", readAfterUndo, inTheUndo, govern.Undone, `["new","old"]`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			dbtest.Each(t, func(t *testing.T, database string) {
				v := newVictim(t, database, test.killAt, false)
				expectState(t, test.run(t, v), test.state)
				expect.JSON(t, v.note.writes(), test.writes)
			})
		})
	}
}

// An idempotent write is tried again. Its undo must bring back what was there before the first try.
func TestARetriedWriteKeepsTheValueFromBeforeItsFirstTry(t *testing.T) {
	for name, killAt := range map[string]int{"in the write": theWrite, "in the read after it": readAfterWrite} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			v := newVictim(t, dbtest.SQLite(t), killAt, true)
			op := v.decideAndDie(t, v.call(t, "edit_note", edit), "approve")
			expectState(t, op, govern.Succeeded)
			expectState(t, v.undo(t, op), govern.Undone)
			expect.JSON(t, v.note.writes(), `["new","new","old"]`)
		})
	}
}
