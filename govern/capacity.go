package govern

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/semaphore"
)

// The limits on the writes that one process has in flight.
const (
	maxWrites = 2048
	// Those that weigh more than smallWeight share maxWeight, and wait up to weightPatience for it.
	smallWeight    = 16 << 10
	maxWeight      = 24 << 20
	weightPatience = time.Minute
)

// capacity bounds the work that one process takes on, and so its memory.
type capacity struct {
	writes, weight, workers *semaphore.Weighted
}

func newCapacity(workers int) *capacity {
	return &capacity{
		writes:  semaphore.NewWeighted(maxWrites),
		weight:  semaphore.NewWeighted(maxWeight),
		workers: semaphore.NewWeighted(int64(workers)),
	}
}

// admitWrite makes room for a write that a caller waits for, or says why there is none.
func (c *capacity) admitWrite(ctx context.Context, weight int64) (release func(), _ error) {
	if !c.writes.TryAcquire(1) {
		return nil, fmt.Errorf("%d writes are already under way", maxWrites)
	}
	ctx, cancel := context.WithTimeout(ctx, weightPatience)
	defer cancel()
	unload, err := c.load(ctx, weight)
	if err != nil {
		c.writes.Release(1)
		return nil, errors.New("too many large writes are under way")
	}
	return func() {
		unload()
		c.writes.Release(1)
	}, nil
}

// load waits until there is room for arguments of some weight. Small ones never wait.
func (c *capacity) load(ctx context.Context, weight int64) (unload func(), _ error) {
	if weight <= smallWeight {
		return func() {}, nil
	}
	weight = min(weight, maxWeight)
	if err := c.weight.Acquire(ctx, weight); err != nil {
		return nil, err
	}
	return func() { c.weight.Release(weight) }, nil
}
