package govern_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/internal/testkit/notebook"
)

// withNotes returns a rig that has the tools of a notebook, and runs them only by hand.
func withNotes(t *testing.T, database string, options ...govern.Option) (*rig, *notebook.Book) {
	book := notebook.New()
	r := bare(t, database, append(options, byHand)...)
	expect.OK(t, r.reg.Add(book.Tools()...))
	return r, book
}

func TestAnEditIsPreviewedAndRestored(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r, book := withNotes(t, database)
		id := r.ask("edit_note", `{"id":1,"title":"Plan","text":"new"}`)
		expect.JSON(t, r.op(id).Preview, `{"subject":"Edit a note: Plan","changes":[{"path":"/text","before":"first","after":"new"}]}`)
		reads := expect.Must(r.Records(r.ctx, govern.RecordFilter{Tool: "get_note"}))
		expect.Contains(t, expect.Text(reads), `"principal":"ann"`, "read by Helve for "+id)

		expect.Equal(t, r.pass(id).State, govern.Succeeded)
		book.Change(1, func(n *notebook.Note) { n.Revision++ })
		expect.Must(r.Undo(r.ctx, id, ann))
		expect.Equal(t, r.wait(id).State, govern.Undone)
		expect.Equal(t, book.Note(1).Text, "first")
	})
}

func TestNoOneIsAskedAboutWhatDoesNotExist(t *testing.T) {
	r, book := withNotes(t, dbtest.SQLite(t))
	fails(t, r.call("edit_note", `{"id":9,"text":"new"}`), helve.CodeToolError, "does not exist")
	expect.Equal(t, len(expect.Must(r.Operations(r.ctx, govern.OperationFilter{}))), 0)

	id := r.ask("edit_note", `{"id":1,"text":"new"}`)
	book.Remove(1)
	expect.Contains(t, r.pass(id).Reason, "no longer exists")
	expect.Equal(t, book.Writes(), 0)
}

func TestARepeatedDeleteGetsItsOutcomeThoughTheSubjectIsGone(t *testing.T) {
	r, _ := withNotes(t, dbtest.SQLite(t))
	call := helve.Call{Name: "delete_note", Arguments: []byte(`{"id":1}`), IdempotencyKey: "k"}
	r.pass(r.send(ann, call).Operation)
	expect.Equal(t, r.send(ann, call).Text(), "deleted")
}

func TestDriftAsksAgain(t *testing.T) {
	for name, c := range map[string]struct {
		tool  string
		drift func(*notebook.Note)
		want  string
	}{
		"a field that it sets":    {"edit_note", func(n *notebook.Note) { n.Text = "theirs" }, "text has changed"},
		"a field that it watches": {"publish_note", func(n *notebook.Note) { n.Revision = 7 }, "revision has changed"},
		"any other field":         {"edit_note", func(n *notebook.Note) { n.Revision = 7 }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			each(t, func(t *testing.T, database string) {
				r, book := withNotes(t, database)
				id := r.ask(c.tool, `{"id":1,"text":"new"}`)
				shown := r.op(id)
				book.Change(1, c.drift)
				expect.Must(r.Approve(r.ctx, id, ann))
				op := r.step(id)
				if c.want != "" {
					expect.Equal(t, op.State, govern.Pending)
					expect.Contains(t, op.Reason, c.want)
					expect.Equal(t, len(op.Approvals)+book.Writes(), 0)
					expect.Lacks(t, expect.Text(op.Preview), expect.Text(shown.Preview))
					expect.Equal(t, errOf(r.Approve(govern.IfVersion(r.ctx, shown.Version), id, ann)), govern.ErrConflict)
					expect.Must(r.Approve(govern.IfVersion(r.ctx, op.Version), id, ann))
					op = r.step(id)
				}
				expect.Equal(t, op.State, govern.Succeeded)
				expect.Equal(t, book.Writes(), 1)
			})
		})
	}
}

func TestAReadThatFailsIsSaidAndNeverCountsAsUnchanged(t *testing.T) {
	r, book := withNotes(t, dbtest.SQLite(t))
	id := r.ask("edit_note", `{"id":1,"text":"new"}`)
	expect.Must(r.Approve(r.ctx, id, ann))
	book.SetDown(true)
	for range 3 {
		expect.Equal(t, r.step(id).State, govern.Approved)
	}
	op := r.step(id)
	expect.Equal(t, op.State, govern.Pending)
	expect.Contains(t, op.Preview.Note, "could not be read", "the book is closed")
	expect.Contains(t, op.Preview.NoUndo, "none to put back")
	expect.Equal(t, book.Writes(), 0)

	// A person who approves it unseen gets it run, without an undo.
	op = r.pass(id)
	expect.Equal(t, op.State, govern.Succeeded)
	expect.Equal(t, op.Undoable, false)
}

