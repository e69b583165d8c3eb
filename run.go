package helve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/helve/helve/internal/rpcstatus"
)

// run runs the tool. Nothing stands between here and its effects.
func (r *Request) run(ctx context.Context, result *Result) {
	switch err := ctx.Err(); {
	case err != nil:
		*result = failed(interruptionCode(err), "%s did not run: the call had already ended (%v)", r.name(), err)
	case r.notConnected != nil:
		*result = failed(CodeToolError, "%s did not run, since what it acts on could not be read: %s", r.name(), r.notConnected.Message)
	case r.entry.def.Timeout > 0 || r.registry.timeout > 0:
		*result = r.timed(ctx, func(ctx context.Context) (result Result) {
			r.invoke(ctx, &result)
			return result
		})
	default:
		r.invoke(ctx, result)
	}
}

// timed runs f under the tool's timeout, and stops waiting for an f that ignores it.
func (r *Request) timed(ctx context.Context, f Next) Result {
	timeout := cmp.Or(r.entry.def.Timeout, r.registry.timeout)
	if timeout <= 0 {
		return r.guarded(ctx, func() Result { return f(ctx) })
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	done := make(chan Result, 1)
	go func() {
		result := r.internal() // the answer if f calls runtime.Goexit
		defer func() { done <- result }()
		result = r.guarded(ctx, func() Result { return f(ctx) })
	}()
	select {
	case result := <-done:
		return result
	case <-ctx.Done():
	}
	// If the tool has finished at the same moment, its result counts.
	select {
	case result := <-done:
		return result
	default:
		return Result{Failure: r.interrupted(ctx.Err())}
	}
}

// invoke calls the tool, and encodes what it returns.
func (r *Request) invoke(ctx context.Context, result *Result) {
	ran := false
	defer func() {
		if p := recover(); p != nil {
			*result = r.panicked(ctx, p)
			if ran {
				*result = r.unshown()
			}
		}
	}()
	frame := r.takeFrame()
	streamed, err := frame.run(ctx, r)
	if err != nil {
		*result = Result{Failure: r.toolFailure(ctx, err), output: streamed.partial()}
		return
	}
	ran = true
	if streamed != nil {
		result.output = streamed.output()
		err = streamed.unshown
	} else {
		result.output, err = frame.show(r.isWatched())
	}
	if err != nil {
		r.registry.logger().ErrorContext(ctx, "helve: a result could not be encoded", "tool", r.name(), "error", r.Scrub(err.Error()))
		*result = r.unshown()
	}
}

// unshown answers for a call that succeeded but whose result cannot be sent. A
// write stays a success, since a model repeats what it believes has failed.
func (r *Request) unshown() Result {
	message := r.name() + " ran and succeeded, but its result could not be encoded. Do not repeat the call"
	if r.entry.def.Risk >= R2 {
		return Result{output: output{text: message + "."}}
	}
	return failed(CodeInternal, "%s", message)
}

// toolFailure turns a tool's error into what the model reads.
func (r *Request) toolFailure(ctx context.Context, err error) *Failure {
	f := &Failure{Code: CodeToolError}
	chosen, isFailure := errors.AsType[*Failure](err)
	switch {
	case isFailure && chosen != nil:
		f.Message = err.Error()
		switch chosen.Code {
		case "", CodeUnknownTool, CodeApprovalRequired, CodePending, CodeBlocked:
			// These speak for the registry or the gate, so a tool cannot choose them.
		case CodeTimeout, CodeCanceled:
			f.Code = chosen.Code
			if r.entry.def.Risk >= R2 {
				f = r.interrupted(err)
			}
		default:
			f.Code = chosen.Code
		}
		if error(chosen) == err && f.Code != CodeOutcomeUnknown { //nolint:errorlint // a wrapped one has its problems in its text
			f.Message = chosen.Message
			for _, p := range chosen.Problems {
				f.Problems = append(f.Problems, Problem{Path: p.Path, Message: r.Scrub(p.Message)})
			}
		}
	case !r.entry.def.Risk.IsRead() && rpcstatus.LeavesInDoubt(err):
		f.Code = CodeOutcomeUnknown
		f.Message = fmt.Sprintf("%s may or may not have taken effect (%s). Do not repeat it; check first, or tell the user", r.name(), rpcstatus.Text(err))
	case ctx.Err() != nil:
		f = r.interrupted(ctx.Err())
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		f = r.interrupted(err)
	default:
		f.Message = rpcstatus.Text(err)
	}
	f.Message = r.Scrub(f.Message)
	f.cause = err
	return f
}

func interruptionCode(err error) Code {
	if errors.Is(err, context.DeadlineExceeded) {
		return CodeTimeout
	}
	return CodeCanceled
}

// interrupted answers for a tool that was stopped on its way. For a write that
// is never "timeout", which invites a retry.
func (r *Request) interrupted(err error) *Failure {
	f := &Failure{Code: interruptionCode(err), Message: r.name() + " was canceled before it finished", cause: err}
	if f.Code == CodeTimeout {
		f.Message = r.name() + " ran out of time before it finished"
	}
	switch risk := r.entry.def.Risk; {
	case risk >= R2:
		f.Code = CodeOutcomeUnknown
		f.Message = r.name() + " was interrupted, and may or may not have taken effect. Do not repeat it; check first, or tell the user"
	case risk == Unrated:
		f.Message += ". If it changes anything, check whether it did before repeating it"
	}
	return f
}

// guarded returns f's result, or an internal failure if f panics.
func (r *Request) guarded(ctx context.Context, f func() Result) (result Result) {
	defer r.recover(ctx, &result)
	return f()
}

// recover must be deferred directly.
func (r *Request) recover(ctx context.Context, result *Result) {
	if p := recover(); p != nil {
		*result = r.panicked(ctx, p)
	}
}

func (r *Request) panicked(ctx context.Context, p any) Result {
	value := "(withheld: it may quote a secret)"
	if r.entry == nil {
		value = fmt.Sprint(p)
	} else if schema, err := r.entry.tool.schema(); err != nil {
		value = err.Error()
	} else if r.text != "" || !schema.HasSecrets() {
		value = r.Scrub(fmt.Sprint(p))
	}
	r.registry.logger().ErrorContext(ctx, "helve: panic in a call", "tool", r.name(), "panic", value, "stack", string(debug.Stack()))
	return r.internal()
}

func (r *Request) internal() Result {
	if r.used.Load() && !r.Risk().IsRead() {
		return failed(CodeInternal, "%s failed with an internal error, and may have taken effect in part. Check before repeating it", r.name())
	}
	return failed(CodeInternal, "%s failed with an internal error", r.name())
}
