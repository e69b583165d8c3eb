package ledger

import "context"

type reachKey struct{}

// WithReach returns a context whose caller may learn only of the operations of some tools.
// The governor's own tool, which tells of an operation, keeps to that.
func WithReach(ctx context.Context, reaches func(tool string) bool) context.Context {
	return context.WithValue(ctx, reachKey{}, reaches)
}

// Reaches reports whether the context's caller may learn of a tool's operations.
func Reaches(ctx context.Context, tool string) bool {
	reaches, limited := ctx.Value(reachKey{}).(func(string) bool)
	return !limited || reaches(tool)
}
