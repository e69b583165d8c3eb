package helve_test

import (
	"context"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/expect"
)

// executing is a gate that runs every call through its runner, and notes the tree it saw.
type executing struct {
	runner   *helve.Runner
	tree     *jsontree.Value
	progress []float64
}

func (g *executing) Install(runner *helve.Runner) helve.Installation {
	g.runner = runner
	return helve.Installation{}
}

func (g *executing) Pass(ctx context.Context, req *helve.Request, _ helve.Next) helve.Result {
	g.tree = accepted.From(ctx).Tree
	keep := func(p helve.Progress) { g.progress = append(g.progress, p.Done) }
	return g.runner.Execute(ctx, req, helve.Attempt{IdempotencyKey: "op_1", Progress: keep}).Result
}

func TestTheGateAndTheSourceShareOneParse(t *testing.T) {
	gate := new(executing)
	reg := helve.NewRegistry(helve.WithGate(gate))
	expect.OK(t, reg.Add(action(helve.Definition{Name: "t"}, func(ctx context.Context) (any, error) {
		helve.ReportProgress(ctx, helve.Progress{Done: 1})
		call := accepted.From(ctx)
		return []any{call.Tree == gate.tree, call.IdempotencyKey}, nil
	})))
	expect.Equal(t, call(t, reg, "t", "{}").Text(), `[true,"op_1"]`)
	expect.Equal(t, gate.progress, []float64{1})
}
