package helve

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/change"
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
	req.isPrepared = true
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
		return nil, notUndone(name, whyNoUndo(&e.def))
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

// receipt returns what an undo of the run will need, or why there can be none.
func (r *Request) receipt(ctx context.Context, before change.Reading, result Result) (receipt json.RawMessage, noUndo string) {
	var err error
	panicked := r.guarded(ctx, func() Result {
		receipt, err = r.makeReceipt(ctx, before, result)
		return Result{}
	})
	switch {
	case panicked.Failure != nil:
		return nil, "its result could not be stored"
	case err != nil:
		return nil, r.Scrub(err.Error())
	}
	return receipt, ""
}

func (r *Request) makeReceipt(ctx context.Context, before change.Reading, result Result) (json.RawMessage, error) {
	if !r.entry.def.Undoable {
		return nil, errors.New(whyNoUndo(&r.entry.def))
	}
	w := r.write()
	answer := result.subject(result.text)
	if structured := result.beside().Structured; structured != nil {
		answer = structured
	}
	own := answer
	if w.Plan.UndoCall == nil {
		text, err := r.frame.receipt(change.WithState(ctx, &change.State{Before: before.Value, Read: w.Read}), r)
		if err == nil {
			own, err = jsontree.Parse(string(text))
		}
		if err != nil {
			return nil, err
		}
	}
	receipt, err := w.Receipt(ctx, before, own, answer)
	if err != nil {
		return nil, err
	}
	return receipt.Marshal(), nil
}

// undo takes the call back, between the checks of its subject. It returns the failure or nil.
func (r *Request) undo(ctx context.Context, stored json.RawMessage) *Failure {
	receipt, err := change.ParseReceipt(stored)
	if err != nil {
		return notUndone(r.name(), "its stored result is not JSON")
	}
	w := r.write()
	var failure *Failure
	err = w.Undo(ctx, receipt, change.UndoingFrom(ctx), func(ctx context.Context) error {
		if w.Plan.UndoCall != nil {
			failure = r.undoByCall(ctx, w.Plan.UndoCall, receipt)
		} else {
			failure = r.ownUndo(ctx, receipt.Own)
		}
		if failure != nil {
			return failure
		}
		return nil
	})
	if err != nil && failure == nil {
		failure = &Failure{Code: CodeToolError, Message: r.Scrub(err.Error()), cause: err}
	}
	if failure != nil && (failure.Code == CodeDenied || failure.Code == CodeUnknownTool) {
		failure.Code = CodeToolError // those say that the undo was never tried
	}
	return failure
}

// ownUndo calls the tool's undo.
func (r *Request) ownUndo(ctx context.Context, receipt *jsontree.Value) *Failure {
	return r.timed(ctx, func(ctx context.Context) Result {
		frame := r.takeFrame()
		err := frame.undo(ctx, r, receipt)
		if err == nil {
			return Result{}
		}
		failure := r.toolFailure(ctx, err)
		scrub := r.receiptScrubber(frame, receipt)
		failure.Message = scrub(failure.Message)
		for i, problem := range failure.Problems {
			failure.Problems[i].Message = scrub(problem.Message)
		}
		return Result{Failure: failure}
	}).Failure
}

// undoByCall runs another tool as the undo. Its arguments are validated like any others. It
// passes no gate, since the person who asked for the undo has decided.
func (r *Request) undoByCall(ctx context.Context, call *change.Template, receipt change.Receipt) *Failure {
	e := r.registry.find(call.Tool)
	if e == nil || e.def.Risk == R5 {
		return notUndone(r.name(), "its undo calls "+call.Tool+", which is not offered")
	}
	filled, err := call.Fill(change.Values{Arguments: r.arguments().Tree, Result: receipt.Own, Before: receipt.Before})
	if err != nil {
		return notUndone(r.name(), err.Error())
	}
	undo := Call{Name: call.Tool, Conversation: r.Call().Conversation}
	if key := r.Call().IdempotencyKey; key != "" {
		undo.IdempotencyKey = key + "-undo"
	}
	req := r.registry.newRequest(e.withRisk(max(e.def.Risk, R2)), &undo)
	result := req.guarded(ctx, func() (result Result) {
		if _, result.Failure = req.read(filled.Append(nil)); result.Failure == nil {
			req.run(ctx, &result)
		}
		return result
	})
	if result.Failure == nil && result.extras != nil && result.extras.unfit != "" {
		// It has run, and may have done a part of its work, so it is not simply tried again.
		failure := notUndone(r.name(), r.Scrub(call.Tool+" failed: "+result.extras.unfit))
		failure.cause = change.ErrChecked
		return failure
	}
	if result.Failure != nil {
		result.Failure = &Failure{Code: result.Failure.Code, Message: r.Scrub(result.Failure.Error()), cause: result.Failure.cause}
	}
	return result.Failure
}

func whyNoUndo(def *Definition) string { return cmp.Or(def.UndoNote, "the tool declares no undo") }

func notUndone(name, reason string) *Failure {
	return failed(CodeToolError, "%s was not undone: %s", name, reason).Failure
}
