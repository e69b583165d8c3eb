package load

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/gotypes/shape"
)

// params returns the handler's parameters, with those of its path first.
func (r *reader) params(h *handler) (params []endpoint.Param) {
	for _, placeholder := range h.route.Placeholders {
		p := input{name: placeholder.Name, in: endpoint.InPath, path: []shape.GoField{{Type: r.goType(stringType)}}}
		if i := h.inputIndex(p.name, p.in); i >= 0 {
			p = h.inputs[i]
		}
		if _, optional := p.constraints["optional"]; optional {
			r.mistake(p.pos, "a part of the path cannot be left out; remove optional")
		}
		f := r.inputField(shape.Form, p)
		f.Required = true
		if f.Type.Kind == shape.String && f.Rules.Pattern == "" {
			f.Rules.Pattern = placeholder.Pattern
		}
		params = append(params, r.param(p, f))
	}
	for _, p := range h.inputs {
		_, known := h.route.Placeholder(p.name)
		switch {
		case p.in == endpoint.InPath && !known:
			r.mistake(p.pos, "the path %s has no {%s}; give the two one name, or move the parameter", h.route.Path, p.name)
		case p.in != endpoint.InPath && p.in != inForm:
			params = append(params, r.param(p, r.inputField(shape.Form, p)))
		}
	}
	return params
}

func (r *reader) param(p input, f *shape.Field) endpoint.Param {
	param := endpoint.Param{Name: p.name, In: p.in, Required: f.Required, Encoding: r.encoding(p, f)}
	param.Description, param.Schema = describedSchema(f)
	if string(param.Schema) == `{"type":"string"}` {
		param.Schema = nil
	}
	if isFile(f.Type) {
		r.mistake(p.pos, "a file cannot go in a %s; make %s a field of a form", p.in, p.name)
	}
	return param
}

// inputField builds an input's type and rules.
func (r *reader) inputField(direction shape.Direction, p input) *shape.Field {
	constraints, _ := shape.ParseTag(p.field().Tag.Get("helve")) // reported with its struct
	_, optional := p.constraints["optional"]
	_, defaulted := p.constraints["default"]
	if _, required := p.constraints["required"]; required {
		delete(constraints, "optional")
		delete(constraints, "default")
	} else if optional || defaulted {
		delete(constraints, "required")
	}
	maps.Copy(constraints, p.constraints)
	f := r.shapes[direction].Field(p.name, p.path, constraints)
	r.checkShape(direction, f.Type, p.pos)
	f.Required = f.Required || (p.required && !optional && !defaulted)
	return f
}

// describedSchema returns a field's description, and its schema without that description.
func describedSchema(f *shape.Field) (string, json.RawMessage) {
	schema := shape.FieldSchema(f)
	description := schema.Get("description").Str()
	schema.Delete("description")
	return description, schema.Append(nil)
}

// collections are swag's names for the ways to write a list.
var collections = map[string]string{"multi": "", "csv": "", "ssv": "spaceDelimited", "tsv": "tabDelimited", "pipes": "pipeDelimited"}

func (r *reader) encoding(p input, f *shape.Field) endpoint.Encoding {
	style, known := collections[p.collection]
	keyed := p.in == endpoint.InQuery || p.in == inForm
	switch t := f.Type; {
	case t.Kind == shape.Map && keyed && isFlat(t.Elem):
		return endpoint.Encoding{Style: "deepObject"}
	case !isFlat(t):
		r.mistake(p.pos, "%s is a %s, which has no one spelling in a %s; use a string, number, boolean or list of them, or send it in a JSON body", p.name, t.Go, p.in)
	case !isList(t) || isFile(t) || p.collection == "":
	case !known:
		r.mistake(p.pos, "%q is not a collection format%s", p.collection, advice(p.collection, slices.Sorted(maps.Keys(collections))))
	case p.collection == "csv" && (keyed || p.in == endpoint.InCookie):
		return endpoint.Encoding{Explode: new(false)}
	default:
		return endpoint.Encoding{Style: style}
	}
	return endpoint.Encoding{}
}

func isList(t *shape.Type) bool { return t.Kind == shape.Slice || t.Kind == shape.Array }

func item(t *shape.Type) *shape.Type {
	if isList(t) {
		return t.Elem
	}
	return t
}

// isFlat reports whether t is a single value or a list of them.
func isFlat(t *shape.Type) bool {
	return !slices.Contains([]shape.Kind{shape.Struct, shape.Map, shape.Slice, shape.Array}, item(t).Kind)
}

func isFile(t *shape.Type) bool { return item(t).Stated.Get("format").Str() == "binary" }
