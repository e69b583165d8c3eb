package search

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/naming"
)

// Embedder returns a vector for each text, in their order. It gets up to 32 texts of up to
// 1,000 bytes each, and is called concurrently. Its errors are logged.
type Embedder func(ctx context.Context, texts []string) ([][]float32, error)

// These limits are small enough for the servers and models that people run themselves.
const (
	batchSize       = 32
	maxEmbeddedText = 1000
)

const defaultEmbedWait = 2 * time.Second

// WithEmbedder ranks by meaning as well as by words. The embedder gets each query, and the
// name and description of every tool, whoever may see it. The first search starts to embed the
// tools, and a tool is embedded again only if its text changes. While the embedder fails,
// is slow or is still at work on the tools, they are ranked by their words alone.
func WithEmbedder(embed Embedder) Option {
	return func(s *settings) { s.embed = embed }
}

// WithEmbedderWait sets how long a search waits for the vector of its query, and how long
// the first one waits for those of the tools. Zero means 2 seconds.
func WithEmbedderWait(wait time.Duration) Option {
	if wait <= 0 {
		wait = defaultEmbedWait
	}
	return func(s *settings) { s.embedWait = wait }
}

// embeddedText is what an embedder is told of a tool.
func embeddedText(def helve.Definition) string {
	lines := []string{strings.Join(naming.Words(def.Name), " ")}
	if !strings.HasPrefix(def.Description, def.Title) {
		lines = append(lines, def.Title)
	}
	return shorten(strings.Join(append(lines, def.Description), "\n"), maxEmbeddedText)
}

// within calls the embedder and checks its answer. It returns on time even if the embedder does not.
func (embed Embedder) within(ctx context.Context, limit time.Duration, texts []string) ([]vector, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var raw [][]float32
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			if p := recover(); p != nil {
				err = fmt.Errorf("it panicked: %v", p)
			}
			done <- err
		}()
		raw, err = embed(ctx, texts)
	}()
	select {
	case <-ctx.Done():
		return nil, fmt.Errorf("it did not answer within %v", limit)
	case err := <-done:
		if err != nil {
			return nil, err
		}
	}
	if len(raw) != len(texts) {
		return nil, fmt.Errorf("it gave %d vectors for %d texts", len(raw), len(texts))
	}
	vectors := make([]vector, len(raw))
	for i, numbers := range raw {
		if vectors[i] = newVector(numbers); vectors[i] == nil {
			return nil, errors.New("it gave a vector that is empty or not finite")
		}
	}
	return vectors, nil
}
