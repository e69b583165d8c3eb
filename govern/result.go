package govern

import (
	"context"

	"github.com/helve/helve"
)

// Result returns what a model is told of an operation now: its whole result once it has
// succeeded, and until then a failure that says where it stands.
func (g *Governor) Result(ctx context.Context, id string) (helve.Result, error) {
	op, err := g.load(ctx, g.db, id)
	if err != nil {
		return helve.Result{}, err
	}
	return g.answer(op), nil
}