func TestWhatWasApprovedUnseenIsShownOnceItCanBeRead(t *testing.T) {
	r, book := withNotes(t, dbtest.SQLite(t))
	book.SetDown(true)
	id := r.ask("edit_note", `{"id":1,"text":"new"}`)
	expect.Must(r.Approve(r.ctx, id, ann))
	book.SetDown(false)
	op := r.step(id)
	expect.Equal(t, op.State, govern.Pending)
	expect.Contains(t, expect.Text(op.Preview), `"before":"first"`)
}

func TestAPreviewReadsOnlyWhatItsCallerMay(t *testing.T) {
	rule := govern.WithRules(govern.Rule{When: `tool.name == "get_note" && args.id == 2`, Deny: true})
	r, _ := withNotes(t, dbtest.SQLite(t), rule)
	view := helve.Filter(r.reg, func(_ context.Context, def helve.Definition) bool { return def.Name != "get_note" })
	hidden := view.Call(helve.WithPrincipal(r.ctx, ann), helve.Call{Name: "edit_note", Arguments: []byte(`{"id":1,"text":"new"}`)})
	for _, id := range []string{hidden.Operation, r.ask("edit_note", `{"id":2,"text":"new"}`)} {
		expect.Contains(t, r.op(id).Preview.Note, "could not be read")
		edited := expect.Must(r.Revise(r.ctx, id, carol, []byte(strings.Replace(string(r.op(id).Arguments), "new", "newer", 1))))
		expect.Equal(t, r.pass(edited.ID).State, govern.Succeeded)
	}
	expect.Lacks(t, r.everything(), "Plan", "first", "Budget", "second")
}

func TestAPreviewHoldsNoSecretAndIsErased(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r, book := withNotes(t, database)
		id := r.ask("edit_note", `{"id":1,"password":"swordfish99"}`)
		expect.JSON(t, r.op(id).Preview.Changes, `[{"path":"/password","before":"[secret]","after":"[secret]"}]`)
		r.pass(id)
		book.Change(1, func(n *notebook.Note) { n.Password = "theirs12345" })
		expect.Must(r.Undo(r.ctx, id, ann))
		expect.Contains(t, r.wait(id).Reason, "password is now [secret]")
		expect.Lacks(t, r.everything(), "swordfish99", "hunter2", "theirs12345")

		expect.Must(r.Settle(r.ctx, id, ann, false, ""))
		expect.Must(r.Erase(r.ctx, "ann", dave))
		expect.Lacks(t, r.everything(), "Plan")
		var parts int
		expect.OK(t, dbtest.Connect(t, database).QueryRow(`SELECT count(*) FROM helve_parts`).Scan(&parts))
		expect.Equal(t, parts, 0)
	})
}

func TestAnUndoSparesALaterChangeUnlessItIsForced(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r, book := withNotes(t, database)
		id := r.pass(r.ask("edit_note", `{"id":1,"text":"new"}`)).ID
		book.Change(1, func(n *notebook.Note) { n.Text = "theirs" })
		expect.Must(r.Undo(r.ctx, id, ann))
		op := r.step(id)
		expect.Equal(t, op.State, govern.UndoFailed)
		expect.Contains(t, op.Reason, `text is now "theirs"`, "nothing was sent")
		expect.Equal(t, book.Writes(), 1)

		expect.Must(r.ForceUndo(r.ctx, id, ann))
		expect.Equal(t, r.step(id).State, govern.Undone)
		expect.Equal(t, book.Note(1).Text, "first")
	})
}

func TestARestoreThatDidNotTakeIsNotCalledUndone(t *testing.T) {
	r, book := withNotes(t, dbtest.SQLite(t))
	id := r.pass(r.ask("edit_note", `{"id":1,"text":"new"}`)).ID
	book.IgnoreWrites()
	expect.Must(r.Undo(r.ctx, id, ann))
	op := r.step(id)
	expect.Equal(t, op.State, govern.UndoFailed)
	expect.Contains(t, op.Reason, "not back in text")
	expect.Equal(t, expect.Must(r.Settle(r.ctx, id, ann, true, "I typed it in")).State, govern.Undone)
}

func TestATryThatSentNothingIsNoReasonToCallItUndone(t *testing.T) {
	r := bare(t, dbtest.SQLite(t), byHand)
	var retries []bool
	results := []error{change.ErrNotSent, errors.New("no answer"), nil}
	r.set(helve.Definition{Name: "book"}, nil, helve.WithUndo(func(ctx context.Context, _ any, _ json.RawMessage) error {
		retries = append(retries, change.StateFrom(ctx).Retry)
		return results[len(retries)-1]
	}))
	id := r.pass(r.ask("book", `{}`)).ID
	expect.Must(r.Undo(r.ctx, id, ann))
	for range results {
		r.step(id)
	}
	expect.Equal(t, retries, []bool{false, false, true})
}
