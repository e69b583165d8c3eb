package govern

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/helve/helve/internal/store"
)

// record gives a record its place in the chain.
func (t *txn) record(r Record) {
	for _, name := range []*string{&r.Outcome, &r.Principal, &r.Tool, &r.Conversation, &r.CallID} {
		*name = bounded(*name, maxName)
	}
	r.Actor, r.Detail, r.Arguments = bounded(r.Actor, 2*maxName), bounded(r.Detail, 8<<10), bounded(r.Arguments, 64<<10)
	r.Seq, r.At = t.head.Seq+1, t.now
	if t.chain == nil {
		t.chain = newChain(t.g.keys)
	}
	r.MAC = t.chain.mac(t.head.MAC, &r)
	t.head, t.records = Head{r.Seq, r.MAC}, append(t.records, r)
}

func bounded(text string, limit int) string {
	if len(text) > limit {
		text = fmt.Sprintf("%s… (%d bytes, SHA-256 %x)", text[:limit], len(text), sha256.Sum256([]byte(text)))
	}
	return store.Clean(text)
}

// insertRecords inserts those that have been added since it was last called.
func (t *txn) insertRecords() error {
	var rows [][]any
	for ; t.inserted < len(t.records); t.inserted++ {
		rows = append(rows, t.records[t.inserted].values())
	}
	return t.g.db.Insert(t.ctx, t.Tx, "helve_audit ("+recordColumns+")", rows)
}

func (t *txn) appendRecords() error {
	if t.records == nil {
		return nil
	}
	if err := t.insertRecords(); err != nil {
		return err
	}
	if err := t.countUsage(); err != nil {
		return err
	}
	return store.SetMeta(t.ctx, t.Tx, "head", t.head.String())
}

// entry is a record on its way into a batch.
type entry struct {
	Record
	done chan error
}

// append adds a record that goes with no change to an operation, and reports whether it is on disk.
func (g *Governor) append(ctx context.Context, r Record) bool {
	e, err := entry{r, make(chan error, 1)}, errors.New("the governor is closed")
	select {
	case g.batch <- e:
		err = <-e.done
	case <-g.closing:
	}
	if err != nil {
		g.log.ErrorContext(ctx, "helve: a call could not be recorded", "tool", bounded(r.Tool, 64), "outcome", r.Outcome, "error", err)
	}
	return err == nil
}

// commitBatches commits together the records that arrive while the last commit is
// on its way to the disk.
func (g *Governor) commitBatches() {
	for {
		var batch []entry
		select {
		case first := <-g.batch:
			batch = append(batch, first)
		case <-g.closing:
			return
		}
		err := g.write(context.Background(), func(t *txn) error {
			// The callers that the last commit released come back while these are inserted.
			for batch = g.gather(batch); len(t.records) < len(batch); batch = g.gather(batch) {
				for _, e := range batch[len(t.records):] {
					t.record(e.Record)
				}
				if err := t.insertRecords(); err != nil {
					return err
				}
			}
			return nil
		})
		for _, e := range batch {
			e.done <- err
		}
		if err != nil { // those that queued behind it would each wait as long to fail
			for _, e := range g.gather(nil) {
				e.done <- err
			}
		}
	}
}

func (g *Governor) gather(batch []entry) []entry {
	for len(batch) < 1024 {
		select {
		case e := <-g.batch:
			batch = append(batch, e)
		default:
			return batch
		}
	}
	return batch
}
