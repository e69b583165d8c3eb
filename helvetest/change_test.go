package helvetest_test

import (
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/internal/testkit/notebook"
)

func TestAPreviewRunsNothing(t *testing.T) {
	book := notebook.New()
	tools := helvetest.Registry(t, book.Tools()...)
	preview := helvetest.Preview(t, tools, "edit_note", `{"id":1,"text":"new"}`)
	expect.JSON(t, preview, `{"subject":"Edit a note: Plan","changes":[{"path":"/text","before":"first","after":"new"}]}`)
	expect.Contains(t, complaints(t, func(tb testing.TB) { helvetest.Preview(tb, tools, "edit_note", `{"id":9}`) }), "does not exist")
	expect.Equal(t, book.Writes(), 0)
}

func TestAWriteIsUndoneWithTheChecks(t *testing.T) {
	book := notebook.New()
	tools := helvetest.Registry(t, book.Tools()...)
	older := helvetest.Write(t, tools, "edit_note", `{"id":1,"text":"older"}`)
	newer := helvetest.Write(t, tools, "edit_note", `{"id":1,"text":"newer"}`)
	expect.Error(t, older(), "changed since")
	expect.OK(t, newer())
	expect.OK(t, older())
	expect.Equal(t, book.Note(1).Text, "first")

	expect.Contains(t, complaints(t, func(tb testing.TB) { helvetest.Write(tb, tools, "delete_note", `{"id":1}`) }), "declares no undo")
}

func TestPreviewAndWriteNeedTheApprover(t *testing.T) {
	reg := helve.NewRegistry()
	expect.OK(t, reg.Add(buy(helve.R1)))
	expect.Contains(t, complaints(t, func(tb testing.TB) { helvetest.Preview(tb, reg, "buy", `{"count":1}`) }), "helvetest.Registry")
}
