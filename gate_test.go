package helve_test

import (
	"context"
	"encoding/json"
	"errors"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestWhatEachRiskNeeds(t *testing.T) {
	answer := func(ok bool, err error) helve.Option {
		return helve.WithGate(helve.Confirm(func(context.Context, *helve.Request) (bool, error) { return ok, err }))
	}
	const runs, needs = helve.Code(""), helve.CodeApprovalRequired
	for name, test := range map[string]struct {
		gate helve.Option
		r3   helve.Code
	}{
		"no gate":   {helve.WithOptions(), needs},
		"confirmed": {answer(true, nil), runs},
		"declined":  {answer(false, nil), helve.CodeDenied},
		"no answer": {answer(true, errors.New("no terminal")), needs},
	} {
		t.Run(name, func(t *testing.T) {
			for risk, want := range []helve.Code{runs, runs, runs, runs, test.r3, needs, helve.CodeBlocked} {
				ran := false
				reg, _ := logged(t, action(helve.Definition{Name: "t", Risk: helve.Risk(risk)}, func(context.Context) (any, error) {
					ran = true
					return "done", nil
				}), test.gate)
				expect.Equal(t, code(call(t, reg, "t", "")), want)
				expect.Equal(t, ran, want == runs)
			}
		})
	}
}

func TestAToolThatCallsAToolIsGatedAfresh(t *testing.T) {
	reg := helve.NewRegistry(helve.WithGate(helve.Confirm(func(_ context.Context, req *helve.Request) (bool, error) {
		return req.Call().Name == "outer", nil
	})))
	expect.OK(t, reg.Add(named(helve.Definition{Name: "inner", Risk: helve.R3}),
		action(helve.Definition{Name: "outer", Risk: helve.R3}, func(ctx context.Context) (any, error) {
			return string(code(reg.Call(ctx, helve.Call{Name: "inner"}))), nil
		})))
	expect.Equal(t, call(t, reg, "outer", "").Text(), "denied")
}

// laterGate stores a call in place of running it.
type laterGate struct {
	runner *helve.Runner
	stored helve.StoredCall
}

func (g *laterGate) Install(runner *helve.Runner) helve.Installation {
	g.runner = runner
	return helve.Installation{}
}

func (g *laterGate) Pass(ctx context.Context, req *helve.Request, _ helve.Next) helve.Result {
	g.stored = helve.StoredCall{Call: helve.Call{Name: req.Call().Name, Arguments: req.Arguments()}, Fingerprint: req.Fingerprint()}
	g.stored.Target = req.Target()
	g.stored.Principal, _ = helve.PrincipalFrom(ctx)
	return helve.Result{Failure: &helve.Failure{Code: helve.CodePending}}
}

func TestAStoredCallRunsOnlyUnderItsContract(t *testing.T) {
	gate := new(laterGate)
	reg, _ := logged(t, echo(t, "t", `{"type":"object","properties":{"n":{"type":"integer"}}}`), helve.WithGate(gate))
	call(t, reg, "t", `{"n":"1"}`)
	run := func() helve.Result { return gate.runner.Run(t.Context(), gate.stored).Result }
	expect.Equal(t, run().Text(), `{"n":1}`)

	expect.OK(t, reg.Replace([]string{"t"}, echo(t, "t", `{"properties":{"n":{"description":"reworded","type":"integer"}},"type":"object"}`)))
	expect.Equal(t, run().Text(), `{"n":1}`)

	gate.stored.Call.Arguments = json.RawMessage(`{"n":"1"}`)
	expect.Equal(t, code(run()), helve.CodeInvalidArguments)

	expect.OK(t, reg.Replace([]string{"t"}, echo(t, "t", `{"type":"object","properties":{"n":{"type":"string"}}}`)))
	expect.Contains(t, run().Text(), "has changed")
	reg.Remove("t")
	expect.Equal(t, code(run()), helve.CodeUnknownTool)
}

func TestUndoOfAFuncTool(t *testing.T) {
	type order struct{ ID int64 }
	var undone []int64
	tool := expect.Must(helve.Func(helve.Definition{Name: "t"},
		func(_ context.Context, in order) (order, error) { return order{in.ID + 1}, nil },
		helve.WithUndo(func(_ context.Context, result, args order) error {
			undone = append(undone, result.ID, args.ID)
			return nil
		}),
		helve.WithUndoCheck(func(result, _ json.RawMessage) error {
			if string(result) == `{"ID":1}` {
				return errors.New("order 1 is final")
			}
			return nil
		})))
	gate := new(laterGate)
	reg, _ := logged(t, tool, helve.WithGate(gate))
	call(t, reg, "t", `{"ID":9007199254740992}`)
	expect.OK(t, gate.runner.Undo(t.Context(), gate.stored, gate.runner.Run(t.Context(), gate.stored).Receipt))
	expect.Equal(t, undone, []int64{9007199254740993, 9007199254740992})

	call(t, reg, "t", `{"ID":0}`)
	outcome := gate.runner.Run(t.Context(), gate.stored)
	expect.Equal(t, []any{outcome.Receipt == nil, outcome.NoUndo}, []any{true, "order 1 is final"})
}
