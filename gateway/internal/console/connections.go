package console

import (
	"errors"
	"net/http"

	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/connection"
)

var (
	errNoSource    = refusal{http.StatusNotFound, "There is no such source to connect to."}
	errForeignLink = refusal{http.StatusForbidden, "This link was made for someone else, and nothing was connected. Your own accounts are under Connections."}
)

// connectionRow is how the caller stands with one source.
type connectionRow struct {
	connection.Status
	Source string
	// KeyHeader is "" unless the person pastes a key.
	KeyHeader string
}

// sourceOf returns the source in a request's path.
func (c *console) sourceOf(r *http.Request) (*connection.Source, error) {
	for _, s := range c.Connections.Sources() {
		if s.Name == r.PathValue("source") {
			return s, nil
		}
	}
	return nil, errNoSource
}

func (c *console) connections(w http.ResponseWriter, r *http.Request) error {
	return c.showConnections(w, r, c.Connections.Sources()...)
}

// connection is where the link of a refused call leads.
func (c *console) connection(w http.ResponseWriter, r *http.Request) error {
	s, err := c.sourceOf(r)
	if err != nil {
		return err
	}
	query := r.URL.Query()
	if query.Has("for") && !c.Connections.IsLinkFor(access.From(r.Context()).Principal(), s, query.Get("for")) {
		return errForeignLink
	}
	return c.showConnections(w, r, s)
}

func (c *console) showConnections(w http.ResponseWriter, r *http.Request, sources ...*connection.Source) error {
	var rows []connectionRow
	for _, s := range sources {
		status, err := c.Connections.Status(r.Context(), access.From(r.Context()).Principal(), s)
		if err != nil {
			return err
		}
		row := connectionRow{Status: status, Source: s.Name}
		if s.OAuth == nil {
			row.KeyHeader = s.Header
		}
		rows = append(rows, row)
	}
	c.render(w, r, http.StatusOK, page{Name: "connections", Section: "connections", Title: "Connections", Data: rows})
	return nil
}

// connect stores a pasted key, or sends the person to the provider.
func (c *console) connect(w http.ResponseWriter, r *http.Request) error {
	s, err := c.sourceOf(r)
	if err != nil {
		return err
	}
	person := access.From(r.Context()).Principal()
	if s.OAuth == nil {
		return c.backToConnections(w, c.Connections.SaveKey(r.Context(), person, s, r.PostForm.Get("key")))
	}
	target, err := c.Connections.Begin(r.Context(), person, s)
	if err != nil {
		return err
	}
	// The policy's form-action would block a redirect to another site, so a page leads there.
	w.Header().Set("Refresh", "0; url="+target)
	c.render(w, r, http.StatusOK, page{Name: "connecting", Section: "connections", Title: "Connecting to " + s.Name, Data: target})
	return nil
}

// finishConnecting is where the provider sends the person back. Its state stands in for a form's token.
func (c *console) finishConnecting(w http.ResponseWriter, r *http.Request) error {
	s, err := c.sourceOf(r)
	if err != nil {
		return err
	}
	return c.backToConnections(w, c.Connections.Finish(r.Context(), access.From(r.Context()).Principal(), s, r.URL.Query()))
}

func (c *console) disconnect(w http.ResponseWriter, r *http.Request) error {
	s, err := c.sourceOf(r)
	if err != nil {
		return err
	}
	return c.backToConnections(w, c.Connections.Disconnect(r.Context(), access.From(r.Context()).Principal(), s))
}

// backToConnections answers a change, given its error.
func (c *console) backToConnections(w http.ResponseWriter, err error) error {
	if refused, ok := errors.AsType[connection.Refusal](err); ok {
		return refusal{http.StatusBadRequest, sentence(refused.Error())}
	}
	if err == nil {
		c.redirect(w, "/connections")
	}
	return err
}
