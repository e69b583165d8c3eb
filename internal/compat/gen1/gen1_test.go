package gen1

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestFrozenToolsAnswer(t *testing.T) {
	hotel := &Hotel{Rooms: map[string]string{"B": "u1"}}
	handlers := expect.Must(endpoint.Service{Handler: http.HandlerFunc(Floor)}.Tools(HelveEndpoints()...))
	approve := helve.Confirm(func(context.Context, *helve.Request) (bool, error) { return true, nil })
	reg, ctx := helve.NewRegistry(helve.WithGate(approve)), helve.WithPrincipal(t.Context(), helve.Principal{ID: "u17"})
	expect.OK(t, reg.Add(slices.Concat(HelveTools(), hotel.HelveTools(), handlers)...))
	call := func(name, args string) helve.Result {
		return reg.Call(ctx, helve.Call{Name: name, Arguments: json.RawMessage(args)})
	}
	const booking = `{"room":"A","size":"large","from":"2026-01-31T09:30:00Z","for":"2h0m0s","guests":["a@example.com"],"extras":{"tea":2},"price":9.5,"paid":true}`
	for _, test := range []struct{ tool, args, want string }{
		{"greet", `{"name":"Ann"}`, "hello, Ann x1"},
		{"greet", `{"name":"Ann","times":"2"}`, "hello, Ann x2"},
		{"count", `{"n":3}`, "[1,2,3]"},
		{"book", booking, booking},
		{"book", `{"room":"B","from":"2026-01-31T09:30:00Z"}`, "Error (tool_error): the room is taken"},
		{"floor", `{"id":"3","wings":["east","west"]}`, "/floors/3 east,west"},
	} {
		expect.Equal(t, call(test.tool, test.args).Text(), test.want)
	}
	expect.Contains(t, call("greet", `{"name":"Ann","times":4}`).Text(), "/times: expected at most 3")
}

// storingGate keeps the call that it is given, as a durable gate would.
type storingGate struct {
	runner *helve.Runner
	stored helve.StoredCall
}

func (g *storingGate) Install(runner *helve.Runner) helve.Installation {
	g.runner = runner
	return helve.Installation{}
}

func (g *storingGate) Pass(ctx context.Context, req *helve.Request, _ helve.Next) helve.Result {
	g.stored = helve.StoredCall{Call: req.Call(), Fingerprint: req.Fingerprint()}
	g.stored.Call.Arguments = req.Arguments()
	g.stored.Principal, _ = helve.PrincipalFrom(ctx)
	return helve.Result{Failure: &helve.Failure{Code: helve.CodePending}}
}

func TestFrozenUndoTakesACallBack(t *testing.T) {
	gate, hotel := new(storingGate), &Hotel{Rooms: map[string]string{}}
	reg := helve.NewRegistry(helve.WithGate(gate))
	expect.OK(t, reg.Add(hotel.HelveTools()...))
	reg.Call(helve.WithPrincipal(t.Context(), helve.Principal{ID: "u17"}),
		helve.Call{Name: "book", Arguments: json.RawMessage(`{"room":"A","from":"2026-01-31T09:30:00Z"}`)})
	outcome := gate.runner.Run(t.Context(), gate.stored)
	expect.Equal(t, hotel.Rooms, map[string]string{"A": "u17"})
	expect.OK(t, gate.runner.Undo(t.Context(), gate.stored, outcome.Receipt))
	expect.Equal(t, hotel.Rooms, map[string]string{})
}
