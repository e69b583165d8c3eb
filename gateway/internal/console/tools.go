package console

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/selector"
	"github.com/helve/helve/lint"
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

// tool shows a tool, and answers its form with a call through the gate.
func (c *console) tool(w http.ResponseWriter, r *http.Request) error {
	def, ok := c.Authorizer.Tools.Lookup(r.Context(), r.PathValue("name"))
	if !ok {
		return refusal{http.StatusNotFound, "There is no such tool, or it is not yours to see."}
	}
	data := struct {
		helve.Definition
		Fields   []field
		Findings []lint.Finding
		Size     int
		Result   *helve.Result
	}{Definition: def, Fields: c.schemas.of(def).fields(r.PostForm)}

	if r.Method == http.MethodPost {
		result := c.Authorizer.Tools.Call(r.Context(), helve.Call{Name: def.Name, Arguments: argumentsOf(data.Fields, r.PostForm)})
		if result.Operation != "" { // and reloading the answer must not write again
			c.redirect(w, "/operations/"+url.PathEscape(result.Operation))
			return nil
		}
		data.Result = &result
	}

	// Some findings compare a tool with the others.
	report := lint.Check(c.Authorizer.Tools.Definitions(r.Context()))
	for _, finding := range report.Findings {
		if finding.Tool == def.Name {
			data.Findings = append(data.Findings, finding)
		}
	}
	data.Size = report.Sizes[def.Name]
	c.render(w, r, http.StatusOK, page{Name: "tool", Section: "tools", Title: def.Name, Data: data})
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
