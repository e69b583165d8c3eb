package load

import (
	"cmp"
	"go/token"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/gen/directive"
	"github.com/helve/helve/internal/gen/route"
	"github.com/helve/helve/internal/gen/swag"
)

// handler holds what has been read so far about one HTTP handler.
type handler struct {
	function
	swag   swag.Comment
	route  route.Route
	inputs []input // the parameters, and the fields of a form
	bodies []input // more than one is a mistake
}

// operation reads one handler that is a tool.
func (r *reader) operation(f function, inherited settings) endpoint.Operation {
	before := len(r.mistakes)
	h := &handler{function: f, swag: swag.Parse(f.doc)}
	op := endpoint.Operation{Definition: r.handlerDefinition(h, inherited)}
	if !r.route(h, &op) {
		return op
	}
	r.swagInputs(h)
	r.statedInputs(h)
	op.Body = r.body(h) // first, since a form's struct may hold parameters too
	op.Params = r.params(h)
	valid := len(r.mistakes) == before && r.accepted(op, f.pos, "mend its route, parameters or body")
	valid = r.handlerBefore(h, &op, valid)
	r.handlerUndo(h, &op, valid)
	return op
}

func (r *reader) handlerDefinition(h *handler, inherited settings) helve.Definition {
	s := r.settings(h.annotations, inherited, false)
	identifier := h.object.Name()
	if s.convertPos != inherited.convertPos {
		r.mistake(s.convertPos, "a handler's result is its response, and no Go value; remove convert=")
	}
	if identifier == "ServeHTTP" && h.receiver != nil {
		identifier = h.receiver.Obj().Name()
	}
	def := r.definition(h.function, s, cmp.Or(h.swag.ID, identifier))
	if def.Metadata["tags"] == nil && h.swag.Tags != nil {
		def.Metadata["tags"] = h.swag.Tags
	}
	if def.Metadata["deprecated"] == nil && h.swag.Deprecated {
		def.Metadata["deprecated"] = true
	}
	return def
}

// route reads the handler's route, and reports whether it has a valid one.
func (r *reader) route(h *handler, op *endpoint.Operation) (ok bool) {
	a, stated := r.single(h.annotations, "route")
	switch {
	case stated:
		h.route, ok = r.routeDirective(a)
	case h.swag.Router == nil:
		r.mistake(h.pos, "the handler %s has no route; add //helve:route METHOD /path, or swag's @Router", h.object.Name())
	default:
		method, path, err := swag.ParseRouter(h.swag.Router.Text)
		if err == nil {
			h.route, err = route.Parse(method, path)
		}
		ok = err == nil
		if !ok {
			r.mistake(h.swag.Router.Pos, "%v", err)
		}
		op.BasePath = strings.TrimSuffix(r.generalInfo(h.swag.Router.Pos).BasePath, "/")
	}
	op.Method, op.Path = h.route.Method, h.route.Path
	return ok
}

// routeDirective reads a directive that takes a method and a path.
func (r *reader) routeDirective(a annotation) (route.Route, bool) {
	if len(a.tokens) != 2 || a.tokens[0].Kind != directive.Flag ||
		(a.tokens[1].Kind != directive.Flag && a.tokens[1].Kind != directive.Text) {
		r.mistake(a.pos, "on a handler, //helve:%s takes a method and a path; write //helve:%[1]s METHOD /path/{id}", a.name)
		return route.Route{}, false
	}
	parsed, err := route.Parse(a.tokens[0].Key, cmp.Or(a.tokens[1].Key, a.tokens[1].Value))
	if err != nil {
		r.mistake(a.argsPos, "%v", err)
	}
	return parsed, err == nil
}

// accepted builds a tool from op, as the program will at start-up, and reports whether
// that worked. That way an error is found during generation, where it has a position.
func (r *reader) accepted(op endpoint.Operation, pos token.Pos, fix string) bool {
	_, err := endpoint.Service{}.Tools(op)
	if err != nil {
		r.mistake(pos, "%v (%s)", err, fix)
	}
	return err == nil
}
