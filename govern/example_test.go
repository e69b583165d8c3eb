package govern_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
)

type booking struct {
	Room int `json:"room"`
}

func Example() {
	dir, _ := os.MkdirTemp("", "helve")
	defer os.RemoveAll(dir)
	ctx, database := context.Background(), filepath.Join(dir, "helve.db")

	gov, err := govern.Open(ctx, database, govern.WithRules(
		govern.Rule{When: `tool.name == "book" && args.room > 100`, Risk: helve.R4}))
	if err != nil {
		log.Panic(err)
	}
	defer gov.Close()
	reg := helve.NewRegistry(helve.WithGate(gov))

	book, _ := helve.Func(helve.Definition{Name: "book"}, func(_ context.Context, in booking) (booking, error) { return in, nil },
		helve.WithUndo(func(context.Context, booking, booking) error { return nil }))
	_ = reg.Add(book)
	user := helve.Principal{ID: "u17"}

	result := reg.Call(helve.WithPrincipal(ctx, user), helve.Call{Name: "book", Arguments: []byte(`{"room":"7"}`)})
	op, _ := gov.Approve(ctx, result.Operation, user)
	op, _ = gov.Wait(ctx, op.ID)

	fmt.Println(result.Failure.Code, op.State, op.Result)
	_, _ = gov.Undo(ctx, op.ID, user)
	op, _ = gov.Wait(ctx, op.ID)
	head, err := gov.Verify(ctx)
	fmt.Println(op.State, head.Seq, err)
	// Output:
	// pending succeeded {"room":7}
	// undone 7 <nil>
}
