package emit

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/gen/model"
	"github.com/helve/helve/internal/gotypes/shape"
)

func (f *file) endpoint() string { return f.use(shape.HelvePath + "/endpoint") }

// endpoints writes one HelveEndpoints.
func (f *file) endpoints(b *block, set *model.Set) {
	subject := "the package's handlers"
	receiver := ""
	if set.Receiver != "" {
		subject = "the handlers of " + set.Receiver
		receiver = "(" + set.Receiver + ")"
		if set.Pointer {
			receiver = "(*" + set.Receiver + ")"
		}
	}
	b.line("\n// HelveEndpoints describes %s that are tools.", subject)
	b.line("func %s HelveEndpoints() []%s.Operation {", receiver, f.endpoint())
	b.line("return []%s.Operation{", f.endpoint())
	for _, op := range set.Endpoints {
		b.WriteString("{\nDefinition: ")
		f.definition(b, op.Definition)
		b.line(",")
		b.text("Method", op.Method)
		b.text("BasePath", op.BasePath)
		b.text("Path", op.Path)
		f.params(b, op.Params)
		f.body(b, op.Body)
		b.text("Before", op.Before)
		if len(op.Watch) > 0 {
			b.line("Watch: []string{%s},", literals(op.Watch))
		}
		b.text("Undo", op.Undo)
		b.line("},")
	}
	b.line("}\n}")
}

// text writes a field that holds a string, unless that is empty.
func (b *block) text(field, value string) {
	if value != "" {
		b.line("%s: %s,", field, literal(value))
	}
}

func (f *file) params(b *block, params []endpoint.Param) {
	if len(params) == 0 {
		return
	}
	b.line("Params: []%s.Param{", f.endpoint())
	for _, p := range params {
		b.line("{")
		b.text("Name", p.Name)
		b.line("In: %s.In%s,", f.endpoint(), strings.ToUpper(string(p.In[:1]))+string(p.In[1:]))
		f.described(b, p.Description, p.Required, p.Schema)
		if p.Encoding != (endpoint.Encoding{}) {
			b.line("Encoding: %s.Encoding%s,", f.endpoint(), encodingFields(p.Encoding))
		}
		b.line("},")
	}
	b.line("},")
}

func (f *file) body(b *block, body *endpoint.Body) {
	if body == nil {
		return
	}
	b.line("Body: &%s.Body{", f.endpoint())
	b.text("MediaType", body.MediaType)
	f.described(b, body.Description, body.Required, body.Schema)
	if len(body.Encodings) > 0 {
		b.line("Encodings: map[string]%s.Encoding{", f.endpoint())
		for _, name := range slices.Sorted(maps.Keys(body.Encodings)) {
			b.line("%q: %s,", name, encodingFields(body.Encodings[name]))
		}
		b.line("},")
	}
	b.line("},")
}

// described writes the fields that a parameter and a body share.
func (f *file) described(b *block, description string, required bool, schema []byte) {
	b.text("Description", description)
	if required {
		b.line("Required: true,")
	}
	f.schema(b, "Schema", schema)
}

func encodingFields(e endpoint.Encoding) string {
	var fields []string
	if e.Style != "" {
		fields = append(fields, "Style: "+literal(e.Style))
	}
	if e.Explode != nil {
		fields = append(fields, "Explode: new("+strconv.FormatBool(*e.Explode)+")")
	}
	return "{" + strings.Join(fields, ", ") + "}"
}
