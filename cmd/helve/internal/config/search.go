package config

import (
	"maps"
	"slices"
	"time"

	"github.com/helve/helve/internal/embeddings"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/naming"
	"github.com/helve/helve/search"
)

// Search says how tools are found.
type Search struct {
	// Synonyms has, for a word or phrase, the others that mean the same.
	Synonyms   map[string][]string `json:"synonyms,omitempty"`
	Embeddings *Embeddings         `json:"embeddings"`
}

// Embeddings is an OpenAI-compatible endpoint.
type Embeddings struct {
	URL        string            `json:"url" helve:"secret,pattern=^https?://"`
	Model      string            `json:"model" helve:"min=1"`
	Dimensions int               `json:"dimensions,omitempty" helve:"min=1"`
	APIKey     string            `json:"api_key,omitempty" helve:"secret"`
	Headers    map[string]string `json:"headers,omitempty" helve:"secret"`
	// Timeout is how long a search waits for it.
	Timeout time.Duration `json:"timeout,omitempty" helve:"min=1ms"`
}

func (e *Embeddings) client() embeddings.Client {
	return embeddings.Client{URL: e.URL, Model: e.Model, Dimensions: e.Dimensions, APIKey: e.APIKey, Headers: e.Headers}
}

// Options returns the settings as those of an index.
func (s Search) Options() (options []search.Option) {
	for _, word := range slices.Sorted(maps.Keys(s.Synonyms)) {
		options = append(options, search.WithSynonyms(append([]string{word}, s.Synonyms[word]...)...))
	}
	if s.Embeddings == nil {
		return options
	}
	options = append(options, search.WithEmbedder(s.Embeddings.client().Embed))
	if s.Embeddings.Timeout > 0 {
		options = append(options, search.WithEmbedderWait(s.Embeddings.Timeout))
	}
	return options
}

func (c *Config) checkSearch() (errs []error) {
	hasNoWord := func(text string) bool { return len(naming.Words(text)) == 0 }
	for _, word := range c.Keys("/search/synonyms") {
		same := c.Search.Synonyms[word]
		if len(same) == 0 || hasNoWord(word) || slices.ContainsFunc(same, hasNoWord) {
			errs = append(errs, c.Errorf(jsontree.Pointer("search", "synonyms", word), "give a word and a list of words that mean the same, as in ticket: [issue]"))
		}
	}
	if e := c.Search.Embeddings; e != nil {
		if err := e.client().Check(); err != nil {
			errs = append(errs, c.Errorf("/search/embeddings", "%v", err))
		}
	}
	return errs
}
