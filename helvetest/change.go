package helvetest

import (
	"context"
	"errors"
	"testing"

	"github.com/helve/helve"
)

// Preview returns what an approver would be shown of a call for [User]. The call does not
// run. A failure ends the test, as when what the call acts on does not exist.
//
// The tools must be those of a [Registry], or have an [Approver] as their gate.
func Preview(tb testing.TB, tools helve.Toolset, name, arguments string) helve.Preview {
	tb.Helper()
	p := &probe{previewOnly: true}
	p.call(tb, tools, name, arguments)
	return p.preview
}

// Write makes a call for [User], and returns a function that undoes it with all the checks
// of package govern. The test ends if the call fails, or leaves nothing to undo it with.
//
// The tools must be those of a [Registry], or have an [Approver] as their gate.
func Write(tb testing.TB, tools helve.Toolset, name, arguments string) (undo func() error) {
	tb.Helper()
	p := new(probe)
	p.call(tb, tools, name, arguments)
	if p.outcome.Receipt == nil {
		tb.Fatalf("%s ran, but cannot be undone: %s", name, p.outcome.NoUndo)
	}
	return func() error { return p.runner.Undo(tb.Context(), p.stored, p.outcome.Receipt) }
}

// probe goes with a call to the Approver, which fills it in.
type probe struct {
	previewOnly bool

	reached bool
	preview helve.Preview
	runner  *helve.Runner
	stored  helve.StoredCall
	outcome helve.Outcome
}

type probeKey struct{}

func (p *probe) call(tb testing.TB, tools helve.Toolset, name, arguments string) {
	tb.Helper()
	result := call(context.WithValue(tb.Context(), probeKey{}, p), tools, name, arguments)
	if result.Failure != nil {
		tb.Fatalf("%s failed: %s", name, result.Text())
	}
	if !p.reached {
		tb.Fatalf("%s did not pass a helvetest.Approver; make the registry with helvetest.Registry", name)
	}
}

// takeProbe returns the probe of a call, or nil, and a context without it for the calls that follow.
func takeProbe(ctx context.Context) (context.Context, *probe) {
	p, _ := ctx.Value(probeKey{}).(*probe)
	if p == nil {
		return ctx, nil
	}
	p.reached = true
	return context.WithValue(ctx, probeKey{}, nil), p
}

func (p *probe) look(ctx context.Context, req *helve.Request) helve.Result {
	var err error
	p.preview, err = req.Preview(ctx)
	failure, _ := errors.AsType[*helve.Failure](err)
	return helve.Result{Failure: failure}
}
