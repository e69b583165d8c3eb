package govern

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/awaiting"
	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/policy"
	"github.com/helve/helve/internal/store"
)

// Pass is called by the registry for each call that has valid arguments.
func (g *Governor) Pass(ctx context.Context, req *helve.Request, run helve.Next) helve.Result {
	ctx, answered := ledger.TakeAnswered[Operation](ctx)
	ctx, revising := takeRevision(ctx)
	call := req.Call()
	parsed := accepted.From(ctx)
	by, _ := helve.PrincipalFrom(ctx)
	verdict := g.policy.Load().Judge(req, parsed, by)
	switch {
	case verdict.Refusal != "":
		return g.refuse(ctx, req, verdict.Refusal, "%s did not run: %s. Do not repeat the call", call.Name, verdict.Reason)
	case call.Name == outcomeName && awaiting.From(ctx) != nil:
		return g.answerInquiry(ctx, awaiting.From(ctx))
	case parsed.IsBefore && !verdict.Risk.IsRead():
		return g.refuse(ctx, req, helve.CodeDenied, "%s did not run: it needs approval, since %s", call.Name, verdict.Reason)
	case parsed.IsBefore, verdict.Risk.IsRead() && !parsed.Tool.Background && revising == nil:
		return g.passRead(ctx, req, run)
	case !isPlain(by.ID):
		return g.refuse(ctx, req, helve.CodeDenied, "%s did not run: it must be made for someone, and this call has no valid principal", call.Name)
	case g.tenantOf(by) != "" && !isPlain(g.tenantOf(by)):
		return g.refuse(ctx, req, helve.CodeDenied, "%s did not run: its principal's tenant is not plain text of up to %d bytes", call.Name, maxName)
	case call.Conversation != "" && !isPlain(call.Conversation):
		return g.refuse(ctx, req, helve.CodeDenied, "%s did not run: the id of its conversation is not plain text of up to %d bytes", call.Name, maxName)
	case revising != nil && change.HasMask(parsed.Tree, jsontree.MustParse(string(req.MaskedArguments()))):
		return g.refuse(ctx, req, helve.CodeInvalidArguments, "%s was not edited: a secret has moved, so its value must be given again", call.Name)
	case ctx.Err() != nil:
		return g.refuse(ctx, req, helve.CodeCanceled, "%s did not run: the call had already ended", call.Name)
	}
	if revising != nil { // a person has asked to see it, so it waits whatever the rules now say
		verdict.Risk = max(verdict.Risk, helve.R3)
	}
	result, op := g.passWrite(ctx, req, parsed, verdict, revising)
	if op != nil && op.Arguments != nil {
		answered.Operation = &op.Operation
	}
	return result
}

// passRead runs a call that changes nothing. Its result is given out only once it is on record.
func (g *Governor) passRead(ctx context.Context, req *helve.Request, run helve.Next) helve.Result {
	start := time.Now()
	result := run(ctx)
	r := callRecord(ctx, req, result)
	r.Duration = max(time.Since(start), time.Microsecond)
	if id, ok := ctx.Value(readForKey{}).(string); ok && accepted.From(ctx).IsBefore {
		r.Detail = strings.TrimSpace("read by Helve for " + id + ". " + r.Detail)
	}
	if !g.append(ctx, r) {
		return failure(helve.CodeInternal, "the result of %s is withheld, because the call could not be recorded. Try again later", r.Tool)
	}
	return result
}

// passWrite stores a call as an operation, and runs it now if it needs no one's approval.
// It also returns the operation that the result is about, if it has that.
func (g *Governor) passWrite(ctx context.Context, req *helve.Request, parsed accepted.Call, verdict policy.Verdict, revising *revision) (helve.Result, *operation) {
	name := req.Call().Name
	if !g.enter() {
		return failure(helve.CodeInternal, "%s did not run: the service is shutting down", name), nil
	}
	release, err := g.capacity.admitWrite(ctx, accepted.Weight(parsed.Text))
	if err != nil {
		g.running.Done()
		return g.refuse(ctx, req, helve.CodeRateLimited, "%s did not run: %v. Try again later", name, err), nil
	}
	leave := func() {
		release()
		g.running.Done()
	}

	a := g.newAdmission(ctx, req, parsed, verdict)
	a.revising = revising
	op, claimed, err := a.store(ctx)
	if err == nil && claimed {
		return g.runNow(ctx, op, req, leave)
	}
	leave()
	if err != nil {
		return g.notStored(ctx, req, a, err), nil
	}
	if op.isGranted() && !a.background { // no person is to be waited for, so the model gets the result
		op = g.waitAtMost(ctx, op, grantedWait, State.isAtRest)
	}
	if g.wait > 0 && revising == nil {
		op = g.waitAtMost(ctx, op, g.wait, State.hasEnded)
	}
	return op.answer(), op
}

// notStored answers a call whose admission failed.
func (g *Governor) notStored(ctx context.Context, req *helve.Request, a *admission, err error) helve.Result {
	if a.revising != nil {
		a.revising.err = err
	}
	inDoubt := a.triedToCreate && errors.Is(err, store.ErrInDoubt)
	if refusal, ok := errors.AsType[*helve.Failure](err); ok && !inDoubt {
		return g.refuse(ctx, req, refusal.Code, "%s", refusal.Message)
	}
	op := a.fresh
	g.log.ErrorContext(ctx, "helve: a call could not be stored", "tool", op.Tool, "operation", op.ID, "error", err)
	if !inDoubt {
		return failure(helve.CodeInternal, "%s did not run: the call could not be stored. Try again later", op.Tool)
	}
	result := failure(helve.CodeOutcomeUnknown,
		"%s may have been stored as operation %s, and may yet run. Do not repeat it; ask %s, which finds no such operation if it was not stored",
		op.Tool, op.ID, outcomeName)
	result.Operation = op.ID
	return result
}

// runNow runs a write that needs no approval, and then calls done. If the caller leaves,
// it goes on: an interrupted write is worse than a late one.
func (g *Governor) runNow(ctx context.Context, op *operation, req *helve.Request, done func()) (helve.Result, *operation) {
	var result helve.Result
	var latest *operation
	ended := make(chan struct{})
	go func() {
		defer done()
		defer close(ended)
		result, latest = g.run(context.WithoutCancel(ctx), op, req, false)
	}()
	select {
	case <-ended:
		return result, latest
	case <-ctx.Done():
		return op.answer(), nil
	}
}

func failure(code helve.Code, format string, args ...any) helve.Result {
	return helve.Result{Failure: &helve.Failure{Code: code, Message: fmt.Sprintf(format, args...)}}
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
		Kind:         KindCall,
		Outcome:      "ok",
		Actor:        ledger.Actor(by),
		Principal:    by.ID,
		Tool:         call.Name,
		Conversation: call.Conversation,
		CallID:       call.ID,
		Arguments:    string(req.MaskedArguments()),
		Repairs:      req.Repairs(),
	}
	if req.Risk() != helve.Unrated {
		r.Risk = req.Risk().String()
	}
	if result.Failure != nil {
		r.Outcome = string(result.Failure.Code)
		r.Detail = req.Scrub(result.Failure.Error())
	}
	return r
}
