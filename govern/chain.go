package govern

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"strconv"
	"strings"

	"github.com/helve/helve/internal/store"
)

// Head names the last record of the audit log. Keep one outside the database, and a
// later [Governor.Verify] can tell if the log has been cut back to before it.
type Head struct {
	Seq int64
	MAC string
}

// String returns the head as "SEQ:MAC".
func (h Head) String() string { return strconv.FormatInt(h.Seq, 10) + ":" + h.MAC }

// MarshalText returns the same text as String.
func (h Head) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

// UnmarshalText reads what String returns.
func (h *Head) UnmarshalText(text []byte) error {
	number, mac, found := strings.Cut(strings.TrimSpace(string(text)), ":")
	seq, err := strconv.ParseInt(number, 10, 64)
	if !found || err != nil || seq < 0 || len(mac) != 2*sha256.Size*int(min(seq, 1)) {
		return errors.New("a head is a record's number, a colon and 64 hexadecimal digits")
	}
	*h = Head{seq, mac}
	return nil
}

// Head returns the head, without verifying anything.
func (g *Governor) Head(ctx context.Context) (Head, error) { return readHead(ctx, g.db) }

// readHead does not look at the last row, so that removing rows from the end leaves a gap.
func readHead(ctx context.Context, q store.Querier) (head Head, _ error) {
	text, err := store.Meta(ctx, q, "head", "0:")
	if err == nil {
		err = head.UnmarshalText([]byte(text))
	}
	return head, err
}

// chain computes MACs. Its encoding is part of the storage format.
type chain struct {
	hmac   hash.Hash
	buffer []byte
}

func newChain(k *keys) *chain { return &chain{hmac: hmac.New(sha256.New, k.chain)} }

func (c *chain) mac(previous string, r *Record) string {
	b := c.buffer[:0]
	for _, n := range []int64{r.Seq, r.At.UnixMicro(), int64(r.Repairs), r.Duration.Microseconds()} {
		b = binary.AppendVarint(b, n)
	}
	for _, text := range []string{previous, string(r.Kind), r.Outcome, r.Actor, r.Principal, r.Tool, r.Risk, r.Operation, r.Conversation, r.CallID, r.Arguments, r.Detail} {
		b = append(binary.AppendUvarint(b, uint64(len(text))), text...)
	}
	c.hmac.Reset()
	c.hmac.Write(b)
	c.buffer = c.hmac.Sum(b[:0])
	return hex.EncodeToString(c.buffer)
}

// ChainError names the first record of the audit log that is not as it was written.
type ChainError struct {
	Seq    int64
	Reason string
}

// Error names the record and the reason.
func (e *ChainError) Error() string {
	return fmt.Sprintf("the audit log is broken at record %d: %s", e.Seq, e.Reason)
}

// Verify checks the whole audit log, and returns its head. Each earlier head must still
// be in it. A log that fails gives a *[ChainError].
func (g *Governor) Verify(ctx context.Context, earlier ...Head) (head Head, _ error) {
	stated, err := g.Head(ctx)
	if err != nil {
		return head, err
	}
	earlier, c := append(earlier[:len(earlier):len(earlier)], stated), newChain(g.keys)
	const changed = "it was changed, or is out of order"
	err = g.each(ctx, RecordFilter{}, func(r *Record) error {
		if r.Seq > head.Seq+1 {
			return &ChainError{head.Seq + 1, "it was removed"}
		}
		if !hmac.Equal([]byte(r.MAC), []byte(c.mac(head.MAC, r))) {
			return &ChainError{r.Seq, changed}
		}
		head = Head{r.Seq, r.MAC}
		for _, h := range earlier {
			if h.Seq == r.Seq && h != head {
				return &ChainError{r.Seq, "it is not the record that the earlier head names, so the log was cut back at or before it"}
			}
		}
		return nil
	})
	if errors.As(err, new(unreadableError)) {
		return head, &ChainError{head.Seq + 1, changed}
	}
	for _, h := range earlier {
		if err == nil && h.Seq > head.Seq {
			err = &ChainError{head.Seq + 1, fmt.Sprintf("it was removed, with all up to record %d", h.Seq)}
		}
	}
	return head, err
}
