package govern_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/expect"
)

// undoable adds the tool book, whose undo fails as often as the counter says.
func (r *rig) undoable(options ...helve.ToolOption) *atomic.Int32 {
	failures := new(atomic.Int32)
	r.set(helve.Definition{Name: "book"}, returning(map[string]int{"id": 9}, nil), append(options, helve.WithUndo(func(ctx context.Context, result any, args json.RawMessage) error {
		r.did(ctx, "undo "+expect.Text(result), args)
		if failures.Add(-1) >= 0 {
			return errors.New("the desk is shut")
		}
		return nil
	}))...)
	return failures
}

func TestAnUndoIsRetriedAuditedAndSafeToRepeat(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := bare(t, database, govern.WithLease(3*time.Second))
		r.undoable().Store(1)
		id := r.pass(r.ask("book", `{"token":"t"}`)).ID
		expect.Equal(t, errOf(r.Undo(r.ctx, id, bob)), govern.ErrForbidden)
		for range 2 {
			expect.Must(r.Undo(r.ctx, id, carol))
			expect.Must(r.Undo(r.ctx, id, ann))
			expect.Equal(t, r.wait(id).State, govern.Undone)
		}
		expect.Equal(t, r.ran()[1:], slices.Repeat([]run{{`undo {"id":9}`, "ann", `{"token":"t","unit":"kg"}`, id}}, 2))
		expect.Equal(t, r.trail(govern.RecordFilter{Operation: id}), []string{
			"call pending ann", "decision approved ann", "run running", "run succeeded",
			"decision refused bob", "undo undoing carol", "undo trying", "undo retrying", "undo trying", "undo undone",
		})
		expect.Contains(t, r.outcome(id), "has since undone it")
	})
}

func TestAnUndoThatKeepsFailingSaysSoAndCanBeAskedForAgain(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		var log logged
		r := bare(t, database, byHand, log.option())
		r.undoable().Store(govern.MaxTries)
		id := r.pass(r.ask("book", `{}`)).ID
		expect.Must(r.Undo(r.ctx, id, ann))
		for range govern.MaxTries - 1 {
			expect.Equal(t, r.step(id).State, govern.Undoing)
		}
		op := r.step(id)
		expect.Equal(t, []any{op.State, op.Reason}, []any{govern.UndoFailed, "the desk is shut"})
		expect.Contains(t, log.String(), "needs a person", id, "undo_failed")
		expect.Must(r.Undo(r.ctx, id, ann))
		expect.Equal(t, r.step(id).State, govern.Undone)
	})
}

func TestWhatCannotBeUndoneSaysWhy(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database)
		r.undoable(helve.WithUndoCheck(func(_, _ json.RawMessage) error { return errors.New("the result has no id") }))
		for id, want := range map[string]string{
			r.pass(r.ask("book", `{}`)).ID: "the result has no id", r.call("jot", `{}`).Operation: "had no undo", r.ask("book", `{"n":1}`): "it is pending",
		} {
			_, err := r.Undo(r.ctx, id, ann)
			expect.Error(t, err, govern.ErrConflict.Error(), want)
		}
	})
}

func TestAConversationIsUndoneNewestFirstUpToAFailure(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database, byHand, govern.WithLease(time.Second))
		failures := r.undoable()
		book := func(by helve.Principal, conversation string, n int) string {
			return r.send(by, helve.Call{Name: "book", Conversation: conversation, Arguments: fmt.Appendf(nil, `{"n":%d}`, n)}).Operation
		}
		undo := func(conversation string, by helve.Principal) (reached []string, _ error) {
			ops, err := r.UndoConversation(r.ctx, "ann", conversation, by)
			for _, op := range ops {
				reached = append(reached, op.ID+" "+string(op.State))
			}
			return reached, errOf(0, err)
		}
		oldest, a, b, c, pending := book(ann, "c", 0), book(ann, "c", 1), book(ann, "c", 2), book(ann, "c", 3), book(ann, "c", 4)
		others := []string{book(ann, "d", 5), book(ann, "", 6), book(bob, "c", 7), oldest}
		run := func(ids ...string) {
			for _, id := range ids {
				expect.Must(r.Approve(r.ctx, id, carol))
				r.wait(id)
			}
		}
		run(others...)
		stuck := r.send(ann, helve.Call{Name: "jot", Conversation: "c"}).Operation
		run(b, c, a)

		expect.Equal(t, errOf(undo("c", bob)), govern.ErrForbidden)
		expect.Equal(t, r.trail(govern.RecordFilter{Outcome: "refused"}), []string{"decision refused bob"})
		expect.Equal(t, errOf(undo("", ann)), govern.ErrNotFound)
		failures.Store(govern.MaxTries)
		reached, err := undo("c", ann)
		expect.Equal(t, []any{reached, err}, []any{[]string{a + " undo_failed"}, govern.ErrConflict})
		reached, err = undo("c", ann)
		expect.Equal(t, []any{reached, err}, []any{[]string{a + " undone", c + " undone", b + " undone", stuck + " succeeded"}, govern.ErrConflict})
		reached, err = undo("d", carol)
		expect.Equal(t, []any{reached, err}, []any{[]string{others[0] + " undone"}, nil})
		for _, id := range others[1:] {
			expect.Equal(t, r.op(id).State, govern.Succeeded)
		}
		expect.Equal(t, r.op(pending).State, govern.Pending)
	})
}
