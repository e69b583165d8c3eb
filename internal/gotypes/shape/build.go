package shape

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/jsontree"
)

// Direction is the way that values travel.
type Direction uint8

// The directions. Constraints apply only to values that a model sends.
const (
	Input  Direction = iota // from a model's arguments
	Output                  // into a result
	Stored                  // from a result kept for an undo
	Body                    // from a model to a service that reads it with encoding/json
	Form                    // from a model to a service that reads it from a URL or a form
)

// IsRequest reports whether values go into an HTTP request, for a service to decode.
func (d Direction) IsRequest() bool { return d == Body || d == Form }

func (d Direction) fromModel() bool { return d == Input || d.IsRequest() }

// Mistake is something wrong with a type, and how to fix it.
type Mistake struct {
	Field GoField // where it shows
	// Path leads there from the whole type, as in Repository.Owner.Plan.
	Path    string
	Message string
}

// Builder builds the types of one direction, and collects every mistake.
type Builder struct {
	Options
	direction  Direction
	structs    map[any]*Type
	building   []*Type
	trail      []string // the Go names of the fields that are being built
	mistakes   []Mistake
	warnings   []Warning
	unverified []*Field
}

// NewBuilder returns a builder for one direction.
func NewBuilder(direction Direction) *Builder {
	return &Builder{direction: direction, structs: map[any]*Type{}}
}

// Type builds the type of a whole argument object or result.
func (b *Builder) Type(at GoField) *Type { return b.Field("", []GoField{at}, nil).Type }

// Mistakes returns the mistakes found since it was last called.
func (b *Builder) Mistakes() []Mistake {
	// A default is checked only now, when recursive types are complete.
	for _, f := range b.unverified {
		if err := verifyDefault(f); err != nil {
			b.mistake(f.Path[len(f.Path)-1], "%v", err)
		}
	}
	mistakes := b.mistakes
	b.mistakes = nil
	b.unverified = nil
	return mistakes
}

func (b *Builder) mistake(at GoField, format string, args ...any) {
	b.mistakes = append(b.mistakes, Mistake{Field: at, Path: b.path(), Message: fmt.Sprintf(format, args...)})
}

func (b *Builder) path() string { return strings.TrimPrefix(strings.Join(b.trail, "."), ".") }

func (b *Builder) unsupported(g GoType, at GoField, fix string) *Type {
	b.mistake(at, "unsupported type %s: %s", g, fix)
	return &Type{Go: g}
}

var wellKnown = map[[2]string]Kind{
	{"time", "Time"}:                    Time,
	{"time", "Duration"}:                Duration,
	{"encoding/json", "RawMessage"}:     Raw,
	{"encoding/json/jsontext", "Value"}: Raw,
	{"encoding/json", "Number"}:         Number,
}

var scalars = map[reflect.Kind]Type{
	reflect.Bool: {Kind: Bool}, reflect.String: {Kind: String},
	reflect.Int: {Kind: Int, Bits: 64}, reflect.Uint: {Kind: Uint, Bits: 64}, reflect.Uintptr: {Kind: Uint, Bits: 64},
	reflect.Int8: {Kind: Int, Bits: 8}, reflect.Uint8: {Kind: Uint, Bits: 8},
	reflect.Int16: {Kind: Int, Bits: 16}, reflect.Uint16: {Kind: Uint, Bits: 16},
	reflect.Int32: {Kind: Int, Bits: 32}, reflect.Uint32: {Kind: Uint, Bits: 32},
	reflect.Int64: {Kind: Int, Bits: 64}, reflect.Uint64: {Kind: Uint, Bits: 64},
	reflect.Float32: {Kind: Float, Bits: 32}, reflect.Float64: {Kind: Float, Bits: 64},
}

func fullName(g GoType) [2]string {
	pkg, name := g.Name()
	return [2]string{pkg, name}
}

const (
	maxNesting   = 200
	principalFix = "a model must not say whom it acts for; take a helve.Principal as a parameter of its own, or call helve.PrincipalFrom"
)

