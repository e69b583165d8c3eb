package load

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/gen/directive"
	"github.com/helve/helve/internal/gen/swag"
	"github.com/helve/helve/internal/gotypes/shape"
)

// inForm is the location of a field in a form body.
const inForm endpoint.Location = "form"

// input is a parameter, a form's field or a body, as comments state it.
type input struct {
	name string
	in   endpoint.Location
	pos  token.Pos
	// typeText is read last, so that a directive can replace a type that only swag can
	// resolve.
	typeText string
	// path leads to a struct's field, or to one made up to hold what swag says.
	path        []shape.GoField
	ofStruct    bool
	required    bool // unless the constraints say otherwise
	constraints shape.Constraints
	collection  string
}

func (p input) field() *shape.GoField { return &p.path[len(p.path)-1] }

// swagInputs reads the handler's @Param lines.
func (r *reader) swagInputs(h *handler) {
	for _, line := range h.swag.Params {
		p, err := swag.ParseParam(line.Text)
		if err != nil {
			r.mistake(line.Pos, "%v", err)
			continue
		}
		// The attributes have the names and the meaning of swag's struct tags.
		var tag strings.Builder
		for _, key := range slices.Sorted(maps.Keys(p.Attributes)) {
			fmt.Fprintf(&tag, "%s:%q ", key, p.Attributes[key])
		}
		in := input{
			name:       p.Name,
			in:         endpoint.Location(strings.TrimSuffix(p.In, "Data")), // swag calls a form "formData"
			pos:        line.Pos,
			typeText:   p.Type,
			required:   p.Required,
			path:       []shape.GoField{{Name: p.Name, Tag: reflect.StructTag(tag.String()), Doc: p.Description, Pos: line.Pos}},
			collection: cmp.Or(p.Attributes["collectionformat"], r.generalInfo(line.Pos).CollectionFormat, "csv"),
		}
		switch {
		case (in.in == endpoint.InBody || in.in == inForm) && len(h.annotations.named("body")) > 0:
			// A //helve:body replaces the body that swag describes.
		case in.in == endpoint.InBody:
			h.bodies = append(h.bodies, in)
		case h.retypes(in.name):
			r.addInput(h, in)
		default:
			r.spread(h, in)
		}
	}
}

// retypes reports whether a directive gives a parameter its type.
func (h *handler) retypes(name string) bool {
	return slices.ContainsFunc(h.annotations.named("param"), func(a annotation) bool {
		return len(a.tokens) > 0 && a.tokens[0].Key == name &&
			slices.ContainsFunc(a.tokens[1:], func(t directive.Token) bool { return t.Key == "type" })
	})
}

// statedInputs reads the handler's //helve:param directives. One that names a
// parameter of swag's changes what it states, and keeps the rest.
func (r *reader) statedInputs(h *handler) {
	seen := map[[2]string]bool{}
	for _, a := range h.annotations.named("param") {
		if len(a.tokens) == 0 || a.tokens[0].Kind != directive.Flag {
			r.mistake(a.pos, `//helve:param starts with a parameter's name; write //helve:param NAME "description"`)
			continue
		}
		name := a.tokens[0].Key
		pos := a.at(a.tokens[0])
		constraints, options := r.inputOptions(a, a.tokens[1:], "in", "type", "collection")
		in := endpoint.Location(options["in"])
		p := input{name: name, in: cmp.Or(in, endpoint.InQuery), typeText: "string", required: true, path: []shape.GoField{{Name: name}}}
		if _, inPath := h.route.Placeholder(name); inPath {
			p.in = cmp.Or(in, endpoint.InPath)
		}
		sameName := func(other input) bool {
			return other.name == name && (in == "" || other.in == in) && other.constraints == nil
		}
		if i := slices.IndexFunc(h.inputs, sameName); i >= 0 {
			p = h.inputs[i]
			h.inputs = slices.Delete(h.inputs, i, i+1)
		}
		key := [2]string{name, options["in"]}
		if seen[key] {
			r.mistake(pos, "the parameter %s has two directives; join them", name)
			continue
		}
		seen[key] = true
		p.pos = pos
		p.constraints = constraints
		p.path = slices.Clone(p.path)
		p.typeText = cmp.Or(options["type"], p.typeText)
		p.collection = cmp.Or(options["collection"], p.collection)
		p.field().Pos = pos
		r.spread(h, p)
	}
}

