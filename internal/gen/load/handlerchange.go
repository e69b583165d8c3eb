package load

import (
	"go/token"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/gen/directive"
	"github.com/helve/helve/internal/gen/model"
)

// This file reads the directives that say what a handler changes, and how that is undone.

// routeBefore is the whole path that a handler's before reads.
type routeBefore struct {
	path string
	pos  token.Pos
}

// handlerBefore reads //helve:before and //helve:watch. Valid says that op has no mistake so
// far, and the result says whether that is still so.
func (r *reader) handlerBefore(h *handler, op *endpoint.Operation, valid bool) bool {
	mistakes := len(r.mistakes)
	for _, a := range h.annotations.named("preview") {
		r.mistake(a.pos, "//helve:preview is for Go functions, and a handler's preview is made from its before; remove it")
	}
	a, stated := r.single(h.annotations, "before")
	if !stated || a.is("none") {
		for _, watch := range h.annotations.named("watch") {
			r.mistake(watch.pos, "//helve:watch needs a read of what the handler changes; add //helve:before GET /path/{args.id}")
		}
		if stated {
			op.Before = "none"
		}
		return valid
	}
	read, ok := r.routeDirective(a)
	if ok && read.Method != http.MethodGet {
		r.mistake(a.argsPos, "a before runs without approval, so it must only read; write //helve:before GET /path/{args.id}")
	}
	op.Before = read.Method + " " + read.Path
	op.Watch = r.watch(h.annotations, func(string, token.Pos) {}) // a response has no known type
	r.routeBefores = append(r.routeBefores, routeBefore{op.BasePath + read.Path, a.argsPos})
	return valid && len(r.mistakes) == mistakes && r.accepted(*op, a.argsPos, "{args.id} reads the arguments")
}

// handlerUndo reads //helve:undo.
func (r *reader) handlerUndo(h *handler, op *endpoint.Operation, valid bool) {
	a, stated := r.single(h.annotations, "undo")
	if !stated {
		return
	}
	fix := "{id} reads the result, and {args.id} the arguments"
	if a.is("restore") || a.is("none") {
		op.Undo = a.tokens[0].Key
		fix = "or name a request, as in //helve:undo DELETE /path/{id}"
	} else if undo, ok := r.routeDirective(a); ok {
		op.Undo = undo.Method + " " + undo.Path
	} else {
		return
	}
	needsBefore := op.Undo == "restore" || strings.Contains(op.Undo, "{before.")
	if needsBefore && (op.Before == "" || op.Before == "none") {
		r.mistake(a.argsPos, "this undo needs the earlier values; add //helve:before GET /path/{args.id}")
	} else if valid {
		r.accepted(*op, a.argsPos, fix)
	}
}

// is reports whether a directive has just the one word.
func (a annotation) is(word string) bool {
	return len(a.tokens) == 1 && a.tokens[0].Kind == directive.Flag && a.tokens[0].Key == word
}

var placeholder = regexp.MustCompile(`\{[^}]*\}`)

// checkRouteBefores reports each before whose route is that of a tool which is rated as a write.
func (r *reader) checkRouteBefores(sets []*model.Set) {
	var writes []endpoint.Operation
	for _, set := range sets {
		for _, op := range set.Endpoints {
			if risk := op.Definition.Risk; op.Method == http.MethodGet && risk != helve.Unrated && !risk.IsRead() {
				writes = append(writes, op)
			}
		}
	}
	for _, before := range r.routeBefores {
		i := slices.IndexFunc(writes, func(op endpoint.Operation) bool {
			return placeholder.ReplaceAllString(op.BasePath+op.Path, "{}") == placeholder.ReplaceAllString(before.path, "{}")
		})
		if i >= 0 {
			def := writes[i].Definition
			r.mistake(before.pos, "%s is a tool rated %s, and a before runs without approval; name a route that only reads, or rate this one risk=R1", def.Name, def.Risk)
		}
	}
}
