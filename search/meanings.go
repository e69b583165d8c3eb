package search

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/helve/helve"
)

const (
	// batchTimeout is how long an embedder may take over one batch of tools. No search waits for that.
	batchTimeout = time.Minute
	// An embedder that fails is left alone for a time, which doubles while it goes on failing.
	firstPause   = time.Second
	longestPause = time.Minute
)

// meanings keeps a vector for each tool of the latest catalog, and compares queries with them.
type meanings struct {
	embed Embedder
	wait  time.Duration

	mu      sync.Mutex
	catalog *embedded
	// cache has the vectors of queries, and of tools that have left the catalog.
	cache vectorCache
	// filling is closed when the goroutine that embeds the tools ends. It is nil if there is none.
	filling      chan struct{}
	fillingSince time.Time
	pause        time.Duration
	pausedUntil  time.Time
}

// embedded is the tools of one snapshot. Its vectors do not change once none is missing.
type embedded struct {
	of      *snapshot
	texts   []string
	vectors []vector
	missing []int // the tools that have no vector yet
}

// follow takes up a new catalog. A tool whose text is as before keeps its vector.
func (m *meanings) follow(s *snapshot, catalog []helve.Definition) {
	next := &embedded{of: s}
	for _, def := range catalog {
		next.texts = append(next.texts, embeddedText(def))
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	old := map[string]vector{}
	if m.catalog != nil {
		for tool, v := range m.catalog.vectors {
			old[m.catalog.texts[tool]] = v
		}
	}
	for tool, text := range next.texts {
		v := old[text]
		if v == nil {
			v = m.cache.get(text)
		}
		if v == nil {
			next.missing = append(next.missing, tool)
		}
		next.vectors = append(next.vectors, v)
		delete(old, text)
	}
	for text, v := range old {
		m.cache.put(text, v)
	}
	m.catalog = next
}

// nearness says for each tool of a snapshot how near its meaning is to a query's. It
// returns nil if that cannot be known in time.
func (m *meanings) nearness(ctx context.Context, s *snapshot, query string) []float32 {
	query = shorten(strings.TrimSpace(query), maxEmbeddedText)
	if query == "" || len(s.names) == 0 {
		return nil
	}
	tools := m.toolVectors(ctx, s)
	if tools == nil {
		return nil
	}
	asked := m.queryVector(ctx, query)
	if asked == nil {
		return nil
	}
	nearness := make([]float32, len(tools))
	for tool, v := range tools {
		if len(v) != len(asked) {
			m.startOver()
			return nil
		}
		nearness[tool] = v.dot(asked)
	}
	return nearness
}

// toolVectors returns nil unless every tool has its vector. It starts to embed those that
// do not. Only the searches that come just after that wait for it.
func (m *meanings) toolVectors(ctx context.Context, s *snapshot) []vector {
	if done, since := m.startFilling(); done != nil {
		select {
		case <-done:
		case <-ctx.Done():
		case <-time.After(time.Until(since.Add(m.wait))):
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.catalog.of != s || len(m.catalog.missing) > 0 {
		return nil
	}
	return m.catalog.vectors
}

func (m *meanings) startFilling() (done <-chan struct{}, since time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.filling == nil && len(m.catalog.missing) > 0 && !m.isPaused() {
		m.filling = make(chan struct{})
		m.fillingSince = time.Now()
		go m.fill()
	}
	return m.filling, m.fillingSince
}

// fill embeds the tools that lack a vector, until none does or the embedder fails. It belongs
// to no search, and holds the lock except while the embedder works.
func (m *meanings) fill() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for len(m.catalog.missing) > 0 {
		catalog := m.catalog
		batch := catalog.missing[:min(len(catalog.missing), batchSize)]
		var texts []string
		for _, tool := range batch {
			texts = append(texts, catalog.texts[tool])
		}
		m.mu.Unlock()
		vectors, err := m.embed.within(context.Background(), batchTimeout, texts)
		m.mu.Lock()
		if err != nil {
			m.fail(err)
			break
		}
		for i, tool := range batch {
			catalog.vectors[tool] = vectors[i]
		}
		catalog.missing = catalog.missing[len(batch):]
	}
	close(m.filling)
	m.filling = nil
}

func (m *meanings) queryVector(ctx context.Context, query string) vector {
	m.mu.Lock()
	cached, isPaused := m.cache.get(query), m.isPaused()
	m.mu.Unlock()
	if cached != nil || isPaused {
		return cached
	}
	vectors, err := m.embed.within(ctx, m.wait, []string{query})
	m.mu.Lock()
	defer m.mu.Unlock()
	if err != nil {
		if ctx.Err() == nil { // a caller who leaves says nothing about the embedder
			m.fail(err)
		}
		return nil
	}
	m.pause = 0
	m.cache.put(query, vectors[0])
	return vectors[0]
}

// startOver forgets all vectors. Those of different lengths come from different models.
func (m *meanings) startOver() {
	m.mu.Lock()
	defer m.mu.Unlock()
	next := &embedded{of: m.catalog.of, texts: m.catalog.texts, vectors: make([]vector, len(m.catalog.texts))}
	for tool := range next.texts {
		next.missing = append(next.missing, tool)
	}
	m.catalog = next
	m.cache = vectorCache{}
	m.fail(errors.New("the length of its vectors has changed, so the tools will be embedded again"))
}

// isPaused and fail need the lock.
func (m *meanings) isPaused() bool { return time.Now().Before(m.pausedUntil) }

func (m *meanings) fail(err error) {
	if m.isPaused() {
		return // searches that fail together count once
	}
	m.pause = min(max(2*m.pause, firstPause), longestPause)
	m.pausedUntil = time.Now().Add(m.pause)
	slog.Warn("search: the embedder failed, so tools are ranked by their words alone", "error", err, "pause", m.pause)
}
