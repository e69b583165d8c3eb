// Package keyring holds the keys with which Helve seals and authenticates what it stores.
//
// The operator's key protects only the ring itself, which is kept in the database. The
// ring has generations of random keys. A rotation adds a generation, has everything sealed
// again with it, and then retires the others, so that the old key is of no further use.
package keyring

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/helve/helve/internal/store"
)

// ErrNotAuthentic is the error of a value that was not sealed as it now stands.
var ErrNotAuthentic = errors.New("what is stored for it has been changed")

// Ring is one state of the keys. It never changes, so it is safe for concurrent use.
type Ring struct {
	keys keys
	// stored is the ring as the database has it.
	stored string
	// operatorKey is the key that it is stored under. UnderPrevious says that this is one of
	// the operator's previous keys.
	operatorKey   []byte
	underPrevious bool
}

// keys is what is stored of a ring. Its JSON is part of the storage format.
type keys struct {
	// Digests stays through rotations, since what it has hashed is not kept.
	Digests []byte `json:"digests"`
	// Generations are numbered from 1. The last is the current one.
	Generations []generation `json:"generations"`
	// Format1 opens what format 1 sealed. It goes once all of that has been migrated.
	Format1 []byte `json:"format1,omitempty"`
	// Anchor is the head of the audit log at the end of the last rotation. It keeps whoever
	// has an old key from rewriting the log from some earlier point on.
	Anchor string `json:"anchor,omitempty"`
}

type generation struct {
	// Chain makes the MACs of the audit log. It is kept for ever, to verify them.
	Chain []byte `json:"chain"`
	// Seal seals and signs everything else. It is nil once the generation is retired.
	Seal []byte `json:"seal,omitempty"`
}

func randomKey() []byte {
	key := make([]byte, 32)
	rand.Read(key)
	return key
}

// Generation returns the number of the current generation.
func (r *Ring) Generation() int64 { return int64(len(r.keys.Generations)) }

// generation returns no keys for a number that the ring does not have.
func (r *Ring) generation(n int64) generation {
	if n < 1 || n > r.Generation() {
		return generation{}
	}
	return r.keys.Generations[n-1]
}

// ChainKey returns the key of a generation's records, or nil if there is no such generation.
func (r *Ring) ChainKey(generation int64) []byte { return r.generation(generation).Chain }

// Anchor returns the head of the audit log at the end of the last rotation, or "".
func (r *Ring) Anchor() string { return r.keys.Anchor }

// Digest identifies texts without showing them, even if they are easy to guess.
func (r *Ring) Digest(texts ...string) string { return digest(r.keys.Digests, texts...) }

func digest(key []byte, texts ...string) string {
	mac := hmac.New(sha256.New, key)
	for _, text := range texts {
		fmt.Fprintf(mac, "%d:", len(text))
		_, _ = io.WriteString(mac, text) // a hash takes all
	}
	return hex.EncodeToString(mac.Sum(nil))
}

// derive returns a key for one purpose and one binding. Since each row has a key of its
// own, none is used often enough for random nonces to repeat.
func derive(key []byte, purpose string, binding []string) []byte {
	text := []byte(purpose)
	for _, part := range binding {
		text = binary.BigEndian.AppendUint64(text, uint64(len(part)))
		text = append(text, part...)
	}
	mac := hmac.New(sha256.New, key)
	mac.Write(text)
	return mac.Sum(nil)
}

func newAEAD(key []byte) cipher.AEAD {
	block, err := aes.NewCipher(key)
	if err != nil {
		panic(err) // every key has 32 bytes
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	if err != nil {
		panic(err) // the block is AES
	}
	return aead
}

// Seal encrypts data. It opens only with the same binding, which names its place.
func (r *Ring) Seal(binding []string, data []byte) store.Sealed {
	aead := newAEAD(derive(r.generation(r.Generation()).Seal, "seal", binding))
	return store.Sealed{Generation: r.Generation(), Data: aead.Seal(nil, nil, data, nil)} // #nosec G407 -- this AEAD draws its own nonce
}

// Open returns what Seal was given, or ErrNotAuthentic.
func (r *Ring) Open(binding []string, sealed store.Sealed) ([]byte, error) {
	key := r.generation(sealed.Generation).Seal
	if key == nil {
		return nil, ErrNotAuthentic
	}
	data, err := newAEAD(derive(key, "seal", binding)).Open(nil, nil, sealed.Data, nil)
	if err != nil {
		return nil, ErrNotAuthentic
	}
	return data, nil
}

// Sign returns a signature of texts that stay readable, as "GENERATION:MAC".
func (r *Ring) Sign(texts ...string) string { return r.signWith(r.Generation(), texts) }

func (r *Ring) signWith(generation int64, texts []string) string {
	return fmt.Sprintf("%d:%x", generation, derive(r.generation(generation).Seal, "sign", texts))
}

// HasSigned reports whether a generation that is not retired made the signature.
func (r *Ring) HasSigned(signature string, texts ...string) bool {
	generation := GenerationOf(signature)
	if r.generation(generation).Seal == nil {
		return false
	}
	return hmac.Equal([]byte(signature), []byte(r.signWith(generation, texts)))
}

// GenerationOf returns the generation that a signature claims, or 0.
func GenerationOf(signature string) int64 {
	number, _, _ := strings.Cut(signature, ":")
	generation, _ := strconv.ParseInt(number, 10, 64) // 0 is no generation's
	return generation
}

// isRotating reports whether a rotation has begun and not ended.
func (r *Ring) isRotating() bool { return r.generation(r.Generation()-1).Seal != nil }

// withGeneration returns the keys with a new current generation.
func (k keys) withGeneration() keys {
	k.Generations = append(slices.Clone(k.Generations), generation{Chain: randomKey(), Seal: randomKey()})
	return k
}

// retired returns the keys with none but the current generation able to open anything.
func (k keys) retired(anchor string) keys {
	k.Generations = slices.Clone(k.Generations)
	for i := range len(k.Generations) - 1 {
		k.Generations[i].Seal = nil
	}
	k.Anchor = anchor
	return k
}
