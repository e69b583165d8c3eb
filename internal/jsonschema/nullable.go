package jsonschema

import (
	"slices"

	"github.com/helve/helve/internal/jsontree"
)

// NullStyle says who asks for a nullable schema. All styles follow the rule of
// [Nullable], but they differ in how they spell its corner cases. They must keep
// doing so, because a tool's fingerprint hashes the text of its schema.
type NullStyle int

const (
	// GoPointer is for the schema of a pointer.
	GoPointer NullStyle = iota
	// OpenAPINullable is for a schema marked "nullable". When the schema becomes a
	// branch, its annotations move up to the anyOf.
	OpenAPINullable
	// OptionalProperty is for a property whose null stands for its absence. An anyOf
	// that it already has gains a branch, and is not nested in another.
	OptionalProperty
)

// Nullable returns a schema that accepts null as well as what s does. It may change s.
//
// Null is added to the schema's "type" and "enum" where that is enough. Where another
// keyword could still refuse it, the schema becomes a branch of an anyOf beside null.
func Nullable(s *jsontree.Value, style NullStyle) *jsontree.Value {
	if style.leavesAlone(s) {
		return s
	}
	if branches := s.Get("anyOf"); branches != nil && style == OptionalProperty {
		branches.Items = append(branches.Items, nullSchema())
		return s
	}
	if style.needsBranch(s) {
		outer := AnyOf(s, nullSchema())
		if style == OpenAPINullable {
			moveAnnotations(s, outer)
		}
		return outer
	}

	if types := s.Get("type").Strings(); types != nil && !slices.Contains(types, "null") {
		SetTypes(s, append(types, "null"))
	}
	// A pointer's enum gains a null even if it lists one already.
	if enum := s.Get("enum"); enum != nil && (style == GoPointer || !listsNull(enum)) {
		enum.Items = append(enum.Items, jsontree.NewNull())
	}
	return s
}

// TakesNull reports whether s names null in its enum, in its type or in a branch.
func TakesNull(s *jsontree.Value) bool {
	if enum := s.Get("enum"); enum != nil {
		return listsNull(enum)
	}
	return HasType(s, "null") ||
		slices.ContainsFunc(s.Get("anyOf").List(), TakesNull) ||
		slices.ContainsFunc(s.Get("oneOf").List(), TakesNull)
}

// leavesAlone reports whether s counts as nullable already.
func (style NullStyle) leavesAlone(s *jsontree.Value) bool {
	switch style {
	case GoPointer:
		return len(s.Members) == 0 || HasType(s, "null")
	case OptionalProperty:
		return TakesNull(s)
	default:
		return false
	}
}

// needsBranch reports whether null must be a branch beside s.
func (style NullStyle) needsBranch(s *jsontree.Value) bool {
	switch style {
	case GoPointer:
		return s.Get("type").Strings() == nil || hasAnyKeyword(s, "const", "anyOf", "oneOf", "allOf", "not")
	case OptionalProperty:
		return s.Get("type") == nil || hasAnyKeyword(s, "const")
	default:
		return hasAnyKeyword(s, "const", "anyOf", "allOf", "$ref")
	}
}

func hasAnyKeyword(s *jsontree.Value, keywords ...string) bool {
	return slices.ContainsFunc(keywords, func(keyword string) bool { return s.Get(keyword) != nil })
}

func listsNull(enum *jsontree.Value) bool {
	return slices.ContainsFunc(enum.Items, func(v *jsontree.Value) bool { return v.Is(jsontree.Null) })
}

func nullSchema() *jsontree.Value {
	return jsontree.NewObject().Set("type", jsontree.NewString("null"))
}

func moveAnnotations(from, to *jsontree.Value) {
	for _, keyword := range []string{"description", "default", "readOnly", "writeOnly"} {
		if value := from.Get(keyword); value != nil {
			to.Set(keyword, value)
			from.Delete(keyword)
		}
	}
}
