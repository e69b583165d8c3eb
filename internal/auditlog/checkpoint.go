package auditlog

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/helve/helve/internal/keyring"
	"github.com/helve/helve/internal/store"
)

// checkpoint stands in for the records that have been pruned. Its JSON is part of the
// storage format. The zero one is that of a log which has never been pruned.
type checkpoint struct {
	// Head is the last record that pruning came to. The chain is checked from there on.
	Head store.Head `json:"head"`
	// Spared tallies the records up to there that were kept for their operations.
	Spared tally `json:"spared"`

	stored string
}

// tally shows whether any of a set of records is missing and, if one is, which.
type tally struct {
	Count int64 `json:"count"`
	Sum   int64 `json:"sum"` // of their numbers
}

func (t *tally) add(seq int64) {
	t.Count++
	t.Sum += seq
}

func (t *tally) remove(seq int64) {
	t.Count--
	t.Sum -= seq
}

// store signs the checkpoint, and has it replace the one that was read.
func (c checkpoint) store(change *store.Change, ring *keyring.Ring) {
	text, _ := json.Marshal(c) // it is plain data
	change.ReplacePruned(c.stored, ring.Sign("checkpoint", string(text))+" "+string(text))
}

func parseCheckpoint(ring *keyring.Ring, stored string) (checkpoint, error) {
	c := checkpoint{stored: stored}
	if stored == "" {
		return c, nil
	}
	signature, text, _ := strings.Cut(stored, " ")
	if !ring.HasSigned(signature, "checkpoint", text) {
		return c, &BrokenError{1, "the note of what has been pruned was changed"}
	}
	return c, json.Unmarshal([]byte(text), &c)
}

// withCheckpoint calls f with the latest keys and checkpoint. A pruning or a rotation in
// another process can make the log look broken to f, which is then called again.
func (l *Log) withCheckpoint(ctx context.Context, f func(*keyring.Ring, checkpoint) error) error {
	ring, stored, err := l.keysAndCheckpoint(ctx)
	if err != nil {
		return err
	}
	for {
		pruned, err := parseCheckpoint(ring, stored)
		if err == nil {
			err = f(ring, pruned)
		}
		if _, broken := errors.AsType[*BrokenError](err); !broken {
			return err
		}
		ringNow, storedNow, readErr := l.keysAndCheckpoint(ctx)
		if readErr != nil {
			return readErr
		}
		if ringNow == ring && storedNow == stored {
			return err
		}
		ring = ringNow
		stored = storedNow
	}
}

func (l *Log) keysAndCheckpoint(ctx context.Context) (*keyring.Ring, string, error) {
	stored, err := l.db.Pruned(ctx)
	if err != nil {
		return nil, "", err
	}
	ring, err := l.keys.Reload(ctx)
	return ring, stored, err
}

// PrunedUpTo returns the number of the last record that pruning came to, or 0.
func (l *Log) PrunedUpTo(ctx context.Context) (seq int64, _ error) {
	err := l.withCheckpoint(ctx, func(_ *keyring.Ring, pruned checkpoint) error {
		seq = pruned.Head.Seq
		return nil
	})
	return seq, err
}
