package helve

import (
	"context"
	"encoding/json"
	"math"
	"slices"
	"time"

	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/jsontree"
)

// Runner runs and undoes the calls that a gate has stored. It passes neither
// middleware nor the gate, which is why only the gate has one.
type Runner struct{ registry *Registry }

// Forbidden returns the R5 tools, in order. No list of tools has them.
func (r *Runner) Forbidden() (all []Definition) {
	for name := range r.registry.entries.Range {
		if e := r.registry.find(name.(string)); e != nil && e.def.Risk == R5 && e.def.Name == name {
			all = append(all, e.def.clone())
		}
	}
	slices.SortFunc(all, listOrder)
	return all
}

// StoredCall is all that a gate must keep to run a call later.
type StoredCall struct {
	// Call holds what [Request.Arguments] returned. Those arguments are
	// validated again, but nothing is repaired and no default is filled in.
	Call Call
	// Fingerprint is what [Request.Fingerprint] returned.
	Fingerprint string
	// Target is what [Request.Target] returned. An undo needs the same target, whatever
	// else about the tool has changed. Without one, it needs the same fingerprint.
	Target string
	// TrustTarget lets a call that was stored without a Target be undone although its
	// fingerprint has changed. Set it only when a person has asked for that.
	TrustTarget bool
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

// Attempt is what a gate adds to one run of a request.
type Attempt struct {
	// IdempotencyKey replaces the call's own. Give the same one at each try.
	IdempotencyKey string
	// Risk is the call's own, if a rule has raised it above its tool's. A lower one is ignored.
	Risk Risk
	// Progress, if set, gets what the tool reports, in place of whoever follows the call.
	Progress func(Progress)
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
	req.storedFor = &stored.Principal
	failure = req.guarded(context.Background(), func() Result {
		options := arguments.Options{MaxBytes: math.MaxInt, MaxDepth: jsontree.DefaultDepth, NoRepairs: true, NoDefaults: true, NoFixing: true}
		_, failure := req.readCarefully(stored.Call.Arguments, options)
		return Result{Failure: failure}
	}).Failure
	if failure != nil {
		return nil, failure
	}
	return req, nil
}

// Resume is Inspect for a gate that goes on to decide about the call. It also returns a
// context like the one that Pass gets, with the call's principal.
func (r *Runner) Resume(ctx context.Context, stored StoredCall) (context.Context, *Request, *Failure) {
	req, failure := r.Inspect(stored)
	if failure != nil {
		return ctx, nil, failure
	}
	return gateContext{WithPrincipal(ctx, stored.Principal), req}, req, nil
}

// Run runs a stored call as its principal.
func (r *Runner) Run(ctx context.Context, stored StoredCall) Outcome {
	ctx, req, failure := r.Resume(ctx, stored)
	if failure != nil {
		return Outcome{Result: Result{CallID: stored.Call.ID, Failure: failure}}
	}
	return r.Execute(ctx, req, Attempt{IdempotencyKey: stored.Call.IdempotencyKey})
}

// Execute runs a request that came from Pass or Resume, without reading its arguments
// again. Unlike the function that Pass gets, it also returns what an undo needs.
//
// A request from Resume is a stored call: it runs as its principal, the hooks of
// [WithStoredContext] prepare its context, and observers hear of it.
func (r *Runner) Execute(ctx context.Context, from *Request, attempt Attempt) Outcome {
	req := from.forAttempt(attempt)
	if req.Risk() == R5 {
		return Outcome{Result: Result{CallID: req.id, Failure: blocked(req.name()).Failure}}
	}
	if req.storedFor == nil {
		return req.execute(ctx, attempt)
	}
	start := time.Now()
	ctx, failure := req.prepare(ctx)
	req.isPrepared = true
	req.fields = new(accepted.FieldsFrom(ctx))
	var out Outcome
	if failure == nil {
		out = req.execute(ctx, attempt)
	} else {
		out.Result.Failure = failure
		req.stamp(&out.Result)
	}
	req.registry.observe(ctx, Report{Request: req, Result: out.Result, Start: start, Duration: time.Since(start), Stage: StageStoredRun})
	return out
}

// execute runs the tool, and makes the receipt if it succeeds.
func (r *Request) execute(ctx context.Context, attempt Attempt) Outcome {
	if attempt.Progress != nil {
		ctx = context.WithValue(ctx, listenerKey{}, listener(func(_ context.Context, event Event) {
			if event.Progress != nil {
				attempt.Progress(*event.Progress)
			}
		}))
	}
	ctx, before, wasRead := change.TakeBefore(ctx)
	if plan := r.entry.tool.plan; !wasRead && plan != nil && r.entry.def.Undoable {
		before = r.write().ReadBefore(ctx)
	}
	var out Outcome
	r.run(ctx, &out.Result)
	r.stamp(&out.Result)
	if out.Result.Failure == nil {
		out.Receipt, out.NoUndo = r.receipt(ctx, before, out.Result)
	}
	r.present(&out.Result)
	return out
}

// forAttempt returns a request for one run. Others may still read r, so it stays as it is.
func (r *Request) forAttempt(attempt Attempt) *Request {
	call := r.Call()
	call.IdempotencyKey = attempt.IdempotencyKey
	req := &Request{facts: r.facts, registry: r.registry, frame: r.takeFrame(), repairs: r.repairs, storedFor: r.storedFor, visible: r.visible}
	req.call = &call
	req.fields = r.fields
	req.parsed = r.arguments()
	// An unrated tool may write, so a read's risk would lower it.
	if attempt.Risk > r.Risk() && (r.Risk() != Unrated || !attempt.Risk.IsRead()) {
		req.entry = r.entry.withRisk(attempt.Risk)
	}
	return req
}

// Call makes a stored call anew, as its principal, with other arguments. They
// are repaired and validated, and it passes middleware and the gate. The hooks of
// [WithStoredContext] prepare its context. It is for a gate that lets a person edit a call.
func (r *Runner) Call(ctx context.Context, original StoredCall, arguments json.RawMessage) Result {
	req, failure := r.Inspect(original)
	if failure == nil {
		ctx, failure = req.prepare(ctx)
	}
	if failure != nil {
		return Result{CallID: original.Call.ID, Failure: failure}
	}
	return r.registry.Call(withVisibility(ctx, nil), Call{ID: original.Call.ID, Name: original.Call.Name, Arguments: arguments, Conversation: original.Call.Conversation})
}
