package govern_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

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

// A rule can raise a call's risk, and say who must approve it.
func ExampleWithRules() {
	shop := openShop(govern.WithRules(
		govern.Rule{When: `args.price < 1`, Deny: true, Reason: "Nothing is free."},
		govern.Rule{When: `args.price > 100`, Approvers: "managers"}))
	defer shop.close()

	fmt.Println(shop.setPrice(0).Failure.Code)
	op, _ := shop.gov.Operation(context.Background(), shop.setPrice(500).Operation)
	manager := helve.Principal{ID: "lee", Roles: []string{"managers"}}
	fmt.Println(op.Approvers, op.MayApprove(clerk), op.MayApprove(manager))
	// Output:
	// denied
	// [managers] false true
}

// A tool with a before shows the approver what will change. With the version that they
// saw, their decision does nothing if the operation has changed since.
func ExampleIfVersion() {
	ctx := context.Background()
	shop := openShop()
	defer shop.close()

	op, _ := shop.gov.Operation(ctx, shop.setPrice(12).Operation)
	for _, change := range op.Preview.Changes {
		fmt.Printf("%s: %s to %s\n", change.Path, change.Before, change.After)
	}
	_, _ = shop.gov.Approve(govern.IfVersion(ctx, op.Version), op.ID, clerk)
	op, _ = shop.gov.Wait(ctx, op.ID)
	fmt.Println(op.State, shop.price.Load())
	// Output:
	// /price: 10 to 12
	// succeeded 12
}

func ExampleGovernor_Revise() {
	ctx := context.Background()
	shop := openShop()
	defer shop.close()

	asked := shop.setPrice(120).Operation
	edited, _ := shop.gov.Revise(ctx, asked, clerk, []byte(`{"price":12}`))
	old, _ := shop.gov.Operation(ctx, asked)
	fmt.Println(old.State, edited.State, string(edited.Arguments))
	// Output: denied pending {"price":12}
}

// An undo does not overwrite a later change, unless a person forces it.
func ExampleGovernor_Undo() {
	ctx := context.Background()
	shop := openShop()
	defer shop.close()
	op, _ := shop.gov.Approve(ctx, shop.setPrice(12).Operation, clerk)
	_, _ = shop.gov.Wait(ctx, op.ID)

	shop.price.Store(15) // someone changes it by hand
	_, _ = shop.gov.Undo(ctx, op.ID, clerk)
	op, _ = shop.gov.Wait(ctx, op.ID)
	fmt.Println(op.State, shop.price.Load())

	_, _ = shop.gov.ForceUndo(ctx, op.ID, clerk)
	op, _ = shop.gov.Wait(ctx, op.ID)
	fmt.Println(op.State, shop.price.Load())
	// Output:
	// undo_failed 15
	// undone 10
}

func ExampleGovernor_ApproveAndGrant() {
	ctx := context.Background()
	shop := openShop()
	defer shop.close()

	op, _ := shop.gov.ApproveAndGrant(ctx, shop.setPrice(11).Operation, clerk, time.Hour, 1)
	_, _ = shop.gov.Wait(ctx, op.ID)
	fmt.Println(shop.setPrice(12).Text())
	fmt.Println(shop.setPrice(13).Failure.Code) // the grant's one use is gone
	// Output:
	// {"price":12}
	// pending
}

// A host hears when an operation ends, and goes on with its conversation.
func ExampleWithEnded() {
	ended := make(chan govern.Operation, 1)
	shop := openShop(govern.WithEnded(func(_ context.Context, op govern.Operation) error {
		ended <- op
		return nil
	}))
	defer shop.close()

	_, _ = shop.gov.Deny(context.Background(), shop.setPrice(99).Operation, clerk, "That is too dear.")
	op := <-ended
	fmt.Println(op.Tool, "was", op.Reason)
	// Output: set_price was denied by u17: That is too dear.
}

// Keep a head of the log somewhere else. Verify then also finds a log that was cut short.
func ExampleGovernor_Verify() {
	ctx := context.Background()
	shop := openShop()
	defer shop.close()
	asked := shop.setPrice(99).Operation
	saved, _ := shop.gov.Head(ctx)
	_, _ = shop.gov.Deny(ctx, asked, clerk, "")

	_, err := shop.gov.Verify(ctx, saved)
	records, _ := shop.gov.Records(ctx, govern.RecordFilter{Outcome: "denied"})
	fmt.Println(err, records[0].Tool, records[0].Actor)
	// Output: <nil> set_price u17
}

func ExampleGovernor_Erase() {
	ctx := context.Background()
	shop := openShop()
	defer shop.close()
	_, _ = shop.gov.Deny(ctx, shop.setPrice(99).Operation, clerk, "")

	removed, _ := shop.gov.Erase(ctx, clerk.ID, helve.Principal{ID: "privacy-officer"})
	left, _ := shop.gov.Records(ctx, govern.RecordFilter{Principal: clerk.ID})
	_, err := shop.gov.Verify(ctx)
	fmt.Println(removed.Operations, len(left), err)
	// Output: 1 0 <nil>
}
