package store

import (
	"errors"
	"sync"
	"time"
)

// The most that one commit takes on, so that the changes behind it do not wait long.
const (
	maxGroupChanges = 256
	maxGroupBytes   = 4 << 20
)

// group commits together the changes that arrive while an earlier commit is on its way
// to the disk, so that they share one sync.
type group struct {
	queue   chan queued
	closed  chan struct{}
	writers sync.WaitGroup
}

type queued struct {
	change *Change
	done   chan error
}

// newGroup starts writers. Each calls commit, which returns an error for each change.
func newGroup(writers int, commit func([]*Change) []error) *group {
	g := &group{queue: make(chan queued), closed: make(chan struct{})}
	for range writers {
		g.writers.Go(func() { g.write(commit) })
	}
	return g
}

func (g *group) commit(c *Change) error {
	q := queued{c, make(chan error, 1)}
	timeout := time.NewTimer(queryTimeout)
	defer timeout.Stop()
	select {
	case g.queue <- q:
		return <-q.done
	case <-timeout.C:
		return errors.New("the database is busy or does not answer")
	case <-g.closed:
		return errors.New("the database is closed")
	}
}

func (g *group) write(commit func([]*Change) []error) {
	for {
		var batch []queued
		select {
		case q := <-g.queue:
			batch = g.gather(q)
		case <-g.closed:
			return
		}
		changes := make([]*Change, len(batch))
		for i, q := range batch {
			changes[i] = q.change
		}
		for i, err := range commit(changes) {
			batch[i].done <- err
		}
	}
}

// gather adds the changes that are already waiting to the first.
func (g *group) gather(first queued) []queued {
	batch := []queued{first}
	size := first.change.size
	for len(batch) < maxGroupChanges && size < maxGroupBytes {
		select {
		case q := <-g.queue:
			batch = append(batch, q)
			size += q.change.size
		default:
			return batch
		}
	}
	return batch
}

func (g *group) close() {
	close(g.closed)
	g.writers.Wait()
}
