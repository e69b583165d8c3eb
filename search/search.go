// Package search finds tools by what they do, with no model or service.
//
// An [Index] ranks a toolset by names, descriptions, parameters, enum values and
// metadata. It splits camelCase and snake_case, stems English, forgives a typo,
// ignores accents, and reads scripts that have no spaces, such as Chinese.
// [Index.Disclose] lets a model do the searching.
package search

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/helve/helve"
)

// maxQuery is the length of the longest query, in bytes.
const maxQuery = 16 << 10

// Index searches a toolset, and follows its changes. It is safe for concurrent use.
type Index struct {
	settings
	tools helve.Toolset

	mu      sync.Mutex
	current *snapshot
	changed <-chan struct{}
}

// Option configures an index.
type Option func(*settings)

type settings struct {
	synonyms map[string][]string // by stem
}

// WithSynonyms makes each of the words find the others, as with "client" and "customer".
func WithSynonyms(same ...string) Option {
	return func(s *settings) {
		var stems []string
		for _, word := range words(strings.Join(same, " ")) {
			stems = append(stems, stem(word))
		}
		for _, root := range stems {
			s.synonyms[root] = append(s.synonyms[root], stems...)
		}
	}
}

// New returns an index of the tools. It is built by the first search, and again by
// the first after each change.
func New(tools helve.Toolset, options ...Option) *Index {
	x := &Index{tools: tools, settings: settings{synonyms: map[string][]string{}}}
	for _, option := range options {
		option(&x.settings)
	}
	return x
}

// Find returns up to limit of the caller's tools that match a query, best first,
// with priority breaking ties. A query can be up to 16 KiB long.
func (x *Index) Find(ctx context.Context, query string, limit int) ([]helve.Definition, error) {
	switch {
	case limit < 1:
		return nil, fmt.Errorf("search: the limit must be at least 1, not %d", limit)
	case len(query) > maxQuery:
		return nil, fmt.Errorf("search: the query is %d bytes long, and the limit is %d", len(query), maxQuery)
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	var found []helve.Definition
	for name := range x.snapshot().rank(query, x.synonyms) {
		if def, visible := x.tools.Lookup(ctx, name); visible {
			found = append(found, def)
			if len(found) == limit {
				break
			}
		}
	}
	return found, nil
}

func (x *Index) snapshot() *snapshot {
	x.mu.Lock()
	defer x.mu.Unlock()
	select {
	case <-x.changed:
		x.current = nil
	default:
	}
	if x.current == nil {
		var catalog []helve.Definition
		catalog, x.changed = x.tools.Catalog()
		x.current = newSnapshot(catalog)
	}
	return x.current
}
