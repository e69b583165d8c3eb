package helve_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/testkit/expect"
)

// undoable returns a tool named t whose undo fails with a text that shows what it got.
func undoable[In, Out any](target string, result Out) helve.Tool {
	return expect.Must(helve.Func(helve.Definition{Name: "t", Target: target, Risk: helve.R1},
		func(context.Context, In) (Out, error) { return result, nil },
		helve.WithUndo(func(ctx context.Context, out Out, in In) error {
			message := fmt.Sprintf("got %v %v read=%t", out, in, accepted.From(ctx).IsRead)
			return &helve.Failure{Code: helve.CodeDenied, Message: message}
		})))
}

func TestAnUndoNeedsItsTargetAndTypesThatStillFit(t *testing.T) {
	type args struct {
		N   int    `json:"n"`
		PIN string `json:"pin" helve:"secret"`
	}
	type gained struct {
		args
		More  bool `json:"more"`
		Limit int  `json:"limit" helve:"default=5"`
	}
	type lost struct {
		N int `json:"n" helve:"max=3"`
	}
	type retyped struct {
		N string `json:"n"`
	}
	type renamed struct {
		Count int `json:"count"`
	}
	type result struct {
		IDs [2]int
		Key string `helve:"secret"`
	}
	type renamedResult struct{ Numbers [2]int }
	type shorterResult struct{ IDs [1]int }
	made := result{[2]int{8, 9}, "sk-live"}
	quoting := expect.Must(helve.New(helve.Definition{Name: "t", Target: "a", InputSchema: json.RawMessage(`{"properties":{"n":{}}}`)},
		func(context.Context, json.RawMessage) (any, error) { return nil, nil },
		helve.WithUndo(func(_ context.Context, _ any, args json.RawMessage) error { return errors.New(string(args)) })))
	withoutTarget := func(s *helve.StoredCall) { s.Target = "" }
	trusted := func(s *helve.StoredCall) { s.TrustTarget = true }
	type edits = []func(*helve.StoredCall)

	for name, test := range map[string]struct {
		now     helve.Tool
		edits   edits
		code    helve.Code
		text    string
		refused bool
	}{
		"unchanged":                {undoable[args]("a", made), nil, helve.CodeToolError, "got {[8 9] [secret]} {7 [secret]} read=false", false},
		"gained arguments":         {undoable[gained]("a", made), nil, helve.CodeToolError, "{{7 [secret]} false 5}", false},
		"lost and narrowed":        {undoable[lost]("a", made), nil, helve.CodeToolError, " {7} ", false},
		"lost its secret":          {quoting, nil, helve.CodeToolError, `{"n":7,"pin":"[secret]"}`, false},
		"another type":             {undoable[retyped]("a", made), nil, helve.CodeToolError, "expected a string", true},
		"renamed argument":         {undoable[renamed]("a", made), nil, helve.CodeToolError, "renamed", true},
		"renamed result":           {undoable[args]("a", renamedResult{}), nil, helve.CodeToolError, "renamed", false},
		"shorter array":            {undoable[args]("a", shorterResult{}), nil, helve.CodeToolError, "expected 1 items at /IDs", false},
		"no undo":                  {named(helve.Definition{Name: "t", Target: "a"}), nil, helve.CodeToolError, "no undo", true},
		"gone":                     {named(helve.Definition{Name: "u"}), nil, helve.CodeUnknownTool, "no tool", true},
		"another target":           {undoable[args]("b", made), edits{trusted}, helve.CodeDenied, "another target", true},
		"only a fingerprint":       {undoable[args]("a", made), edits{withoutTarget}, helve.CodeToolError, "got", false},
		"a changed fingerprint":    {undoable[lost]("a", made), edits{withoutTarget}, helve.CodeDenied, "has changed", true},
		"trusted despite a change": {undoable[lost]("b", made), edits{withoutTarget, trusted}, helve.CodeToolError, "got", false},
	} {
		t.Run(name, func(t *testing.T) {
			var log strings.Builder
			logger := slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
			gate := new(laterGate)
			reg, _ := logged(t, undoable[args]("a", made), helve.WithGate(gate), helve.WithObserver(helve.LogCalls(logger)))
			call(t, reg, "t", `{"n":7,"pin":"hunter"}`)
			receipt := gate.runner.Run(t.Context(), gate.stored).Receipt
			expect.OK(t, reg.Replace([]string{"t"}, test.now))
			for _, edit := range test.edits {
				edit(&gate.stored)
			}

			failure, _ := errors.AsType[*helve.Failure](gate.runner.Undo(t.Context(), gate.stored, receipt))
			expect.Equal(t, failure.Code, test.code)
			expect.Contains(t, failure.Message, test.text)
			expect.Equal(t, gate.runner.CheckUndo(gate.stored) != nil, test.refused)
			expect.Equal(t, strings.Contains(log.String(), "tool undo"), !test.refused)
			expect.Equal(t, strings.Count(log.String(), "tool call"), 1)
			expect.Lacks(t, log.String(), "hunter", "sk-live")
		})
	}
}
