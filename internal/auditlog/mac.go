package auditlog

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"strconv"
	"strings"

	"github.com/helve/helve/internal/keyring"
	"github.com/helve/helve/internal/store"
)

// encode appends what a MAC covers. It is part of the storage format.
func encode(b []byte, previous string, r *store.Record) []byte {
	for _, n := range []int64{r.Seq, r.At, r.Repairs, r.Duration} {
		b = binary.AppendVarint(b, n)
	}
	texts := []string{previous, r.Kind, r.Outcome, r.Actor, r.Principal, r.Tool, r.Risk, r.Operation, r.Conversation, r.CallID, r.Arguments, r.Detail}
	for _, text := range texts {
		b = binary.AppendUvarint(b, uint64(len(text)))
		b = append(b, text...)
	}
	return b
}

// macs makes and checks the MACs of many records. It is for one goroutine.
type macs struct {
	ring       *keyring.Ring
	generation int64
	hmac       hash.Hash
	buffer     []byte
}

// chained returns the MAC that a record has after the previous one, or "" if it names a
// generation that does not exist.
func (m *macs) chained(previous string, r *store.Record) string {
	if m.hmac == nil || m.generation != r.Generation {
		key := m.ring.ChainKey(r.Generation)
		if key == nil {
			return ""
		}
		m.hmac = hmac.New(sha256.New, key)
		m.generation = r.Generation
	}
	m.buffer = encode(m.buffer[:0], previous, r)
	m.hmac.Reset()
	m.hmac.Write(m.buffer)
	return hex.EncodeToString(m.hmac.Sum(m.buffer[:0]))
}

// follows reports whether a record is genuine, and comes right after the previous MAC.
func (m *macs) follows(previous string, r *store.Record) bool {
	if r.Seal != "" {
		sealedAfter, genuine := checkSeal(m.ring, r)
		return genuine && sealedAfter == previous
	}
	want := m.chained(previous, r)
	return want != "" && hmac.Equal([]byte(r.MAC), []byte(want))
}

// brokenSeal is the seal of a record that was erased although it was not genuine. No check
// accepts it, so the erasure does not hide that.
const brokenSeal = "broken"

// newSeal returns a record's seal: a signature, a space, and the MAC before the record.
func newSeal(ring *keyring.Ring, previous string, r *store.Record) string {
	return ring.Sign(sealedTexts(previous, r)...) + " " + previous
}

func checkSeal(ring *keyring.Ring, r *store.Record) (previous string, genuine bool) {
	signature, previous, _ := strings.Cut(r.Seal, " ")
	return previous, ring.HasSigned(signature, sealedTexts(previous, r)...)
}

func sealedTexts(previous string, r *store.Record) []string {
	return []string{"sealed record", r.MAC, strconv.FormatInt(r.Generation, 10), string(encode(nil, previous, r))}
}

// journalTexts is what the MAC of a record in the journal covers.
func journalTexts(r *store.Record) []string { return []string{"journal", string(encode(nil, "", r))} }

// signer is the [store.Signer] of a ring.
type signer struct{ ring *keyring.Ring }

func (s signer) Generation() int64 { return s.ring.Generation() }

func (s signer) Sign(r *store.Record) string { return s.ring.Sign(journalTexts(r)...) }

func (s signer) Chain(head store.Head, records []store.Record) (store.Head, []store.Usage) {
	m := &macs{ring: s.ring}
	sums := usageSums{}
	for i := range records {
		head = m.append(head, &records[i])
		sums.add(&records[i])
	}
	return head, sums.list()
}

// append gives a record its place after a head, and returns the new head.
func (m *macs) append(head store.Head, r *store.Record) store.Head {
	r.Seq = head.Seq + 1
	r.Generation = m.ring.Generation()
	r.MAC = m.chained(head.MAC, r)
	return store.Head{Seq: r.Seq, MAC: r.MAC}
}
