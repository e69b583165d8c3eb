package govern_test

import (
	"testing"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestAnEditedCallIsANewOperationAndItsModelLearnsOfIt(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r, book := withNotes(t, database)
		old := r.ask("edit_note", `{"id":1,"text":"rude","password":"swordfish99"}`)
		edited := expect.Must(r.Revise(r.ctx, old, carol, []byte(`{"id":1,"text":"polite","password":"[secret]"}`)))
		expect.Equal(t, edited.State, govern.Pending)
		expect.Equal(t, edited.Principal.ID, "ann")
		expect.Contains(t, expect.Text(edited.Preview), `"after":"polite"`)
		expect.Equal(t, r.op(old).State, govern.Denied)
		expect.Equal(t, r.op(old).SupersededBy, edited.ID)
		expect.Contains(t, r.outcome(old), edited.ID, `text is now \"polite\", not \"rude\"`)

		r.pass(edited.ID)
		expect.Equal(t, book.Note(1).Text+" "+book.Note(1).Password, "polite swordfish99")
		expect.Equal(t, book.Writes(), 1)
	})
}

func TestAnEditThatIsRefusedLeavesTheCallPending(t *testing.T) {
	r, _ := withNotes(t, dbtest.SQLite(t), govern.WithRules(govern.Rule{When: `has(args.text) && args.text == "banned"`, Deny: true}))
	id := r.ask("edit_note", `{"id":1,"text":"new"}`)
	other := r.ask("edit_note", `{"id":2}`)
	for arguments, want := range map[string]string{
		`{"id":2}`:                 other,
		`{"id":"one"}`:             "/id",
		`{"id":`:                   "JSON",
		`{"id":9}`:                 "does not exist",
		`{"id":1,"text":"banned"}`: "rule 1 applies",
		`{"text":"new","id":1}`:    "the same as before",
	} {
		_, err := r.Revise(r.ctx, id, ann, []byte(arguments))
		expect.Error(t, err, want)
	}
	expect.Equal(t, errOf(r.Revise(r.ctx, id, bob, []byte(`{"id":1}`))), govern.ErrForbidden)
	expect.Equal(t, errOf(r.Revise(govern.IfVersion(r.ctx, 9), id, ann, []byte(`{"id":1}`))), govern.ErrConflict)
	expect.Equal(t, r.op(id).State, govern.Pending)
	expect.Equal(t, len(expect.Must(r.Operations(r.ctx, govern.OperationFilter{}))), 2)
}

func TestAnEditDropsTheApprovalsThatWereGiven(t *testing.T) {
	r := open(t, dbtest.SQLite(t), byHand)
	id := r.ask("wipe", `{"n":1}`)
	expect.Must(r.Approve(r.ctx, id, carol))
	expect.Equal(t, expect.Must(r.Revise(r.ctx, id, ann, []byte(`{"n":2}`))).Missing(), 2)
}
