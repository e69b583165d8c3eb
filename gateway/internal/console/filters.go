package console

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/store"
)

// tidyFilters returns a list's query with each filter as the database has it, whatever spaces
// and letter case it was typed with. It changes the request too, so that the page's form and
// links show what was looked for.
func (c *console) tidyFilters(r *http.Request) (url.Values, error) {
	query := r.URL.Query()
	for key := range query {
		query.Set(key, strings.TrimSpace(query.Get(key)))
	}
	if id := query.Get("operation"); id != "" {
		query.Set("operation", strings.ToLower(id))
	}
	caller := access.From(r.Context())
	for key, name := range map[string]store.Name{"user": store.NameOfUser, "actor": store.NameOfUser, "tool": store.NameOfTool} {
		typed := query.Get(key)
		spelled := typed
		var err error
		switch {
		case typed == "":
			continue
		case caller.SeesAll() && caller.IsUnconfined():
			spelled, err = ledger.Of(c.Governor).DB.Spelling(r.Context(), name, typed)
		case name == store.NameOfTool: // the log would tell others of names that are not theirs to know
			spelled = c.visibleToolNamed(r, typed)
		}
		if err != nil {
			return nil, err
		}
		query.Set(key, spelled)
	}
	r.URL.RawQuery = query.Encode()
	return query, nil
}

// visibleToolNamed returns the name of the caller's tool that differs from a text in letter
// case at most, or else the text.
func (c *console) visibleToolNamed(r *http.Request, text string) string {
	if _, exists := c.Authorizer.Tools.Lookup(r.Context(), text); exists {
		return text
	}
	for _, def := range c.Authorizer.Tools.Definitions(r.Context()) {
		if strings.EqualFold(def.Name, text) {
			return def.Name
		}
	}
	return text
}

// outcomeNamed returns the outcome or state that some words on the screen stand for.
func outcomeNamed(text string) string {
	if strings.EqualFold(text, toBeRetried) || strings.EqualFold(text, queued) {
		return "approved"
	}
	return strings.Join(strings.Fields(strings.ToLower(text)), "_")
}