func (b *Builder) isPrincipal(g GoType) bool {
	return b.direction.fromModel() && fullName(g) == [2]string{HelvePath, "Principal"}
}

func (b *Builder) build(g GoType, at GoField) *Type {
	if t := b.requestType(g, at); t != nil {
		return t
	}
	if kind, ok := wellKnown[fullName(g)]; ok {
		return &Type{Kind: kind, Go: g}
	}
	if b.isPrincipal(g) {
		return b.unsupported(g, at, principalFix)
	}
	if len(b.building) > maxNesting {
		return b.unsupported(g, at, "it is nested without end; use a plainer type")
	}
	if t := b.special(g); t != nil {
		return t
	}
	if g.Kind() == reflect.Interface {
		return b.iface(g, at)
	}
	if t := b.message(g); t != nil {
		return t
	}
	if t := b.marshaler(g, at); t != nil {
		return t
	}
	if t := b.sqlNull(g, at); t != nil {
		return t
	}
	if g.Has(HelveSchema) && !g.Has(MarshalJSON) && !g.Has(UnmarshalJSON) && !g.Has(MarshalText) && !g.Has(UnmarshalText) {
		b.mistake(at, "%s has a HelveSchema method but no JSON or text marshaler; remove the method and use helve tags", g)
	}
	if t, ok := scalars[g.Kind()]; ok {
		t.Go = g
		b.addEnum(&t, at)
		return &t
	}
	switch g.Kind() {
	case reflect.Struct:
		return b.structure(g, at)
	case reflect.Slice:
		if elem := g.Elem(); fullName(elem) == [2]string{"", "uint8"} {
			return &Type{Kind: Bytes, Go: g}
		}
		return b.container(Slice, g, at)
	case reflect.Array:
		return b.container(Array, g, at)
	case reflect.Pointer:
		return b.container(Pointer, g, at)
	case reflect.Map:
		return b.container(Map, g, at)
	case reflect.Invalid:
		return b.unsupported(g, at, "it does not compile; fix that first, or run go mod tidy if a module is missing")
	}
	return b.unsupported(g, at, "it has no JSON form; use another type, or leave a field out with `json:\"-\"`")
}

// addEnum gives a scalar the values of its type's constants.
func (b *Builder) addEnum(t *Type, at GoField) {
	if !b.direction.fromModel() {
		return
	}
	t.Enum = t.Go.Constants()
	declared, _ := t.Go.(Declared)
	if t.Enum == nil || declared == nil {
		return
	}
	if t.Kind != String {
		t.EnumNames = declared.ConstantNames()
	}
	if doubt := declared.EnumDoubt(); doubt != "" && !strings.Contains(at.Tag.Get("helve"), "enum=") {
		b.warn("enum "+t.Go.String(), at, "%s", doubt)
	}
}

// marshaler returns the type for g if g has its own marshaler or unmarshaler, or else nil.
func (b *Builder) marshaler(g GoType, at GoField) *Type {
	viaJSON, viaText := UnmarshalJSON, UnmarshalText
	if b.direction == Output {
		viaJSON, viaText = MarshalJSON, MarshalText
	}
	if b.direction == Stored && isWriteOnly(g) {
		return b.unsupported(g, at, "an undo has to read the result back; give the type the unmarshal method that matches its marshaler")
	}
	t := &Type{Kind: JSON, Go: g}
	switch {
	case g.Has(viaJSON):
	case g.Has(viaText):
		t.Kind = Text
	default:
		return nil
	}
	if stated := b.Stated[g.ID()]; stated != nil {
		t.Stated = stated
		return t
	}
	known := knownTypes[knownName(g)]
	text := known.schema(b.direction)
	t.Nullable = known.isNullable
	var err error
	if g.Has(HelveSchema) {
		text, err = g.StatedSchema()
	} else if g.MarshalsAsTime() {
		text = `{"type":"string","format":"date-time"}`
	}
	if err == nil && (text != "" || g.Has(HelveSchema)) {
		t.Stated, err = StatedSchema(text)
	}
	if err != nil {
		b.mistake(at, "the HelveSchema method of %s: %v", g, err)
		t.Kind = Invalid
	}
	return t
}

