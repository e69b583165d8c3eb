package govern_test

import (
	"context"
	"encoding/base64"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/expect"
)

var webhookSecret = "whsec_" + base64.StdEncoding.EncodeToString(testKey)

func TestTheHookHearsOfWhatNeedsAPersonUntilItSucceeds(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		var tries atomic.Int32
		heard := make(chan [2]string, 8)
		r := open(t, database, govern.WithNotify(func(_ context.Context, op govern.Operation) error {
			heard <- [2]string{op.ID, string(op.State)}
			if tries.Add(1) == 1 {
				return errors.New("not now")
			}
			return nil
		}))
		r.set(helve.Definition{Name: "lost", Risk: helve.R2}, returning(nil, context.DeadlineExceeded))
		r.call("jot", `{}`)
		id := r.ask("pay", `{}`)
		r.ask("pay", `{}`)
		expect.Equal(t, receive(t, heard), [2]string{id, "pending"})
		expect.Equal(t, receive(t, heard), [2]string{id, "pending"})
		id = r.call("lost", `{}`).Operation
		expect.Equal(t, receive(t, heard), [2]string{id, "unknown"})
	})
}