// inputOptions reads constraints, and the options that have one of the given keys.
func (r *reader) inputOptions(a annotation, tokens []directive.Token, keys ...string) (shape.Constraints, map[string]string) {
	constraints := shape.Constraints{}
	options := map[string]string{}
	locations := []string{"path", "query", "header", "cookie", string(inForm)}
	for _, t := range tokens {
		var err error
		switch {
		case t.Kind == directive.Text:
			err = constraints.Set("description", t.Value, true)
		case t.Key == "name":
			err = errors.New("an argument has the name that the request gives it; remove name=")
		case !slices.Contains(keys, t.Key):
			err = constraints.Set(t.Key, t.Plain(), t.Kind != directive.Flag)
		case t.Plain() == "" || options[t.Key] != "":
			err = fmt.Errorf("%s takes one value; write %[1]s=… once", t.Key)
		case t.Key == "in" && !slices.Contains(locations, t.Plain()):
			err = fmt.Errorf("%q is not a location%s", t.Plain(), advice(t.Plain(), locations))
		default:
			options[t.Key] = t.Plain()
		}
		if err != nil {
			r.mistake(a.at(t), "%v", err)
		}
	}
	return constraints, options
}

// spread gives a parameter its type and adds it or, if that is a struct, each of its fields.
func (r *reader) spread(h *handler, p input) {
	if p.typeText != "" {
		t := r.typeAt(p.pos, p.typeText)
		if t == nil {
			return
		}
		p.typeText = ""
		p.field().Type = r.goType(t)
	}
	g := p.field().Type
	if g.Kind() == reflect.Pointer {
		g = g.Elem()
		p.required = false
	}
	pkg, _ := g.Name()
	if g.Kind() != reflect.Struct || pkg == "mime/multipart" || g.Has(shape.UnmarshalText) || g.Has(shape.UnmarshalJSON) {
		r.addInput(h, p)
		return
	}
	whole := r.shapes[shape.Form].Type(shape.GoField{Type: g, Pos: p.pos})
	r.checkShape(shape.Form, whole, p.pos)
	for _, f := range whole.Fields {
		inner := input{name: f.Name, in: p.in, pos: p.pos, path: f.Path, ofStruct: true}
		inner.collection = cmp.Or(inner.field().Tag.Get("collection_format"), inner.field().Tag.Get("collectionFormat"))
		switch shape.FormTag(*inner.field()) {
		case "uri", "param":
			inner.in = endpoint.InPath
		case "header":
			inner.in = endpoint.InHeader
		}
		// Like swag, leave out fields that have no standard encoding in a URL.
		_, inPath := h.route.Placeholder(f.Name)
		if (inPath || inner.in != endpoint.InPath) && (isFlat(f.Type) || f.Required) {
			r.addInput(h, inner)
		}
	}
}

// inputIndex returns the index of the input with the name and location, or -1.
func (h *handler) inputIndex(name string, in endpoint.Location) int {
	return slices.IndexFunc(h.inputs, func(p input) bool { return p.name == name && p.in == in })
}

// addInput adds a parameter. A parameter that is declared directly replaces a struct's
// field of the same name.
func (r *reader) addInput(h *handler, p input) {
	i := h.inputIndex(p.name, p.in)
	switch {
	case i < 0:
		h.inputs = append(h.inputs, p)
	case h.inputs[i].ofStruct && !p.ofStruct:
		h.inputs[i] = p
	case !p.ofStruct:
		r.mistake(p.pos, "the %s parameter %s is declared twice; keep one", p.in, p.name)
	}
}
