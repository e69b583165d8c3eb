package govern_test

import (
	"testing"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/internal/testkit/notebook"
)

func outcomes(steps []govern.UndoStep) (list []govern.UndoOutcome) {
	for _, step := range steps {
		list = append(list, step.Outcome)
	}
	return list
}

func TestAnUndoJobGoesOnInAnotherProcess(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r, book := withNotes(t, database)
		var ids []string
		for _, text := range []string{"a", "b", "c"} {
			ids = append(ids, r.pass(r.ask("edit_note", `{"id":1,"text":"`+text+`"}`)).ID)
		}
		job := expect.Must(r.UndoAll(r.ctx, ids, ann))
		expect.Equal(t, r.step(ids[2]).State, govern.Undone)
		expect.OK(t, r.Close())

		next := bare(t, database)
		expect.OK(t, next.reg.Add(book.Tools()...))
		eventually(t, "the oldest was undone", func() bool { return next.op(ids[0]).State == govern.Undone })
		expect.JSON(t, outcomes(expect.Must(next.UndoReport(r.ctx, job))), `["undone","undone","undone"]`)
		expect.Equal(t, book.Note(1).Text, "first")
		expect.Equal(t, book.Writes(), 6)
	})
}

func TestAnUndoJobStopsAtARefusalAndSaysWhy(t *testing.T) {
	r, book := withNotes(t, dbtest.SQLite(t))
	oldest := r.pass(r.ask("publish_note", `{"id":1}`)).ID
	moved := r.pass(r.ask("edit_note", `{"id":1,"text":"a"}`)).ID
	newest := r.pass(r.ask("edit_note", `{"id":2,"text":"b"}`)).ID
	ids := []string{moved, oldest, newest}

	plan := expect.Must(r.PlanUndo(r.ctx, ids, ann))
	expect.JSON(t, outcomes(plan), `["waiting","waiting","refused"]`)
	expect.Equal(t, plan[0].Subject, "Edit a note: Budget")
	expect.Equal(t, errOf(r.UndoAll(r.ctx, ids, bob)), govern.ErrForbidden)
	expect.Equal(t, r.op(newest).State, govern.Succeeded)

	book.Change(1, func(n *notebook.Note) { n.Text = "theirs" })
	job := expect.Must(r.UndoAll(r.ctx, ids, ann))
	expect.Equal(t, errOf(r.UndoAll(r.ctx, []string{newest}, ann)), govern.ErrConflict)
	r.step(newest)
	r.step(moved)
	report := expect.Must(r.UndoReport(r.ctx, job))
	expect.JSON(t, outcomes(report), `["undone","refused","left"]`)
	expect.Contains(t, report[1].Reason, "changed since")
	expect.Equal(t, book.Note(1).Text, "theirs")
}
