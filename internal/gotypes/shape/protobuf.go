package shape

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

// This file describes protobuf messages as protojson reads and writes them. Generated code
// hands each whole message to that package, so the types inside one only make its schema.

// MessageField is a field of a protobuf message, or a member of one of its oneofs.
type MessageField struct {
	GoField
	// Oneof is the name of the oneof that it belongs to, if any.
	Oneof string
	// Redacted says that it is marked debug_redact, which makes it a secret.
	Redacted bool
}

// ProtoName returns the name that the field has in the .proto.
func (f MessageField) ProtoName() string {
	_, rest, _ := strings.Cut(f.Tag.Get("protobuf"), ",name=")
	name, _, _ := strings.Cut(rest, ",")
	return name
}

const wellKnownProtos = "google.golang.org/protobuf/types/known/"

// wellKnownMessages have JSON forms of their own.
var wellKnownMessages = map[string]knownType{
	"timestamppb.Timestamp": {input: dateTime},
	"durationpb.Duration":   {input: `{"type":"string","pattern":"^-?[0-9]+([.][0-9]{1,9})?s$","description":"Seconds, such as \"90s\"."}`, output: anyString},
	"fieldmaskpb.FieldMask": {input: `{"type":"string","description":"Names of fields, joined by commas."}`},
	"structpb.Struct":       {input: `{"type":"object"}`},
	"structpb.ListValue":    {input: `{"type":"array"}`},
	"structpb.Value":        {input: `{}`},
	"anypb.Any":             {input: `{"type":"object","properties":{"@type":{"type":"string"}},"required":["@type"],"additionalProperties":true}`, output: `{"type":"object"}`},
}

// message returns the type for a protobuf message, or nil for anything else.
func (b *Builder) message(g GoType) *Type {
	declared, _ := g.(Declared)
	if declared == nil || b.direction.IsRequest() {
		return nil
	}
	fields, isMessage := declared.MessageFields()
	if !isMessage {
		return nil
	}
	if t := b.built(g); t != nil {
		return t
	}
	t := &Type{Kind: Message, Go: g}
	b.structs[g.ID()] = t
	pkg, name := g.Name()
	pkg, isWellKnown := strings.CutPrefix(pkg, wellKnownProtos)
	if known, found := wellKnownMessages[pkg+"."+name]; found && isWellKnown {
		t.Stated = jsontree.MustParse(known.schema(b.direction))
		return t
	}
	if isWellKnown && pkg == "wrapperspb" {
		t.Stated = Schema(b.protoValue(fields[0].Type), b.direction)
		return t
	}
	defer b.enter(t)()
	for _, f := range fields {
		t.Fields = append(t.Fields, b.messageField(f))
	}
	return t
}

// afterJSONName matches the options that can follow json= in a protobuf tag.
var afterJSONName = regexp.MustCompile(`(,proto3)?(,enum=[^,]*)?(,oneof)?$`)

// parseProtobufTag returns a field's name in JSON, and the tag's options. A default value and
// a json_name are free text, so their commas do not separate options.
func parseProtobufTag(tag string) (name string, options []string) {
	tag, _, _ = strings.Cut(tag, ",def=")
	tag, rest, _ := strings.Cut(tag, ",json=")
	last := afterJSONName.FindString(rest)
	options = strings.Split(tag+last, ",")
	name = strings.TrimSuffix(rest, last)
	for _, option := range options {
		if protoName, ok := strings.CutPrefix(option, "name="); ok {
			name = cmp.Or(name, protoName)
		}
	}
	return name, options
}

func (b *Builder) messageField(at MessageField) *Field {
	name, options := parseProtobufTag(at.Tag.Get("protobuf"))
	f := &Field{
		Name:        name,
		Path:        []GoField{at.GoField},
		Type:        b.protoValue(at.Type),
		Description: at.Doc,
		Required:    slices.Contains(options, "req") && b.direction.fromModel(),
		Oneof:       at.Oneof,
		Secret:      at.Redacted,
		Redacted:    at.Redacted,
	}
	// protojson writes null for a field that can be unset, and is.
	canBeUnset := at.Type.Kind() == reflect.Pointer || !slices.Contains(options, "proto3") && !slices.Contains(options, "rep")
	if !b.direction.fromModel() && canBeUnset && at.Oneof == "" && !slices.Contains(options, "oneof") {
		f.Type = &Type{Kind: Pointer, Go: at.Type, Elem: f.Type}
	}
	return f
}

// protoValue returns the type of a field's value.
func (b *Builder) protoValue(g GoType) *Type {
	if g.Kind() == reflect.Pointer {
		return b.protoValue(g.Elem())
	}
	if t := b.message(g); t != nil {
		return t
	}
	described := func(k knownType) *Type {
		return &Type{Kind: JSON, Go: g, Stated: jsontree.MustParse(k.schema(b.direction))}
	}
	if names := g.(Declared).ProtoEnum(); names != nil {
		if fullName(g) == [2]string{wellKnownProtos + "structpb", "NullValue"} {
			return described(knownType{input: `{"type":"null"}`})
		}
		// A value from a newer version of the enum is written as its number.
		input := typed("string").Set("enum", jsontree.NewStrings(names...)).String()
		return described(knownType{input: input, output: `{"type":["string","integer"]}`})
	}
	switch g.Kind() {
	case reflect.Int64:
		return described(knownType{input: `{"type":["string","integer"],"pattern":"^-?[0-9]+$"}`, output: anyString})
	case reflect.Uint64:
		return described(knownType{input: `{"type":["string","integer"],"pattern":"^[0-9]+$","minimum":0}`, output: anyString})
	case reflect.Float32, reflect.Float64:
		return described(knownType{input: `{"type":"number"}`, output: numberOrText}) // as "NaN" is
	case reflect.Map:
		key := scalars[g.Key().Kind()]
		return &Type{Kind: Map, Go: g, Key: &key, Elem: b.protoValue(g.Elem())}
	case reflect.Slice:
		if g.Elem().Kind() == reflect.Uint8 {
			return &Type{Kind: Bytes, Go: g}
		}
		return &Type{Kind: Slice, Go: g, Elem: b.protoValue(g.Elem())}
	}
	t := scalars[g.Kind()]
	t.Go = g
	return &t
}

// addOneofs says in a message's schema that it takes at most one member of each oneof.
func addOneofs(s *jsontree.Value, t *Type) {
	exclusions := jsontree.NewObject()
	for _, f := range t.Fields {
		if f.Oneof == "" {
			continue
		}
		var names []string
		others := jsontree.NewObject()
		for _, rival := range t.Fields {
			if rival.Oneof == f.Oneof {
				names = append(names, rival.Name)
				others.Set(rival.Name, jsontree.MustParse(`{"not":{}}`)) // MCP clients refuse the schema false
			}
		}
		if len(names) < 2 {
			continue
		}
		others.Delete(f.Name)
		exclusions.Set(f.Name, jsontree.NewObject().Set("properties", others))
		property := s.At("properties", f.Name)
		note := "Give at most one of " + strings.Join(names, ", ") + "."
		property.Set("description", jsontree.NewString(strings.TrimSpace(property.Get("description").Str()+" "+note)))
	}
	if len(exclusions.Members) > 0 {
		s.Set("dependentSchemas", exclusions)
	}
}
