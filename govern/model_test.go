package govern_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/expect"
)

// model is what should be true of one operation.
type model struct {
	state        govern.State
	needs        int // by the operation's risk
	toolNeeds    int // by its tool's risk now
	signed       []string
	idempotent   bool
	canceled     bool
	undoable     bool
	tries        int
	runs, undone int // calls of the tool and of its undo
}

var (
	errRefused     = errors.New("refused")
	errInterrupted = fmt.Errorf("interrupted: %w", context.DeadlineExceeded)
)

func (m *model) decide(verb, who string) error {
	switch state := m.state; {
	case verb == "approve" && state == govern.Pending:
		if !slices.Contains(m.signed, who) {
			m.signed = append(m.signed, who)
		}
		if len(m.signed) >= m.needs {
			m.state = govern.Approved
		}
	case verb == "deny" && state == govern.Pending, verb == "cancel" && (state == govern.Pending || state == govern.Approved):
		m.callOff(govern.Denied)
	case verb == "cancel" && state == govern.Running:
		m.canceled = true
	case verb == "confirm" && state == govern.Unknown:
		m.state = govern.Succeeded
	case verb == "rule out" && state == govern.Unknown:
		m.state = govern.Failed
	case verb == "confirm" && state == govern.UndoFailed:
		m.state = govern.Undone
	case verb == "rule out" && state == govern.UndoFailed:
		m.state = govern.Succeeded
	case verb == "undo" && m.undoable && (state == govern.Succeeded || state == govern.UndoFailed):
		m.state, m.tries = govern.Undoing, 0
	case verb == "undo" && (state == govern.Undoing || state == govern.Undone):
	default:
		return govern.ErrConflict
	}
	return nil
}

func (m *model) callOff(to govern.State) {
	m.state = to
	if m.tries > 0 {
		m.state = govern.Unknown
	}
}

func (m *model) start() bool {
	if m.needs = max(m.needs, m.toolNeeds); len(m.signed) < m.needs {
		m.callOff(govern.Pending)
		return false
	}
	m.state, m.tries = govern.Running, m.tries+1
	return true
}

func (m *model) run(fault error) {
	m.runs++
	switch {
	case fault == nil:
		m.state, m.undoable = govern.Succeeded, true
	case errors.Is(fault, errRefused) && m.tries == 1:
		m.state = govern.Failed
	default:
		m.interrupt()
	}
}

func (m *model) interrupt() {
	m.state = govern.Unknown
	if m.idempotent && !m.canceled && m.tries < 6 {
		m.state = govern.Approved
	}
}

// step is what time and a worker do, if the tool and its undo end with the fault.
func (m *model) step(fault error) {
	switch m.state {
	case govern.Pending:
		m.state = govern.Expired
	case govern.Approved:
		if m.start() {
			m.run(fault)
		}
	case govern.Running:
		m.interrupt()
	case govern.Undoing:
		m.tries, m.undone = m.tries+1, m.undone+1
		if fault == nil {
			m.state = govern.Undone
		} else if m.tries == 6 {
			m.state = govern.UndoFailed
		}
	}
}

// machine drives one operation and its model.
type machine struct {
	*rig
	model
	def          helve.Definition
	id           string
	fault        error
	runs, undone int
}

func (m *machine) setTool(risk helve.Risk) {
	m.def.Risk, m.toolNeeds = risk, int(risk-helve.R2)
	m.set(m.def, func(context.Context, json.RawMessage) (any, error) {
		m.runs++
		return 1, m.fault
	}, helve.WithUndo(func(context.Context, any, json.RawMessage) error {
		m.undone++
		return m.fault
	}))
}

var verbs = map[string]func(m *machine, by helve.Principal) (govern.Operation, error){
	"approve": func(m *machine, by helve.Principal) (govern.Operation, error) { return m.Approve(m.ctx, m.id, by) },
	"deny":    func(m *machine, by helve.Principal) (govern.Operation, error) { return m.Deny(m.ctx, m.id, by, "") },
	"cancel":  func(m *machine, by helve.Principal) (govern.Operation, error) { return m.Cancel(m.ctx, m.id, by) },
	"confirm": func(m *machine, by helve.Principal) (govern.Operation, error) {
		return m.Settle(m.ctx, m.id, by, true, "")
	},
	"rule out": func(m *machine, by helve.Principal) (govern.Operation, error) {
		return m.Settle(m.ctx, m.id, by, false, "")
	},
	"undo": func(m *machine, by helve.Principal) (govern.Operation, error) { return m.Undo(m.ctx, m.id, by) },
}

var (
	anyAction = []string{"approve", "deny", "cancel", "confirm", "rule out", "undo", "repeat", "raise", "crash", "step"}
	// onward is drawn from more often, or few walks would get far.
	onward = map[govern.State][]string{
		govern.Pending: {"approve"}, govern.Approved: {"step", "crash", "raise"}, govern.Running: {"step", "cancel"},
		govern.Unknown: {"confirm", "rule out"}, govern.Succeeded: {"undo"}, govern.Undoing: {"steps"}, govern.UndoFailed: {"rule out", "confirm", "undo"},
	}
	anyFault = rapid.SampledFrom([]error{nil, errInterrupted, errRefused})
)

