package govern

import (
	"context"
	"errors"

	"github.com/helve/helve/internal/auditlog"
	"github.com/helve/helve/internal/store"
)

// Head names the last record of the audit log. Keep one outside the database, and a
// later [Governor.Verify] can tell if the log has been cut back to before it.
type Head struct {
	Seq int64
	MAC string
}

// String returns the head as "SEQ:MAC".
func (h Head) String() string { return store.Head(h).String() }

// MarshalText returns the same text as String.
func (h Head) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

// UnmarshalText reads what String returns.
func (h *Head) UnmarshalText(text []byte) error {
	head, err := store.ParseHead(string(text))
	if err == nil {
		*h = Head(head)
	}
	return err
}

// Head returns the head, without verifying anything.
func (g *Governor) Head(ctx context.Context) (Head, error) {
	head, err := g.ledger.Log.Head(ctx)
	return Head(head), err
}

// ChainError names the first record of the audit log that is not as it was written.
type ChainError struct {
	Seq    int64
	Reason string
}

// Error names the record and the reason.
func (e *ChainError) Error() string { return (*auditlog.BrokenError)(e).Error() }

// Verify checks the whole audit log, and returns its head. Each earlier head must still be
// in it, unless [Governor.Prune] has dropped its record. A log that fails gives a *[ChainError].
func (g *Governor) Verify(ctx context.Context, earlier ...Head) (Head, error) {
	var heads []store.Head
	for _, h := range earlier {
		heads = append(heads, store.Head(h))
	}
	head, err := g.ledger.Log.Verify(ctx, heads...)
	return Head(head), chainError(err)
}

// chainError returns the audit log's own error as a *ChainError, and any other as it is.
func chainError(err error) error {
	if broken, ok := errors.AsType[*auditlog.BrokenError](err); ok {
		return (*ChainError)(broken)
	}
	return err
}
