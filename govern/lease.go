package govern

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/helve/helve"
)

// lease tells other processes that an operation's worker is alive.
type lease struct {
	release  func()
	progress atomic.Pointer[helve.Progress] // not yet stored
}

// hold renews an operation's lease until it is released. The context ends if the
// operation is canceled or passes to another worker.
func (g *Governor) hold(ctx context.Context, claimed *operation) (context.Context, *lease) {
	ctx, cancel := context.WithCancel(ctx)
	unlink, released := context.AfterFunc(g.life, cancel), make(chan struct{})
	l := &lease{release: func() {
		unlink()
		cancel()
		close(released)
	}}
	go func() {
		ticker := time.NewTicker(min(g.lease/4, time.Second))
		defer ticker.Stop()
		for {
			select {
			case <-released:
				return
			case <-ticker.C:
			}
			err := g.write(ctx, func(t *txn) error {
				stop, err := t.renew(claimed, l.progress.Swap(nil))
				if stop {
					cancel()
				}
				return err
			})
			if err != nil {
				g.log.WarnContext(ctx, "helve: a lease could not be renewed", "operation", claimed.ID, "error", err)
			}
		}
	}()
	return ctx, l
}

func (t *txn) renew(claimed *operation, progress *helve.Progress) (stop bool, _ error) {
	op, err := t.g.load(t.ctx, t, claimed.ID)
	if err != nil || op.Claim != claimed.Claim || op.State != claimed.State {
		return err == nil && op.Claim != claimed.Claim, err
	}
	text, _ := json.Marshal(cmp.Or(progress, op.Progress)) // a number that JSON lacks gives no progress
	_, err = t.ExecContext(t.ctx, `UPDATE helve_operations SET due_at = $1, queued_at = 0, progress = $2 WHERE id = $3`, t.now.Add(t.g.lease).UnixMicro(), string(text), op.ID)
	return op.Canceled && op.State == Running, err
}

// keepProgress keeps a tool's latest report, to be stored with the next renewal.
func (l *lease) keepProgress(progress helve.Progress) {
	progress.Message = fmt.Sprintf("%.*s", maxReason, progress.Message)
	l.progress.Store(&progress)
}
