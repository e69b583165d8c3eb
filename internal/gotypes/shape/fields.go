package shape

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

type jsonField struct {
	name   string
	tagged bool
	path   []GoField
}

// jsonFields lists a struct's properties by encoding/json's rules: embedded
// structs without a name are flattened, the shallowest of one name wins, a
// tagged one breaks a tie, and a tie that remains hides them all. With
// urlTags the last of such a tie wins if it has a url tag, since a query can have both.
func jsonFields(g GoType, tag func(GoField) string, urlTags bool) []jsonField {
	byName := map[string][]jsonField{}
	var walk func(g GoType, path []GoField, inside []any)
	walk = func(g GoType, path []GoField, inside []any) {
		if slices.Contains(inside, g.ID()) {
			return
		}
		for _, f := range g.Fields() {
			if !isVisible(f) || tag(f) == "-" {
				continue
			}
			path := append(slices.Clip(path), f)
			name, _ := splitTag(tag(f))
			if inner := embeddedStruct(f); inner != nil && name == "" {
				walk(inner, path, append(inside, g.ID()))
				continue
			}
			found := jsonField{cmp.Or(name, f.Name), name != "", path}
			byName[found.name] = append(byName[found.name], found)
		}
	}
	walk(g, nil, nil)

	var fields []jsonField
	for _, rivals := range byName {
		slices.Reverse(rivals)
		slices.SortStableFunc(rivals, dominance)
		first := rivals[0].path[len(rivals[0].path)-1]
		if len(rivals) == 1 || dominance(rivals[0], rivals[1]) < 0 || urlTags && first.Tag.Get("url") != "" {
			fields = append(fields, rivals[0])
		}
	}
	slices.SortFunc(fields, func(a, b jsonField) int {
		return slices.CompareFunc(a.path, b.path, func(a, b GoField) int { return cmp.Compare(a.Index, b.Index) })
	})
	return fields
}

// dominance orders fields of one name: the shallower first, and then the tagged one.
func dominance(a, b jsonField) int {
	rank := func(f jsonField) int {
		if f.tagged {
			return 2 * len(f.path)
		}
		return 2*len(f.path) + 1
	}
	return cmp.Compare(rank(a), rank(b))
}

func isVisible(f GoField) bool { return f.Exported || embeddedStruct(f) != nil }

func embeddedStruct(f GoField) GoType {
	g := f.Type
	if g.Kind() == reflect.Pointer {
		g = g.Elem()
	}
	if f.Embedded && g.Kind() == reflect.Struct {
		return g
	}
	return nil
}

// splitTag splits a json tag. Like encoding/json, it ignores a name with invalid characters.
func splitTag(tag string) (name string, options []string) {
	parts := strings.Split(tag, ",")
	if strings.ContainsFunc(parts[0], func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	}) {
		parts[0] = ""
	}
	return parts[0], parts[1:]
}

// Field builds one property from a struct field, at the end of a path of
// embedded ones, or from a parameter.
func (b *Builder) Field(name string, path []GoField, c Constraints) *Field {
	at := path[len(path)-1]
	b.trail = append(b.trail, at.Name)
	defer func() { b.trail = b.trail[:len(b.trail)-1] }()
	b.warnOfIgnoredTags(at)
	_, options := splitTag(b.tag(at))
	f := &Field{
		Name:        name,
		Path:        path,
		Type:        b.build(at.Type, at),
		Description: cmp.Or(c["description"], at.Doc),
		OmitEmpty:   slices.Contains(options, "omitempty"),
		OmitZero:    slices.Contains(options, "omitzero"),
		Secret:      c.has("secret"),
	}
	switch f.Type.Deref().Kind {
	case Bool, Int, Uint, Float, String, Number:
		f.Rules.Quoted = b.direction != Form && slices.Contains(options, "string") && (f.Type.Kind != Pointer || f.Type.Elem.Kind != Pointer)
	}
	optional := f.OmitEmpty || f.OmitZero
	for _, outer := range path[:len(path)-1] {
		optional = optional || outer.Type.Kind() == reflect.Pointer
		if b.isPrincipal(embeddedStruct(outer)) && at.Index == 0 {
			b.unsupported(outer.Type, outer, principalFix)
		}
	}
	for _, step := range path {
		if step.Embedded && !step.Exported && step.Type.Kind() == reflect.Pointer && b.direction != Output {
			b.mistake(step, "an embedded pointer to an unexported struct cannot be filled in; embed it by value, or export it")
		}
	}

	if b.direction.fromModel() {
		isNullable := f.Type.Kind == Pointer || f.Type.Kind == Null || f.Type.Nullable && !c.has("type")
		f.Required = c.has("required") || (!optional && !isNullable && !c.has("optional") && !c.has("default"))
	} else {
		f.Required = !optional
		c = c.only("type")
	}
	constrain := b.constrain
	if b.direction.IsRequest() {
		constrain = b.constrainRequest
	}
	if err := constrain(f, c); err != nil {
		b.mistake(at, "%v", err)
	}
	b.applyValidateTags(f, c)
	return f
}
