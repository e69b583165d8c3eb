// Package search finds tools by what they do, with no need of a model or service.
//
// An [Index] ranks a toolset by names, descriptions, parameters, enum values and
// metadata. It splits camelCase and snake_case, stems English, forgives a typo,
// ignores accents, and reads scripts that have no spaces, such as Chinese.
// It knows everyday words for what APIs do, such as "remove" for "delete".
// [WithSynonyms] adds your own, and [WithEmbedder] adds meaning.
// [Index.Disclose] lets a model do the searching.
package search

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/helve/helve"
)

// maxQuery is the length of the longest query, in bytes.
const maxQuery = 16 << 10

// Index searches a toolset, and follows its changes. It is safe for concurrent use.
type Index struct {
	settings
	tools    helve.Toolset
	meanings *meanings // nil without an embedder

	mu      sync.Mutex
	current *snapshot
	changed <-chan struct{}
}

// Option configures an index.
type Option func(*settings)

type settings struct {
	synonyms  thesaurus // by stem
	embed     Embedder
	embedWait time.Duration
}

// New returns an index of the tools. It is built by the first search, and again by
// the first after each change.
func New(tools helve.Toolset, options ...Option) *Index {
	x := &Index{tools: tools, settings: settings{synonyms: thesaurus{}, embedWait: defaultEmbedWait}}
	for _, option := range options {
		option(&x.settings)
	}
	if x.embed != nil {
		x.meanings = &meanings{embed: x.embed, wait: x.embedWait}
	}
	return x
}

// Find returns up to limit of the caller's tools that match a query, best first,
// with priority breaking ties. A query can be up to 16 KiB long.
func (x *Index) Find(ctx context.Context, query string, limit int) ([]helve.Definition, error) {
	return x.find(ctx, query, limit, func(helve.Definition) bool { return true })
}

// find is Find among the tools that keep accepts.
func (x *Index) find(ctx context.Context, query string, limit int, keep func(helve.Definition) bool) ([]helve.Definition, error) {
	switch {
	case limit < 1:
		return nil, fmt.Errorf("search: the limit must be at least 1, not %d", limit)
	case len(query) > maxQuery:
		return nil, fmt.Errorf("search: the query is %d bytes long, and the limit is %d", len(query), maxQuery)
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	s := x.snapshot()
	var nearness []float32
	if x.meanings != nil {
		nearness = x.meanings.nearness(ctx, s, query)
	}
	var found []helve.Definition
	for name := range s.rank(query, x.synonyms, nearness) {
		if def, visible := x.tools.Lookup(ctx, name); visible && keep(def) {
			found = append(found, def)
			if len(found) == limit {
				break
			}
		}
	}
	return found, ctx.Err()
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
		if x.meanings != nil {
			x.meanings.follow(x.current, catalog)
		}
	}
	return x.current
}
