package console

import (
	"cmp"
	"net/http"

	"github.com/helve/helve"
)

func (c *console) tools(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	p, status := page{Name: "tools", Section: "tools", Title: "Tools"}, http.StatusOK
	var found []helve.Definition
	_, err := helve.Select(c.Authorizer.Tools, query.Get("select"))
	if err != nil {
		p.Problem, status = sentence(err.Error()), http.StatusBadRequest
	} else if found, err = c.Authorizer.Find(r.Context(), query.Get("select"), query.Get("q")); err != nil {
		return err
	}
	// A tool has no number of its own, so its page is named by how many come before.
	start := min(before(r), int64(len(found)))
	data := struct {
		Tools []helve.Definition
		Total int
		Next  int64
	}{Tools: found[start:], Total: len(found)}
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
