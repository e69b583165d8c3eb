package ledger

import "context"

type answeredKey struct{}

// Answered is where a governor leaves the operation behind its answer to one call, so that
// the gateway need not read it again. T is govern.Operation, which this package cannot name.
type Answered[T any] struct{ Operation *T }

// WithAnswered returns a context for one call, and where its operation will be.
func WithAnswered[T any](ctx context.Context) (context.Context, *Answered[T]) {
	answered := new(Answered[T])
	return context.WithValue(ctx, answeredKey{}, answered), answered
}

// TakeAnswered returns the place for a call's operation, and a context without it for the
// calls that its tool makes. If no one asked for the operation, the place is unread.
func TakeAnswered[T any](ctx context.Context) (context.Context, *Answered[T]) {
	answered, asked := ctx.Value(answeredKey{}).(*Answered[T])
	if !asked {
		return ctx, new(Answered[T])
	}
	return context.WithValue(ctx, answeredKey{}, nil), answered
}
