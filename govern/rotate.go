package govern

import (
	"context"

	"github.com/helve/helve"
)

// RotateKey puts the database under the current key, and seals everything in it anew.
// Afterwards that key alone opens it, and those of [WithPreviousKeys] do not. Saved heads
// of the audit log stay valid.
//
// First give every process the new key, with the old one as a previous key. One that has only
// the old key stops working when the rotation begins.
//
// It is recorded as done by someone, whom the caller must have authorized. It can run beside
// other processes, and be run again if it is interrupted.
func (g *Governor) RotateKey(ctx context.Context, by helve.Principal) error {
	return chainError(g.ledger.Rotate(ctx, by))
}
