package govern

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"time"

	"github.com/riverqueue/river"

	"github.com/helve/helve/internal/ledger"
)

// The listeners that are functions. A webhook goes by the digest of its URL, which may hold a secret.
const (
	toNeedsPerson = "hook"
	toEnded       = "ended"
)

// notifyJob tells one listener of one change. The operation as it then was is kept as one
// of its parts, where it is sealed and can be erased.
type notifyJob struct {
	To        string `json:"to"`
	MessageID string `json:"messageId"`
	Operation string `json:"operation"`
}

func (notifyJob) Kind() string { return "helve_notify" }

// deliveryWindow is longer than all the tries of a notification take.
const deliveryWindow = 72 * time.Hour

// InsertOpts allows for about two days of River's growing waits.
func (j notifyJob) InsertOpts() river.InsertOpts {
	if j.To == toEnded {
		return river.InsertOpts{Queue: endedQueue, MaxAttempts: 16}
	}
	return river.InsertOpts{Queue: notificationsQueue, MaxAttempts: 16}
}

func (j notifyJob) part() string { return partNotification + j.MessageID }

// notify queues a notification for each listener to the state that an operation has just entered.
func (t *txn) notify(op *operation) {
	for _, to := range t.g.listeners(op) {
		job := notifyJob{To: to, MessageID: "msg_" + rand.Text(), Operation: op.ID}
		then := op.snapshot()
		then.Version = op.nextVersion()
		op.setPart(job.part(), marshal(then))
		t.AddJob(job)
	}
	if op.State == Unknown || op.State == UndoFailed {
		now := op.snapshot()
		t.AfterCommit(func() {
			t.g.log.WarnContext(t.Context, "helve: an operation needs a person", "operation", now.ID, "tool", now.Tool, "state", now.State, "reason", now.Reason)
		})
	}
}

func (g *Governor) listeners(op *operation) (listeners []string) {
	// The process that ends an operation, such as the helve command, need not be the host.
	if op.State.hasEnded() && (op.NotifyEnd || g.ended != nil) {
		listeners = append(listeners, toEnded)
	}
	if !op.State.needsPerson() {
		return listeners
	}
	if g.needsPerson != nil {
		listeners = append(listeners, toNeedsPerson)
	}
	for _, w := range g.webhooks {
		listeners = append(listeners, g.webhookName(w))
	}
	return listeners
}

func (g *Governor) webhookName(w webhook) string {
	return g.ledger.Keys.Ring().Digest("webhook", w.url)
}

// errNotDelivered is what River stores. A listener's own error could hold personal data.
var errNotDelivered = errors.New("the notification was not delivered; the log says why")

func (g *Governor) deliver(ctx context.Context, job *river.Job[notifyJob]) error {
	n := job.Args
	op, err := g.load(ctx, n.Operation, partArguments, n.part())
	if errors.Is(err, ErrNotFound) || err == nil && op.parts[n.part()] == nil {
		return nil // it was erased, or delivered before a crash
	}
	if err != nil {
		return err
	}
	var then Operation
	if err := json.Unmarshal(op.parts[n.part()], &then); err != nil {
		return err
	}
	then.Seq = op.Seq
	then.Arguments = op.Arguments
	then.Link = op.Link
	then.tenantAttribute = op.tenantAttribute

	if !g.tell(ctx, n, then, job.Attempt) && job.Attempt < job.MaxAttempts {
		return errNotDelivered
	}
	return g.ledger.Write(ctx, func(t *ledger.Txn) error {
		t.DeletePart(n.Operation, n.part())
		return nil
	})
}

// tell passes an operation to one listener, and reports false if that should be tried again.
func (g *Governor) tell(ctx context.Context, n notifyJob, op Operation, attempt int) bool {
	err := errors.New("this process has no such listener")
	switch {
	case n.To == toNeedsPerson && g.needsPerson != nil:
		err = g.needsPerson(ctx, op)
	case n.To == toEnded && g.ended != nil:
		err = g.ended(ctx, op)
	}
	for _, w := range g.webhooks {
		if n.To == g.webhookName(w) {
			err = w.post(ctx, n.MessageID, op)
		}
	}
	if err != nil {
		g.log.WarnContext(ctx, "helve: a notification was not delivered", "operation", op.ID, "try", attempt, "error", err)
	}
	return err == nil || errors.Is(err, errGone)
}
