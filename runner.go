package helve

import (
	"context"
	"encoding/json"
	"errors"
	"math"

	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/jsontree"
)

// Runner runs and undoes the calls that a gate has stored. It passes neither
// middleware nor the gate, which is why only the gate has one.
type Runner struct{ registry *Registry }

// StoredCall is all that a gate must keep to run a call later.
type StoredCall struct {
	// Call holds what [Request.Arguments] returned. Those arguments are
	// validated again, but nothing is repaired and no default is filled in.
	Call Call
	// Fingerprint is what [Request.Fingerprint] returned.
	Fingerprint string
	Principal   Principal
}

// Outcome is what came of running a stored call.
type Outcome struct {
	Result Result
	// Receipt is what [Runner.Undo] needs. It is nil unless the call succeeded
	// and can be undone.
	Receipt json.RawMessage
	// NoUndo says why a call that succeeded cannot be undone.
	NoUndo string
}

// Inspect returns a stored call as a request against today's tool, or the
// failure that running it would give: the tool is gone, or its contract has changed.
func (r *Runner) Inspect(stored StoredCall) (req *Request, failure *Failure) {
	name := stored.Call.Name
	e := r.registry.find(name)
	switch {
	case e == nil:
		return nil, unknownTool(name, nil).Failure
	case e.tool.fingerprint() != stored.Fingerprint:
		return nil, failed(CodeDenied, "%s has changed since this call was made, so the call was not carried out", name).Failure
	case e.tool.needsPrincipal && stored.Principal.ID == "":
		return nil, noPrincipal(name).Failure
	}
	req = r.registry.newRequest(e, &stored.Call)
	failure = req.guarded(context.Background(), func() Result {
		options := arguments.Options{MaxBytes: math.MaxInt, MaxDepth: jsontree.DefaultDepth, NoRepairs: true, NoDefaults: true}
		_, failure := req.readCarefully(stored.Call.Arguments, options)
		return Result{Failure: failure}
	}).Failure
	if failure != nil {
		return nil, failure
	}
	return req, nil
}

// Run runs a stored call as its principal.
func (r *Runner) Run(ctx context.Context, stored StoredCall) Outcome {
	req, failure := r.Inspect(stored)
	if failure == nil && req.Risk() == R5 {
		failure = blocked(stored.Call.Name).Failure
	}
	if failure != nil {
		return Outcome{Result: Result{CallID: stored.Call.ID, Failure: failure}}
	}
	var out Outcome
	req.run(WithPrincipal(ctx, stored.Principal), &out.Result)
	req.stamp(&out.Result)
	if out.Result.Failure == nil {
		out.NoUndo = "its result could not be stored" // stands if receipt panics
		req.guarded(ctx, func() Result {
			receipt, err := req.frame.receipt(req)
			if out.Receipt, out.NoUndo = receipt, ""; err != nil {
				out.NoUndo = req.Scrub(err.Error())
			}
			return Result{}
		})
	}
	return out
}

// Undo takes back a stored call that succeeded, as its principal. An error it
// returns is a *Failure.
func (r *Runner) Undo(ctx context.Context, stored StoredCall, receipt json.RawMessage) error {
	req, failure := r.Inspect(stored)
	if failure != nil {
		return failure
	}
	result := req.timed(WithPrincipal(ctx, stored.Principal), func(ctx context.Context) Result {
		tree, err := jsontree.Parse(string(receipt))
		switch {
		case !req.entry.def.Undoable:
			err = errors.New("the tool declares no undo")
		case err == nil:
			err = req.frame.undo(ctx, req, tree.String())
		}
		if err != nil {
			return Result{Failure: req.toolFailure(ctx, err)}
		}
		return Result{}
	})
	if result.Failure != nil {
		return result.Failure
	}
	return nil
}
