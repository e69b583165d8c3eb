package keyring

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/helve/helve/internal/store"
)

// Source says where the operator's keys come from.
type Source struct {
	// Key is the current key. If it is nil, it is read from File.
	Key  []byte
	File string
	// Previous are keys that the database may still be under.
	Previous [][]byte
}

// read returns the current key and then the previous ones.
func (s Source) read(mayCreate bool) (_ [][]byte, err error) {
	if s.Key == nil {
		if s.Key, err = readKeyFile(s.File, mayCreate); err != nil {
			return nil, err
		}
	}
	all := append([][]byte{s.Key}, s.Previous...)
	for _, key := range all {
		if err := checkKey(key); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Keeper has the latest ring of a database, and follows rotations by other processes.
type Keeper struct {
	db   *store.DB
	ring atomic.Pointer[Ring]

	mu           sync.Mutex
	source       Source
	operatorKeys [][]byte
}

// Open migrates a database's tables, if the operator's keys fit it.
func Open(ctx context.Context, db *store.DB, source Source) (*Keeper, error) {
	k := &Keeper{db: db, source: source}
	err := db.Migrate(ctx, func(known store.StoredKeys) (_ string, err error) {
		isNew := known == store.StoredKeys{}
		if k.operatorKeys, err = source.read(isNew); err != nil {
			return "", err
		}
		ring, err := unlock(known, k.operatorKeys)
		if err != nil {
			return "", err
		}
		k.ring.Store(ring)
		return ring.stored, nil
	})
	return k, err
}

// Ring returns the keys as this process last saw them.
func (k *Keeper) Ring() *Ring { return k.ring.Load() }

// SetSource gives a running process the operator's new keys, ahead of a rotation.
func (k *Keeper) SetSource(source Source) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.source = source
}

// Reload returns the keys as the database has them now.
func (k *Keeper) Reload(ctx context.Context) (*Ring, error) {
	seen := k.Ring()
	stored, err := k.db.Keyring(ctx)
	if err != nil || stored == seen.stored {
		return seen, err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	ring, err := unwrap(stored, k.operatorKeys)
	if errors.Is(err, ErrWrongKey) {
		ring, err = k.unwrapWithNewKeys(stored)
	}
	if err != nil {
		return seen, err
	}
	// If this fails, a reload that began later has brought a ring at least as new.
	k.ring.CompareAndSwap(seen, ring)
	return k.Ring(), nil
}

// unwrapWithNewKeys reads the operator's keys again, since their file or source may have changed.
func (k *Keeper) unwrapWithNewKeys(stored string) (*Ring, error) {
	operatorKeys, err := k.source.read(false)
	if err != nil {
		return nil, err
	}
	ring, err := unwrap(stored, operatorKeys)
	if err != nil {
		return nil, fmt.Errorf("the key has been rotated; give this process the new one: %w", err)
	}
	k.operatorKeys = operatorKeys
	return ring, nil
}

// RingWith returns a ring that has a generation, if any has. Another process may have
// added it since this one last looked.
func (k *Keeper) RingWith(ctx context.Context, generation int64) (*Ring, error) {
	if ring := k.Ring(); generation <= ring.Generation() {
		return ring, nil
	}
	return k.Reload(ctx)
}

// Open opens a sealed value with the keys of its generation.
func (k *Keeper) Open(ctx context.Context, binding []string, sealed store.Sealed) ([]byte, error) {
	ring, err := k.RingWith(ctx, sealed.Generation)
	if err != nil {
		return nil, err
	}
	return ring.Open(binding, sealed)
}

// Successor is a ring that is to take another's place.
type Successor struct {
	*Ring
	replaces string
}

// Store adds the replacement to a change whose signer has the successor's keys.
func (s Successor) Store(c *store.Change) { c.ReplaceKeyring(s.replaces, s.stored) }

// BeginRotation returns the ring with a new generation, under the operator's current key.
// A rotation that was interrupted keeps the generation that it had added, unless the key
// has changed again.
func (k *Keeper) BeginRotation(ring *Ring) Successor {
	next := ring.keys
	if !ring.isRotating() || ring.underPrevious {
		next = next.withGeneration()
	}
	return k.successor(ring, next)
}

// EndRotation returns the ring with its older generations retired.
func (k *Keeper) EndRotation(ring *Ring, anchor store.Head) Successor {
	return k.successor(ring, ring.keys.retired(anchor.String()))
}

func (k *Keeper) successor(ring *Ring, next keys) Successor {
	k.mu.Lock()
	defer k.mu.Unlock()
	return Successor{wrap(next, k.operatorKeys[0]), ring.stored}
}
