package helve

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/jsontree"
)

// CheckUndo returns the failure with which Undo would refuse a stored call, or nil.
// It runs nothing. It does not see the receipt, which Undo may still find unfit.
func (r *Runner) CheckUndo(stored StoredCall) *Failure {
	_, failure := r.undoRequest(stored)
	return failure
}

// Undo takes back a stored call that succeeded, as its principal. The stored arguments
// need not match today's schema, as long as the tool's Go types can hold them.
//
// An error that it returns is a *Failure. Its code is CodeUnknownTool if the tool is gone,
// and CodeDenied if its target or fingerprint has changed. In both cases nothing was
// sent, and no other failure has either code.
func (r *Runner) Undo(ctx context.Context, stored StoredCall, receipt json.RawMessage) error {
	req, failure := r.undoRequest(stored)
	if failure != nil {
		return failure
	}
	start := time.Now()
	ctx, failure = req.prepare(ctx)
	if failure == nil {
		failure = req.undo(ctx, receipt)
	}
	result := Result{Failure: failure}
	req.stamp(&result)
	r.registry.observe(ctx, Report{Request: req, Result: result, Start: start, Duration: time.Since(start), Stage: StageUndo})
	if failure != nil {
		return failure
	}
	return nil
}

// undoRequest returns the request for a stored call's undo, or why there can be none.
func (r *Runner) undoRequest(stored StoredCall) (*Request, *Failure) {
	name := stored.Call.Name
	e := r.registry.find(name)
	if e == nil {
		return nil, unknownTool(name, nil).Failure
	}
	changed := e.tool.fingerprint() != stored.Fingerprint
	switch {
	case stored.Target != "" && stored.Target != e.tool.target():
		return nil, failed(CodeDenied, "%s acts on another target than when this call was made, so the call was not undone", name).Failure
	case stored.Target == "" && changed && !stored.TrustTarget:
		return nil, failed(CodeDenied, "%s has changed since this call was made, and may act on another target, so the call was not undone", name).Failure
	case !e.def.Undoable:
		return nil, notUndone(name, "the tool declares no undo")
	case e.tool.needsPrincipal && stored.Principal.ID == "":
		return nil, notUndone(name, "it acts for a user, and this call has no principal")
	}
	e = e.withRisk(max(e.def.Risk, R2)) // an undo is never a read
	e.schemaChanged = changed
	req := r.registry.newRequest(e, &stored.Call)
	req.storedFor = &stored.Principal
	failure := req.guarded(context.Background(), func() Result {
		return Result{Failure: req.readForUndo(stored.Call.Arguments)}
	}).Failure
	if failure != nil {
		return nil, failure
	}
	return req, nil
}

// readForUndo accepts stored arguments without validating them.
func (r *Request) readForUndo(data json.RawMessage) *Failure {
	tree, err := jsontree.Parse(string(data))
	if err != nil || !tree.Is(jsontree.Object) {
		return notUndone(r.name(), "its stored arguments are not a JSON object")
	}
	// A generated decoder fills in the default of a new argument, so every tool gets it.
	if r.entry.schemaChanged && !r.entry.def.LeaveDefaults {
		tree = r.schema().Complete(tree)
	}
	if err := r.frame.restoreArguments(r.schema(), tree); err != nil {
		return notUndone(r.name(), fmt.Sprintf("its stored arguments no longer fit their Go type: %v", err))
	}
	r.text = tree.String()
	r.parsed = &accepted.Arguments{Tree: tree, Text: r.text}
	return nil
}

// undo calls the tool's undo, and returns its failure or nil.
func (r *Request) undo(ctx context.Context, receipt json.RawMessage) *Failure {
	tree, err := jsontree.Parse(string(receipt))
	if err != nil {
		return notUndone(r.name(), "its stored result is not JSON")
	}
	return r.timed(ctx, func(ctx context.Context) Result {
		frame := r.takeFrame()
		err := frame.undo(ctx, r, tree)
		if err == nil {
			return Result{}
		}
		failure := r.toolFailure(ctx, err)
		scrub := r.receiptScrubber(frame, tree)
		failure.Message = scrub(failure.Message)
		for i, problem := range failure.Problems {
			failure.Problems[i].Message = scrub(problem.Message)
		}
		if failure.Code == CodeDenied {
			failure.Code = CodeToolError // denied would say that the undo was never tried
		}
		return Result{Failure: failure}
	}).Failure
}

func notUndone(name, reason string) *Failure {
	return failed(CodeToolError, "%s was not undone: %s", name, reason).Failure
}
