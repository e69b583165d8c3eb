package main

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/testkit/expect"
)

// undoRig is a governor over some writes that have an undo.
type undoRig struct {
	t   *testing.T
	gov *govern.Governor
	reg *helve.Registry
	by  helve.Principal
}

func openUndoRig(t *testing.T, path string, tools ...string) undoRig {
	gov := expect.Must(govern.Open(t.Context(), path))
	t.Cleanup(func() { expect.OK(t, gov.Close()) })
	reg := helve.NewRegistry(helve.WithGate(gov))
	echo := func(_ context.Context, args json.RawMessage) (any, error) { return args, nil }
	undo := helve.WithUndo(func(context.Context, any, json.RawMessage) error { return nil })
	for _, name := range tools {
		def := helve.Definition{Name: name, Description: "Writes.", Risk: helve.R3, InputSchema: []byte(`{"type":"object","properties":{"n":{"type":"integer"}}}`)}
		expect.OK(t, reg.Add(expect.Must(helve.New(def, echo, undo))))
	}
	return undoRig{t, gov, reg, helve.Principal{ID: "ann"}}
}

func (r undoRig) ask(tool string, n int) string {
	ctx := helve.WithPrincipal(r.t.Context(), r.by)
	return r.reg.Call(ctx, helve.Call{Name: tool, Arguments: fmt.Appendf(nil, `{"n":%d}`, n)}).Operation
}

func (r undoRig) approve(id string) string {
	expect.Must(r.gov.Approve(r.t.Context(), id, r.by))
	expect.Must(r.gov.Wait(r.t.Context(), id))
	return id
}

func TestMoreWritesThanAJobTakesAreUndoneInOrder(t *testing.T) {
	r := openUndoRig(t, filepath.Join(t.TempDir(), "helve.db"), "write")
	var ids []string
	for n := range access.MaxUndoJob + 1 {
		ids = append(ids, r.approve(r.ask("write", n)))
	}
	newestFirst := slices.Clone(ids)
	slices.Reverse(newestFirst)

	stopped := expect.Must(access.PlanBatches(t.Context(), r.gov, append(ids, r.ask("write", -1)), r.by))
	expect.Equal(t, stopped[len(ids)].Outcome, govern.StepLeft)
	steps := expect.Must(undoBatches(t.Context(), r.gov, stopped, r.by))
	expect.Equal(t, steps, stopped)

	plan := expect.Must(access.PlanBatches(t.Context(), r.gov, ids, r.by))
	steps = expect.Must(undoBatches(t.Context(), r.gov, plan, r.by))
	expect.Equal(t, access.IDsOf(steps), newestFirst)
	expect.Equal(t, steps[len(ids)-1].Outcome, govern.StepUndone)
}

func TestALaterToolThatIsAbsentIsLeftToAServer(t *testing.T) {
	path := filepath.Join(t.TempDir(), "helve.db")
	server := openUndoRig(t, path, "older", "newer")
	ids := []string{server.approve(server.ask("older", 1)), server.approve(server.ask("newer", 2))}
	plan := expect.Must(server.gov.PlanUndo(t.Context(), ids, server.by))
	expect.Equal(t, expect.Must(checkTools(t.Context(), server.gov, plan)), true)
	expect.Equal(t, expect.Must(checkTools(t.Context(), openUndoRig(t, path, "newer").gov, plan)), false)
}
