package emit

import (
	"strings"
	"unicode"

	"github.com/helve/helve/internal/gen/model"
	"github.com/helve/helve/internal/gotypes/shape"
	"github.com/helve/helve/internal/naming"
)

// job is what a helper function does with its type.
type job string

const (
	decoding  job = "Decode"
	encoding  job = "Encode"
	restoring job = "Restore"
)

type helperKey struct {
	job     job
	typ     any
	builder *shape.Builder
}

// hasHelper reports whether values of t are handled by a function of their own.
// Others are handled in place, where their types need not be named.
func hasHelper(t *shape.Type) bool {
	if t.Go == nil || t.Kind == shape.Message {
		return false
	}
	_, name := t.Go.Name()
	return t.Recursive || t.Kind == shape.Choice || t.Kind == shape.Struct && name != "" && t.Go.(model.GoType).Nameable()
}

// helper returns the name of the function that does a job for t. The stem and
// the type's source are for a t that would otherwise be handled in place.
func (f *file) helper(j job, t *shape.Type, stem, typeExpr string) string {
	key := helperKey{j, t, t.Builder}
	if t.Go != nil {
		key.typ = t.Go.ID()
	}
	if hasHelper(t) {
		typeExpr = f.typeExpr(t.Go)
		stem = identifier(typeExpr)
	}
	if name, ok := f.helpers[key]; ok {
		return name
	}
	name := f.name("helve" + string(j) + stem)
	f.helpers[key] = name
	f.pending = append(f.pending, func(b *block) {
		fn := &function{file: f, block: b, job: j, codec: f.codec(), scope: map[string]bool{}}
		if j == encoding {
			fn.encoder(name, t, typeExpr)
		} else {
			fn.decoder(name, t, typeExpr)
		}
	})
	return name
}

// identifier returns the words of text in CamelCase.
func identifier(text string) string {
	var b strings.Builder
	for _, word := range naming.Words(text) {
		runes := []rune(word)
		b.WriteString(string(unicode.ToUpper(runes[0])) + string(runes[1:]))
	}
	return b.String()
}

// function is the state of one helper while it is written.
type function struct {
	*file
	*block
	job   job
	codec string
	scope map[string]bool
}

// local declares a variable. Release it when its block ends, so that the next can have its name.
func (fn *function) local(base string) (name string, release func()) {
	name = numbered(base, fn.scope)
	fn.scope[name] = true
	return name, func() { delete(fn.scope, name) }
}

// place is an addressable value in generated code.
type place struct {
	value   string
	pointer string // set if the value was reached through one
}

func at(pointer string) place { return place{"*" + pointer, pointer} }

func (p place) address() string {
	if p.pointer != "" {
		return p.pointer
	}
	return "&" + p.value
}

// operand returns the value in a form that can take an index or a method call.
func (p place) operand() string {
	if strings.HasPrefix(p.value, "*") {
		return "(" + p.value + ")"
	}
	return p.value
}

func (p place) field(name string) place {
	if p.pointer != "" && !strings.HasPrefix(p.pointer, "*") {
		return place{value: p.pointer + "." + name}
	}
	return place{value: p.operand() + "." + name}
}

// converted returns value as the given basic type, which t may be already.
func converted(basic string, t *shape.Type, value string) string {
	if pkg, name := t.Go.Name(); pkg == "" && name == basic {
		return value
	}
	return basic + "(" + value + ")"
}
