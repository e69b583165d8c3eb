package console

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/selector"
)

func (c *console) tools(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	p, status := page{Name: "tools", Section: "tools", Title: "Tools"}, http.StatusOK
	var found []helve.Definition
	picked, err := selector.Parse(query.Get("select"))
	if err != nil {
		p.Problem, status = sentence(err.Error()), http.StatusBadRequest
	} else if found, err = c.Authorizer.Find(r.Context(), query.Get("select"), query.Get("q")); err != nil {
		return err
	}
	// An agent gets Helve's own tools with any selector. A person has asked only for what matches.
	found = slices.DeleteFunc(found, func(def helve.Definition) bool {
		return def.Builtin && !picked.Matches(def.Name, def.Risk.String(), def.Metadata)
	})
	// A tool has no number of its own, so its page is named by how many come before.
	start := min(before(r), int64(len(found)))
	data := struct {
		Tools     []helve.Definition
		Total     int
		Next      int64
		Forbidden int
	}{Tools: found[start:], Total: len(found)}
	if access.From(r.Context()).Audits() {
		data.Forbidden = len(ledger.Of(c.Governor).Forbidden())
	}
	if len(data.Tools) > pageSize {
		data.Tools, data.Next = data.Tools[:pageSize], start+pageSize
	}
	p.Data = data
	c.render(w, r, status, p)
	return nil
}

// beforeOf says what a write reads for its preview, or why it reads nothing.
func beforeOf(def helve.Definition) string {
	if def.Previewed {
		return cmp.Or(def.BeforeNote, "declared by the tool")
	}
	return noneBecause(cmp.Or(def.BeforeNote, "the tool declares no before"))
}

// undoOf says how a write is undone, or why it cannot be.
func undoOf(def helve.Definition) string {
	if def.Undoable {
		return cmp.Or(def.UndoNote, "declared by the tool")
	}
	return noneBecause(cmp.Or(def.UndoNote, noUndoDeclared))
}

func noneBecause(reason string) string { return "none (" + reason + ")" }
