package helve_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestAnAttemptCanRaiseTheRiskButNotLowerIt(t *testing.T) {
	for _, test := range []struct {
		tool, attempt helve.Risk
		isRead        bool
		code          helve.Code
	}{
		{helve.R1, helve.Unrated, true, helve.CodeTimeout},
		{helve.R1, helve.R3, false, helve.CodeOutcomeUnknown},
		{helve.R2, helve.R1, false, helve.CodeOutcomeUnknown},
		{helve.Unrated, helve.R1, false, helve.CodeTimeout},
		{helve.Unrated, helve.R3, false, helve.CodeOutcomeUnknown},
		{helve.R1, helve.R5, false, helve.CodeBlocked},
	} {
		isRead := false
		gate := new(laterGate)
		reg, _ := logged(t, action(helve.Definition{Name: "t", Risk: test.tool}, func(ctx context.Context) (any, error) {
			isRead = accepted.From(ctx).IsRead
			return nil, context.DeadlineExceeded
		}), helve.WithGate(gate))
		call(t, reg, "t", "")
		ctx, req, _ := gate.runner.Resume(t.Context(), gate.stored)
		result := gate.runner.Execute(ctx, req, helve.Attempt{Risk: test.attempt}).Result
		expect.Equal(t, []any{isRead, code(result), req.Risk()}, []any{test.isRead, test.code, test.tool})
	}
}

type tenantKey struct{}

// contextReader returns a tool whose runs and undos note what their context holds.
func contextReader(seen *[]string) helve.Tool {
	note := func(ctx context.Context) {
		by, _ := helve.PrincipalFrom(ctx)
		*seen = append(*seen, fmt.Sprintf("%v %s %t", ctx.Value(tenantKey{}), by.ID, ctx.Done() != nil))
	}
	return expect.Must(helve.New(helve.Definition{Name: "t"},
		func(ctx context.Context, _ json.RawMessage) (any, error) {
			note(ctx)
			return nil, nil
		},
		helve.WithUndo(func(ctx context.Context, _ any, _ json.RawMessage) error {
			note(ctx)
			return nil
		})))
}

func TestOnlyStoredCallsAndUndosArePreparedAndObserved(t *testing.T) {
	var seen []string
	var stages []helve.Stage
	options := helve.WithOptions(
		helve.WithObserver(func(_ context.Context, report helve.Report) { stages = append(stages, report.Stage) }),
		helve.WithStoredContext(func(ctx context.Context, _ *helve.Request) (context.Context, error) {
			by, _ := helve.PrincipalFrom(ctx)
			detached := helve.WithPrincipal(context.Background(), helve.Principal{ID: "other"})
			return context.WithValue(detached, tenantKey{}, by.ID+"'s"), nil
		}))
	ctx := helve.WithPrincipal(t.Context(), helve.Principal{ID: "ann"})

	atOnce, _ := logged(t, contextReader(&seen), options, helve.WithGate(new(executing)))
	atOnce.Call(ctx, helve.Call{Name: "t"})
	gate := new(laterGate)
	later, _ := logged(t, contextReader(&seen), options, helve.WithGate(gate))
	later.Call(ctx, helve.Call{Name: "t"})
	expect.OK(t, gate.runner.Undo(t.Context(), gate.stored, gate.runner.Run(t.Context(), gate.stored).Receipt))

	expect.Equal(t, seen, []string{"<nil> ann true", "ann's ann true", "ann's ann true"})
	expect.Equal(t, stages, []helve.Stage{helve.StageGate, helve.StageGate, helve.StageStoredRun, helve.StageUndo})
}

func TestAHookThatFailsStopsTheCallPlainly(t *testing.T) {
	for name, fail := range map[string]func() error{
		"deadline":   func() error { return context.DeadlineExceeded },
		"own code":   func() error { return &helve.Failure{Code: helve.CodeDenied} },
		"panic":      func() error { panic("boom") },
		"no context": func() error { return nil },
	} {
		t.Run(name, func(t *testing.T) {
			var seen []string
			gate := new(laterGate)
			hook := func(context.Context, *helve.Request) (context.Context, error) { return nil, fail() }
			reg, _ := logged(t, contextReader(&seen), helve.WithGate(gate), helve.WithStoredContext(hook))
			call(t, reg, "t", "")
			expect.Equal(t, code(gate.runner.Run(t.Context(), gate.stored).Result), helve.CodeToolError)
			failure, _ := errors.AsType[*helve.Failure](gate.runner.Undo(t.Context(), gate.stored, []byte("null")))
			expect.Equal(t, failure.Code, helve.CodeToolError)
			expect.Equal(t, len(seen), 0)
		})
	}
}
