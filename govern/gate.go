package govern

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
)

// Pass is called by the registry for each call that has valid arguments.
func (g *Governor) Pass(ctx context.Context, req *helve.Request, run helve.Next) helve.Result {
	call, parsed := req.Call(), accepted.From(ctx)
	by, _ := helve.PrincipalFrom(ctx)
	v := g.policy.judge(req, parsed, by)
	switch {
	case v.refuse != "":
		return g.refuse(ctx, req, v.refuse, "%s did not run: %s. Do not repeat the call", call.Name, v.reason)
	case v.risk.IsRead() && !parsed.Tool.Background:
		return g.read(ctx, req, run)
	case !isPlain(by.ID):
		return g.refuse(ctx, req, helve.CodeDenied, "%s did not run: it must be made for someone, and this call has no valid principal", call.Name)
	case call.Conversation != "" && !isPlain(call.Conversation):
		return g.refuse(ctx, req, helve.CodeDenied, "%s did not run: the id of its conversation is not plain text of up to %d bytes", call.Name, maxName)
	case ctx.Err() != nil:
		return g.refuse(ctx, req, helve.CodeCanceled, "%s did not run: the call had already ended", call.Name)
	case !g.enter():
		return failure(helve.CodeInternal, "%s did not run: the service is shutting down", call.Name)
	}

	op, isNew, err := g.admit(ctx, req, parsed, v)
	if err == nil && isNew && op.State == Running {
		return g.runNow(ctx, op, req)
	}
	g.running.Done()
	if refusal, ok := errors.AsType[*helve.Failure](err); ok {
		return g.refuse(ctx, req, refusal.Code, "%s", refusal.Message)
	} else if err != nil {
		g.log.ErrorContext(ctx, "helve: a call could not be stored", "tool", call.Name, "error", err)
		return failure(helve.CodeInternal, "%s did not run: the call could not be stored. Try again later", call.Name)
	}
	if g.wait > 0 {
		op = g.waitFor(ctx, op, g.wait)
	}
	return g.answer(op)
}

func failure(code helve.Code, format string, args ...any) helve.Result {
	return helve.Result{Failure: &helve.Failure{Code: code, Message: fmt.Sprintf(format, args...)}}
}

// read runs a call that changes nothing. Its result is given out only once it is on record.
func (g *Governor) read(ctx context.Context, req *helve.Request, run helve.Next) helve.Result {
	start := time.Now()
	result := run(ctx)
	r := callRecord(ctx, req, result)
	r.Duration = max(time.Since(start), time.Microsecond)
	if !g.append(ctx, r) {
		return failure(helve.CodeInternal, "the result of %s is withheld, because the call could not be recorded. Try again later", r.Tool)
	}
	return result
}

func (g *Governor) refuse(ctx context.Context, req *helve.Request, code helve.Code, format string, args ...any) helve.Result {
	result := failure(code, format, args...)
	g.append(ctx, callRecord(ctx, req, result))
	return result
}

// observe records the calls that were answered before the gate.
func (g *Governor) observe(ctx context.Context, report helve.Report) {
	if report.Stage < helve.StageGate {
		g.append(ctx, callRecord(ctx, report.Request, report.Result))
	}
}

func callRecord(ctx context.Context, req *helve.Request, result helve.Result) Record {
	call := req.Call()
	by, _ := helve.PrincipalFrom(ctx)
	r := Record{
		Kind: KindCall, Outcome: "ok", Actor: actor(by), Principal: by.ID, Tool: call.Name,
		Conversation: call.Conversation, CallID: call.ID, Arguments: string(req.MaskedArguments()), Repairs: req.Repairs(),
	}
	if req.Risk() != helve.Unrated {
		r.Risk = req.Risk().String()
	}
	if result.Failure != nil {
		r.Outcome, r.Detail = string(result.Failure.Code), req.Scrub(result.Failure.Error())
	}
	return r
}

// actor names who acts, with the credential that they came with.
func actor(by helve.Principal) string {
	if via := by.Attributes[Via]; via != "" {
		return by.ID + " via " + via
	}
	return by.ID
}

// runNow runs a write that needs no approval. If the caller leaves, it goes on: an
// interrupted write is worse than a late one.
func (g *Governor) runNow(ctx context.Context, op *operation, req *helve.Request) helve.Result {
	done := make(chan helve.Result, 1)
	go func() {
		defer g.running.Done()
		done <- g.run(context.WithoutCancel(ctx), op, req, false)
	}()
	select {
	case result := <-done:
		return result
	case <-ctx.Done():
		return g.answer(op)
	}
}