func (m *machine) begin(t *rapid.T) {
	m.def.Idempotent, m.def.Background, m.fault = rapid.Bool().Draw(t, "idempotent"), rapid.Bool().Draw(t, "background"), anyFault.Draw(t, "fault")
	m.setTool(rapid.SampledFrom([]helve.Risk{helve.R3, helve.R2, helve.R4}).Draw(t, "risk"))
	m.id = m.send(ann, helve.Call{Name: m.def.Name, IdempotencyKey: m.def.Name}).Operation
	m.state, m.needs, m.idempotent = govern.Pending, m.toolNeeds, m.def.Idempotent
	if m.needs == 0 {
		m.state = govern.Approved
		if !m.def.Background {
			m.model.step(m.fault)
		}
	}
}

func (m *machine) act(t *rapid.T) {
	choices := onward[m.state]
	if choices == nil || rapid.IntRange(0, 2).Draw(t, "stray") == 2 {
		choices = anyAction
	}
	switch action := rapid.SampledFrom(choices).Draw(t, "action"); action {
	case "repeat":
		expect.Equal(t, m.send(ann, helve.Call{Name: m.def.Name, IdempotencyKey: m.def.Name}).Operation, m.id)
	case "raise":
		m.setTool(min(m.def.Risk+1, helve.R4))
	case "crash":
		if m.state == govern.Approved {
			m.start()
			expect.OK(t, m.Crash(m.ctx, m.id))
		}
	case "step", "steps":
		m.fault = anyFault.Draw(t, "fault")
		for range rapid.SampledFrom(map[string][]int{"step": {1, 1, 6}, "steps": {6, 1}}[action]).Draw(t, "times") {
			m.model.step(m.fault)
			expect.Equal(t, m.rig.step(m.id).State, m.state)
		}
	default:
		by, want := rapid.SampledFrom([]helve.Principal{ann, carol, dave, bob}).Draw(t, "by"), govern.ErrForbidden
		if by.ID != "bob" {
			want = m.decide(action, by.ID)
		}
		expect.Equal(t, errOf(verbs[action](m, by)), want)
	}
}

func TestOperationsFollowTheModel(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r, walks, seen := bare(t, database, byHand, govern.WithMaxPending(1<<30)), 0, map[string]bool{}
		rapid.Check(t, func(t *rapid.T) {
			for range 4 {
				walks++
				m := &machine{rig: r, def: helve.Definition{Name: fmt.Sprint("t", walks)}}
				m.begin(t)
				m.check(t)
				for left := 12; left > 0; left-- {
					if onward[m.state] == nil { // it has ended, and must stay so
						left = min(left, 2)
					}
					m.act(t)
					m.check(t)
				}
				var last govern.State
				for _, line := range r.trail(govern.RecordFilter{Operation: m.id, Limit: 1000}) {
					if next := govern.State(strings.Fields(line)[1]); slices.Contains(govern.Transitions[last], next) {
						seen[string(last+" "+next)], last = true, next
					}
				}
				expect.Equal(t, last, m.state) // the audit log tells the same story
			}
		})
		expect.OK(t, errOf(r.Verify(r.ctx)))
		for from, all := range govern.Transitions {
			for _, to := range all {
				// Only a late try leads on from these, which TestALateWriteIsRecorded covers.
				isLate := to == govern.Unknown && slices.Contains([]govern.State{govern.Failed, govern.Undoing, govern.Undone}, from)
				if !seen[string(from+" "+to)] && !isLate {
					t.Errorf("no walk went from %q to %q; raise -rapid.checks", from, to)
				}
			}
		}
	})
}

func (m *machine) check(t *rapid.T) {
	op := m.op(m.id)
	expect.Equal(t, []any{op.State, len(op.Approvals), m.runs, m.undone}, []any{m.state, len(m.signed), m.model.runs, m.model.undone})
	if m.runs > 1 && !m.idempotent {
		t.Fatalf("it ran %d times: %+v", m.runs, op)
	}
}

func TestTheManualDrawsEveryTransitionAndNoOther(t *testing.T) {
	var drawn, table []string
	for line := range strings.Lines(string(expect.Must(os.ReadFile("../docs/governance.md")))) {
		if words := strings.Fields(line); len(words) > 2 && words[1] == "-->" {
			drawn = append(drawn, strings.Trim(words[0], "[*]")+" "+strings.TrimSuffix(words[2], ":"))
		}
	}
	for from, all := range govern.Transitions {
		for _, to := range all {
			table = append(table, string(from+" "+to))
		}
	}
	expect.Equal(t, slices.Sorted(slices.Values(drawn)), slices.Sorted(slices.Values(table)))
}