// isWriteOnly reports whether g has a marshaler and no unmarshaler that can read its output.
func isWriteOnly(g GoType) bool {
	if g.Has(UnmarshalJSON) {
		return false
	}
	return g.Has(MarshalJSON) || (g.Has(MarshalText) && !g.Has(UnmarshalText))
}

// StatedSchema reads the schema that is given for a type with its own marshaler.
func StatedSchema(text string) (*jsontree.Value, error) {
	schema, err := jsontree.Parse(text)
	if err != nil || !schema.Is(jsontree.Object) {
		return nil, fmt.Errorf("it must return a JSON Schema object, such as `{\"type\":\"string\"}`")
	}
	schema.Walk(func(v *jsontree.Value) {
		if v.Get("$ref").Is(jsontree.String) {
			err = fmt.Errorf("its schema is copied into others, so it cannot use $ref; write the parts out")
		}
	})
	if err == nil {
		_, err = arguments.Compile(schema)
	}
	return schema, err
}

func (b *Builder) container(kind Kind, g GoType, at GoField) *Type {
	// A cycle through a struct is cut at the struct, so look no further back.
	for _, outer := range slices.Backward(b.building) {
		if !outer.isContainer() && outer.Kind != Pointer {
			break
		}
		if _, name := g.Name(); name != "" && outer.Go.ID() == g.ID() {
			if kind == Pointer {
				return b.unsupported(g, at, "a pointer type cannot contain itself; put a struct in between")
			}
			outer.Recursive = true
			return outer
		}
	}
	t := &Type{Kind: kind, Go: g}
	defer b.enter(t)()
	switch kind {
	case Array:
		t.Len = g.Len()
	case Map:
		t.Key = b.key(g.Key(), at)
	}
	t.Elem = b.build(g.Elem(), at)
	return t
}

// enter records that t is being built, so that a type which contains itself is noticed.
func (b *Builder) enter(t *Type) (leave func()) {
	t.Builder = b
	b.building = append(b.building, t)
	return func() { b.building = b.building[:len(b.building)-1] }
}

// key follows encoding/json, which writes a key of a string kind as it is but
// reads it through its unmarshaler.
func (b *Builder) key(g GoType, at GoField) *Type {
	t := scalars[g.Kind()]
	t.Go = g
	switch {
	case b.direction == Output && t.Kind != String && g.Has(MarshalText),
		b.direction != Output && g.Has(UnmarshalText):
		t.Kind = Text
	case t.Kind == String && b.direction.fromModel():
		t.Enum = g.Constants()
	case t.Kind != String && t.Kind != Int && t.Kind != Uint:
		return b.unsupported(g, at, "a map's key must be a string, an integer or a text marshaler")
	}
	return &t
}

// built returns the type that a struct or a choice has been given already, or nil.
func (b *Builder) built(g GoType) *Type {
	t := b.structs[g.ID()]
	if t != nil && slices.Contains(b.building, t) {
		t.Recursive = true
	}
	return t
}

func (b *Builder) structure(g GoType, at GoField) *Type {
	if t := b.built(g); t != nil {
		return t
	}
	if fields := g.Fields(); len(fields) > 0 && !slices.ContainsFunc(fields, isVisible) {
		return b.unsupported(g, at, "it has no exported fields; export them, or leave a field out with `json:\"-\"`")
	}
	t := &Type{Kind: Struct, Go: g}
	b.structs[g.ID()] = t
	defer b.enter(t)()
	fields := jsonFields(g, b.tag, b.URLTags)
	for _, found := range fields {
		field := found.path[len(found.path)-1]
		constraints, err := ParseTag(field.Tag.Get("helve"))
		if err != nil {
			b.mistake(field, "helve tag: %v", err)
		}
		f := b.Field(found.name, found.path, constraints)
		if b.direction == Body && slices.ContainsFunc(fields, isValidated) {
			f.Required = isMarkedRequired(found.path, constraints)
		}
		t.Fields = append(t.Fields, f)
	}
	return t
}
