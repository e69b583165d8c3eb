package gateway

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
)

const (
	// smallBody is the size up to which a request never waits for memory.
	smallBody = 16 << 10
	// maxReading is how many large bodies are read at once, and maxBodyWeight what those
	// that are being answered may weigh together.
	maxReading    = 3
	maxBodyWeight = 12 << 20
	// maxReadingForOne leaves a turn for others, however slowly one user uploads.
	maxReadingForOne = maxReading - 1
	// bodyPatience is how long a request waits for its turn.
	bodyPatience = 45 * time.Second
)

// bodyLimiter has large requests take turns, since each takes many times its size in memory.
type bodyLimiter struct {
	reading, weight *semaphore.Weighted
	// shares has a *semaphore.Weighted for each user who has sent a large body.
	shares *sync.Map
}

func newBodyLimiter() bodyLimiter {
	return bodyLimiter{semaphore.NewWeighted(maxReading), semaphore.NewWeighted(maxBodyWeight), new(sync.Map)}
}

func (l bodyLimiter) shareOf(ctx context.Context) *semaphore.Weighted {
	by, _ := helve.PrincipalFrom(ctx)
	share, _ := l.shares.LoadOrStore(by.ID, semaphore.NewWeighted(maxReadingForOne))
	return share.(*semaphore.Weighted)
}

// limit passes a request on once there is memory for its body.
func (l bodyLimiter) limit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength >= 0 && r.ContentLength <= smallBody {
			next.ServeHTTP(w, r)
			return
		}
		weight, err := l.admit(r)
		if err != nil {
			w.Header().Set("Retry-After", "10")
			fail(w, http.StatusTooManyRequests, "nothing was done: too many large requests are under way. Try again later")
			return
		}
		defer l.weight.Release(weight)
		next.ServeHTTP(w, r)
	})
}

// admit reads a body ahead, and returns the weight that it has acquired. The request keeps
// its whole body, and any error in reading it is left for the handler to meet.
func (l bodyLimiter) admit(r *http.Request) (weight int64, _ error) {
	var start bytes.Buffer
	rest := r.Body
	r.Body = io.NopCloser(io.MultiReader(&start, rest))
	if _, err := io.CopyN(&start, rest, smallBody+1); err != nil {
		return 0, nil // it has ended, so it is small
	}

	ctx, cancel := context.WithTimeout(r.Context(), bodyPatience)
	defer cancel()
	for _, turn := range []*semaphore.Weighted{l.shareOf(ctx), l.reading} {
		if err := turn.Acquire(ctx, 1); err != nil {
			return 0, err
		}
		defer turn.Release(1)
	}
	start.Grow(int(min(max(r.ContentLength, 0), maxBody)))
	_, _ = io.CopyN(&start, rest, maxBody-smallBody)

	weight = min(accepted.Weight(start.Bytes()), maxBodyWeight)
	return weight, l.weight.Acquire(ctx, weight)
}
