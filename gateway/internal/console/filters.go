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
	for _, key := range []string{"user", "actor", "tool", "operation"} {
		if query.Get(key) == "" {
			continue
		}
		spelled, err := c.spell(r, key, query.Get(key))
		if err != nil {
			return nil, err
		}
		query.Set(key, spelled)
	}
	r.URL.RawQuery = query.Encode()
	return query, nil
}

// spell returns what was typed in one filter, as the database has it.
func (c *console) spell(r *http.Request, key, typed string) (string, error) {
	caller := access.From(r.Context())
	governed := ledger.Of(c.Governor)
	// The log has the names of all tenants, and would tell others of some that are not theirs to know.
	knowsAllNames := caller.Audits() || seesUsage(caller) && governed.TenantAttribute == ""
	switch {
	case key == "operation":
		return strings.ToLower(typed), nil
	case key == "actor" && caller.Audits():
		return governed.DB.ActorSpelling(r.Context(), strings.TrimPrefix(typed, "Agent of "))
	case key == "user" && knowsAllNames:
		return governed.DB.Spelling(r.Context(), store.NameOfUser, typed)
	case key == "tool" && knowsAllNames:
		return governed.DB.Spelling(r.Context(), store.NameOfTool, typed)
	case key == "tool":
		return c.visibleToolNamed(r, typed), nil
	}
	return typed, nil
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
