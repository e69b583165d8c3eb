package keyring

import (
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/helve/helve/internal/store"
)

// ErrWrongKey says that none of the operator's keys opens the ring.
var ErrWrongKey = errors.New("this is not the key that the database was made with, or that it was last rotated to")

// checkKey refuses an operator's key that is short enough to guess.
func checkKey(key []byte) error {
	if len(key) < 32 {
		return fmt.Errorf("the key has %d bytes, and needs at least 32", len(key))
	}
	return nil
}

func expand(operatorKey []byte, purpose string, size int) []byte {
	key, err := hkdf.Key(sha256.New, operatorKey, nil, purpose, size)
	if err != nil {
		panic(err) // the size is small, and checkKey has seen the key
	}
	return key
}

func wrappingKey(operatorKey []byte) []byte { return expand(operatorKey, "helve keyring 2", 32) }

// wrap encrypts keys with the operator's key.
func wrap(k keys, operatorKey []byte) *Ring {
	text, _ := json.Marshal(k)                                            // they are plain data
	sealed := newAEAD(wrappingKey(operatorKey)).Seal(nil, nil, text, nil) // #nosec G407 -- this AEAD draws its own nonce
	return &Ring{keys: k, operatorKey: operatorKey, stored: base64.StdEncoding.EncodeToString(sealed)}
}

// unwrap opens a stored ring with any of the operator's keys, of which the first is the current one.
func unwrap(stored string, operatorKeys [][]byte) (*Ring, error) {
	sealed, err := base64.StdEncoding.DecodeString(stored)
	if err != nil {
		return nil, errors.New("the database's keys have been damaged; restore it from a backup")
	}
	for i, key := range operatorKeys {
		if text, err := newAEAD(wrappingKey(key)).Open(nil, nil, sealed, nil); err == nil {
			ring := &Ring{stored: stored, operatorKey: key, underPrevious: i > 0}
			return ring, json.Unmarshal(text, &ring.keys)
		}
	}
	return nil, ErrWrongKey
}

// unlock returns the ring of a database in any format, or a new one for a new database.
func unlock(known store.StoredKeys, operatorKeys [][]byte) (*Ring, error) {
	switch {
	case known.Keyring != "":
		return unwrap(known.Keyring, operatorKeys)
	case known.Format1 != "":
		return fromFormat1(known.Format1, operatorKeys)
	}
	return wrap(keys{Digests: randomKey()}.withGeneration(), operatorKeys[0]), nil
}

// fromFormat1 makes a ring whose first generation has the keys that format 1 derived, so
// that its records still verify and its digests still match.
func fromFormat1(check string, operatorKeys [][]byte) (*Ring, error) {
	for i, key := range operatorKeys {
		derived := expand(key, "helve govern 1", 96)
		k := keys{
			Generations: []generation{{Chain: derived[:32], Seal: randomKey()}},
			Digests:     derived[32:64],
			Format1:     derived[64:],
		}
		if digest(k.Digests, "key") == check {
			ring := wrap(k, key)
			ring.underPrevious = i > 0
			return ring, nil
		}
	}
	return nil, ErrWrongKey
}

// IsMigrating reports whether rows of format 1 are still to be trusted. The ring says so
// because it cannot be forged: otherwise a forger could have their rows sealed as genuine.
func (r *Ring) IsMigrating() bool { return r.keys.Format1 != nil }

// EndMigration returns the ring that trusts no more rows of format 1.
func (r *Ring) EndMigration() Successor {
	next := r.keys
	next.Format1 = nil
	return Successor{wrap(next, r.operatorKey), r.stored}
}

// OpenFormat1 opens what format 1 sealed with a binding.
func (r *Ring) OpenFormat1(binding, sealed []byte) ([]byte, error) {
	if r.keys.Format1 == nil {
		return nil, ErrNotAuthentic
	}
	data, err := newAEAD(r.keys.Format1).Open(nil, nil, sealed, binding)
	if err != nil {
		return nil, ErrNotAuthentic
	}
	return data, nil
}
