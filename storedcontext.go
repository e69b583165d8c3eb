package helve

import (
	"context"
	"errors"
)

// WithStoredContext adds a hook that prepares the context of stored calls and undos.
// Those run later, perhaps in another process, so their context has the principal but
// none of the values that the caller or middleware had put in it.
//
// The tool gets the values of the context that the hook returns. Its principal, deadline
// and cancellation stay as they were. If the hook returns an error or panics, the tool
// does not run, and the failure has CodeToolError. Hooks are called in the order in which
// they were added, before every try, and concurrently for different calls.
func WithStoredContext(prepare func(context.Context, *Request) (context.Context, error)) Option {
	return func(s *settings) { s.contextHooks = append(s.contextHooks, prepare) }
}

type contextHook func(context.Context, *Request) (context.Context, error)

// prepare returns the context in which a stored call runs or is undone. With a failure,
// it returns the context as far as it was prepared.
func (r *Request) prepare(ctx context.Context) (context.Context, *Failure) {
	ctx = WithPrincipal(ctx, *r.storedFor)
	for _, hook := range r.registry.contextHooks {
		values, err := r.callHook(ctx, hook)
		if err != nil {
			message := r.name() + " did not run: its context could not be prepared: " + r.Scrub(err.Error())
			return ctx, &Failure{Code: CodeToolError, Message: message, cause: err}
		}
		ctx = WithPrincipal(preparedContext{ctx, values}, *r.storedFor)
	}
	return ctx, nil
}

// callHook returns a context that is not nil, or an error.
func (r *Request) callHook(ctx context.Context, hook contextHook) (values context.Context, err error) {
	panicked := r.guarded(ctx, func() Result {
		values, err = hook(ctx, r)
		return Result{}
	})
	switch {
	case panicked.Failure != nil:
		return nil, errors.New("the hook panicked; see the log")
	case err == nil && values == nil:
		return nil, errors.New("the hook returned no context")
	}
	return values, err
}

// preparedContext adds a hook's values to the gate's context. Even a hook that starts
// from a new context cannot cut the tool off from the gate's cancellation or its values.
type preparedContext struct {
	context.Context
	values context.Context
}

func (c preparedContext) Value(key any) any {
	if value := c.values.Value(key); value != nil {
		return value
	}
	return c.Context.Value(key)
}
