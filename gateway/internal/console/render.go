package console

import (
	"bytes"
	"errors"
	"html/template"
	"maps"
	"net/http"
	"net/url"
	"strconv"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/policy"
)

// page is what a template is given.
type page struct {
	// Name is the template's, and Section the entry of the navigation to mark.
	Name, Section, Title string
	// Problem is shown above the page.
	Problem string
	Data    any

	Caller    access.Caller
	FormToken string
	Query     url.Values
	Health    health
}

// SeesUsage reports whether the overview is offered.
func (p page) SeesUsage() bool { return seesUsage(p.Caller) }

// From returns the query of the same list from another place on: its start, for 0.
func (p page) From(before int64) string {
	query := url.Values{}
	for key := range p.Query {
		if value := p.Query.Get(key); value != "" && key != "before" {
			query.Set(key, value)
		}
	}
	if before > 0 {
		query.Set("before", strconv.FormatInt(before, 10))
	}
	return "?" + query.Encode()
}

// With returns the query of the list's first page, with one more filter.
func (p page) With(key, value string) string {
	p.Query = maps.Clone(p.Query)
	p.Query.Set(key, value)
	return p.From(0)
}

// Filtered reports whether the list shown is less than the whole.
func (p page) Filtered() bool { return p.From(0) != "?" || p.Query.Has("before") }

// before returns where a list's page begins. Nonsense means the start.
func before(r *http.Request) int64 {
	seq, _ := strconv.ParseInt(r.URL.Query().Get("before"), 10, 64)
	return max(seq, 0)
}

func formTokenOf(r *http.Request) string {
	token, _ := r.Context().Value(formTokenKey{}).(string)
	return token
}

// render draws the whole page first, so that a fault never leaves half of one to approve.
func (c *console) render(w http.ResponseWriter, r *http.Request, status int, p page) {
	p.Caller, p.FormToken, p.Query = access.From(r.Context()), formTokenOf(r), r.URL.Query()
	p.Health = c.healthFor(p.Caller)
	var body bytes.Buffer
	if err := c.templates.ExecuteTemplate(&body, p.Name+".html", p); err != nil {
		c.Log.ErrorContext(r.Context(), "console page could not be drawn", "page", p.Name, "error", err)
		http.Error(w, "The page could not be drawn.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // it fails only if the reader has left
}

// refusal is an error whose words are meant for the reader.
type refusal struct {
	status int
	text   string
}

func (r refusal) Error() string { return r.text }

var (
	errNoPage     = refusal{http.StatusNotFound, "There is no such page."}
	errForged     = refusal{http.StatusForbidden, "That form came from another site or an earlier sign-in. Nothing was done. Reload the page and try again."}
	errNotAPerson = refusal{http.StatusForbidden, "The console is for people. An agent's or a monitor's token cannot use it."}
)

// refusalOf returns what to tell the reader of an error, unless it is a fault.
func refusalOf(err error) (refusal, bool) {
	switch {
	case errors.Is(err, govern.ErrNotFound):
		return refusal{http.StatusNotFound, "There is no such operation, or it is not yours to see."}, true
	case errors.Is(err, govern.ErrForbidden):
		return refusal{http.StatusForbidden, sentence(err.Error())}, true
	case errors.Is(err, govern.ErrConflict):
		return refusal{http.StatusConflict, sentence(err.Error())}, true
	}
	return errors.AsType[refusal](err)
}

// handle answers a handler's error with a page.
func (c *console) handle(handler func(http.ResponseWriter, *http.Request) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		err := handler(w, r)
		if err == nil {
			return
		}
		told, ok := refusalOf(err)
		if !ok {
			told = refusal{http.StatusInternalServerError, "Something went wrong. The gateway's log says what."}
			if r.Context().Err() == nil {
				c.Log.ErrorContext(r.Context(), "console request failed", "route", r.Pattern, "error", err)
			}
		}
		c.render(w, r, told.status, page{Name: "error", Title: http.StatusText(told.status), Data: told.text})
	})
}

func (c *console) functions() template.FuncMap {
	return template.FuncMap{
		"base":           func() string { return c.Base },
		"hasConnections": func() bool { return len(c.Connections.Sources()) > 0 },
		"outlook":        func(def helve.Definition) policy.Outlook { return ledger.Of(c.Governor).Policy().OutlookFor(def) },
		"forPeople":      forPeople,
		"list":           func(items ...string) []string { return items },
		"show":           show, "prose": prose, "words": words, "tone": tone, "meaning": meaning,
		"stamp": stamp, "relative": relative, "duration": duration, "count": count,
		"indent": indent, "summary": summary, "metadata": metadata,
		"capital": capital, "decoded": decoded, "beforeOf": beforeOf, "undoOf": undoOf,
		"layOut": layOut, "storedImages": c.storedImages,
	}
}
