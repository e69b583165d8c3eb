// Package gatetest has a gate for tests of sources.
package gatetest

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
)

// Rating is a gate that lets every call run, and gives every tool one risk.
type Rating helve.Risk

// Install implements helve.Gate.
func (r Rating) Install(*helve.Runner) helve.Installation {
	return helve.Installation{Rate: func(helve.Definition) helve.Risk { return helve.Risk(r) }}
}

// Pass implements helve.Gate.
func (Rating) Pass(ctx context.Context, _ *helve.Request, run helve.Next) helve.Result {
	return run(ctx)
}

// ClaimLostAfter returns a context whose claim passes so many checks, and fails all later ones.
func ClaimLostAfter(ctx context.Context, checks int) context.Context {
	var made atomic.Int64
	return accepted.WithClaim(ctx, func() error {
		if made.Add(1) > int64(checks) {
			return errors.New("the claim was lost")
		}
		return nil
	})
}
