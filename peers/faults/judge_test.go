//go:build linux

package faults

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/peers/internal/rig"
)

// record has what the judge needs of an audit record.
type record struct{ Operation, Outcome, Actor string }

// judge compares what the gateways say with what the backend and the callers saw.
func (c *cluster) judge(operations []rig.Operation) {
	t := c.t
	records := c.recordsByOperation()
	byName := map[string][]rig.Operation{}
	states := map[string]int{}
	for _, op := range operations {
		byName[op.Conversation] = append(byName[op.Conversation], op)
		states[op.State]++
	}

	c.ledger.mu.Lock()
	defer c.ledger.mu.Unlock()
	if len(c.ledger.strays) > 0 {
		t.Errorf("the backend got requests that no one made: %v", c.ledger.strays)
	}
	examples := map[string][]string{}
	var effects, unanswered, retried int
	for name, s := range c.ledger.stories {
		var op rig.Operation
		if found := byName[name]; len(found) > 0 {
			op = found[0]
		}
		for _, rule := range brokenRules(s, op, len(byName[name]), records[op.ID]) {
			example := fmt.Sprintf("%+v\n  operations: %+v\n  records: %v", *s, byName[name], records[op.ID])
			examples[rule] = append(examples[rule], example)
		}
		effects += s.effects
		unanswered += s.unanswered
		if s.requests > 1 {
			retried++
		}
	}
	for _, rule := range slices.Sorted(maps.Keys(examples)) {
		t.Errorf("%s (%d calls), such as:\n%s", rule, len(examples[rule]), examples[rule][0])
	}

	t.Logf("%d calls, %d effects, %d requests unanswered, %d writes retried; operations: %v", len(c.ledger.stories), effects, unanswered, retried, states)
	if unanswered == 0 {
		t.Error("every call was answered, so the faults hit nothing")
	}
	for _, state := range []string{"succeeded", "denied", "undone"} {
		if states[state] == 0 {
			t.Errorf("no operation is %s, so too little work got through to judge", state)
		}
	}
}

func (c *cluster) recordsByOperation() map[string][]record {
	export, err := c.site.Run("audit", "export")
	expect.OK(c.t, err)
	records := map[string][]record{}
	for line := range strings.Lines(export) {
		var r record
		expect.OK(c.t, json.Unmarshal([]byte(line), &r))
		if r.Operation != "" {
			records[r.Operation] = append(records[r.Operation], r)
		}
	}
	return records
}

// brokenRules returns what went wrong with one call. Its operation is empty if it has none.
func brokenRules(s *story, op rig.Operation, operations int, records []record) (broken []string) {
	forbid := func(rule string, happened bool) {
		if happened {
			broken = append(broken, rule)
		}
	}
	is := func(states ...string) bool { return slices.Contains(states, op.State) }
	recorded := func(outcome string) bool {
		return slices.ContainsFunc(records, func(r record) bool { return r.Outcome == outcome })
	}
	needed := approvalsNeeded[s.call.Tool]

	forbid("a write was not approved", s.unapproved || s.requests > 0 && len(op.Approvals) < needed)
	forbid("an undo was not asked for", s.unasked)
	forbid("a write was doubled", s.effects > 1 || s.requests > 1 && !isIdempotent(s.call.Tool))
	forbid("one call became several operations", operations > 1)
	forbid("a write has no operation, or no record", s.requests > 0 && !recorded("running"))
	forbid("a state has no record", operations > 0 && !recorded(op.State))
	forbid("an operation never ended", is("pending", "approved", "running", "undoing"))

	forbid("a failed, denied or expired operation had an effect", is("failed", "denied", "expired") && s.effects > 0)
	forbid("a call that did not run, by its answer, had an effect", s.toldNotRun && s.effects > 0)
	forbid("a call that ran, by its answer, had no effect", s.toldRan && s.effects == 0)
	forbid("a succeeded operation has no effect that stands", is("succeeded") && !s.stands)
	forbid("an undone operation stands, or never had an effect", is("undone") && (s.stands || s.effects == 0))

	forbid("an acknowledged operation was lost", s.promised != "" && s.promised != op.ID)
	for d := range s.acknowledged {
		byThem := slices.ContainsFunc(records, func(r record) bool { return strings.HasPrefix(r.Actor, d.by) })
		forbid("an acknowledged decision has no record", !byThem)
		switch d.verb {
		case "approve":
			kept := slices.ContainsFunc(op.Approvals, func(a struct{ By string }) bool { return a.By == d.by })
			forbid("an acknowledged approval was lost", !kept)
		case "deny":
			forbid("an acknowledged denial was lost", !is("denied"))
		case "undo":
			kept := is("undone", "undo_failed") || is("unknown") && isLateAfterUndo(records)
			forbid("an acknowledged undo was lost", !kept)
		}
	}
	approved := needed > 0 && count(s.acknowledged, "approve") >= needed && count(s.sent, "deny") == 0
	forbid("an approved call was dropped", approved && is("denied", "expired"))
	return broken
}

// isLateAfterUndo reports whether a frozen worker's write ended after the undo had begun.
// The gateway then cannot know which came last at the backend, and must say so.
func isLateAfterUndo(records []record) bool {
	began := slices.IndexFunc(records, func(r record) bool { return r.Outcome == "undoing" })
	return began >= 0 && slices.ContainsFunc(records[began:], func(r record) bool { return r.Outcome == "late" })
}
