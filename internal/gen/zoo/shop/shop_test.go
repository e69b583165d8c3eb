package shop

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/expect"
)

var (
	ann  = helve.Principal{ID: "ann"}
	acme = Customer{ID: 1, Name: "Acme", Plan: "free", Address: Address{Country: "NL"}}
)

// governed is a shop behind a real governor.
type governed struct {
	*Shop
	t        *testing.T
	governor *govern.Governor
	tools    helve.Toolset
}

func open(t *testing.T, options ...govern.Option) governed {
	shop := &Shop{Customers: map[int]Customer{1: acme}}
	governor := expect.Must(govern.Open(t.Context(), filepath.Join(t.TempDir(), "helve.db"), options...))
	t.Cleanup(func() { expect.OK(t, governor.Close()) })
	registry := helve.NewRegistry(helve.WithGate(governor))
	expect.OK(t, registry.Add(shop.HelveTools()...))
	return governed{Shop: shop, t: t, governor: governor, tools: registry}
}

func (g governed) call(tool, arguments string) helve.Result {
	return g.tools.Call(helve.WithPrincipal(g.t.Context(), ann), helve.Call{Name: tool, Arguments: json.RawMessage(arguments)})
}

// ask makes a call, and returns its operation.
func (g governed) ask(tool, arguments string) govern.Operation {
	g.call(tool, arguments)
	return expect.Must(g.governor.Operations(g.t.Context(), govern.OperationFilter{}))[0]
}

func (g governed) decide(op govern.Operation, how func(context.Context, string, helve.Principal) (govern.Operation, error)) govern.Operation {
	expect.Must(how(g.t.Context(), op.ID, ann))
	return expect.Must(g.governor.Wait(g.t.Context(), op.ID))
}

func TestEachFormIsPreviewedAndRestored(t *testing.T) {
	for _, test := range []struct{ tool, arguments, subject, changes string }{
		{"update_customer", `{"id":1,"plan":"pro"}`, "Move Acme to pro", `[{"path":"/plan","before":"free","after":"pro"}]`},
		{"rename", `{"customer_id":1,"name":"Apex"}`, "Gives a customer another name: Acme", `[{"path":"/name","before":"Acme","after":"Apex"}]`},
		{"remove", `{"customer_id":1}`, "Deletes a customer: Acme", `null`},
	} {
		t.Run(test.tool, func(t *testing.T) {
			g := open(t)
			op := g.ask(test.tool, test.arguments)
			expect.Equal(t, op.Preview.Subject, test.subject)
			expect.JSON(t, string(expect.Must(json.Marshal(op.Preview.Changes))), test.changes)
			expect.Equal(t, g.decide(op, g.governor.Approve).State, govern.Succeeded)
			expect.Equal(t, g.Customers[1] == acme, false)
			op = g.decide(op, g.governor.Undo)
			expect.Equal(t, []any{op.State, g.Customers[1]}, []any{govern.Undone, acme})
		})
	}
}

func TestAWatchedFieldThatMovesAsksAgain(t *testing.T) {
	g := open(t)
	op := g.ask("update_customer", `{"id":1,"plan":"pro"}`)
	moved := acme
	moved.Address.Country = "BE"
	g.Customers[1] = moved
	op = g.decide(op, g.governor.Approve)
	expect.Equal(t, op.State, govern.Pending)
	expect.Contains(t, op.Reason, "address.country has changed")
}

func TestTheBeforeRunsAsTheCaller(t *testing.T) {
	g := open(t)
	op := g.decide(g.ask("rename", `{"customer_id":1,"name":"Apex"}`), g.governor.Approve)
	g.decide(op, g.governor.Undo)
	expect.Equal(t, slices.Compact(g.Readers), []string{"ann"})
	expect.Contains(t, g.call("rename", `{"customer_id":2,"name":"Apex"}`).Failure.Message, "does not exist")
}

func TestABeforeThatIsAToolIsUnderItsRules(t *testing.T) {
	g := open(t, govern.WithRules(govern.Rule{When: `tool.name == "get_customer" && args.id == 1`, Deny: true, Reason: "that is private"}))
	op := g.ask("update_customer", `{"id":1,"plan":"pro"}`)
	expect.Equal(t, op.Preview.Changes, nil)
	expect.Contains(t, op.Preview.Note, "private")
}
