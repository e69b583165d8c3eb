package jsonschema

import (
	"encoding/json"
	"strings"

	validator "github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/helve/helve/internal/jsontree"
)

// Types is a set of JSON types. Numbers are split in two, so that the sets
// of several schemas can be intersected.
type Types uint8

// The types. A number is an integer or a fraction.
const (
	NullType Types = 1 << iota
	BooleanType
	IntegerType
	FractionType
	StringType
	ArrayType
	ObjectType

	NumberType = IntegerType | FractionType
	AnyType    = ObjectType<<1 - 1
)

var typeWords = []struct {
	types           Types
	keyword, phrase string
}{
	{StringType, "string", "a string"},
	{NumberType, "number", "a number"},
	{IntegerType, "integer", "an integer"},
	{BooleanType, "boolean", "true or false"},
	{ArrayType, "array", "an array"},
	{ObjectType, "object", "an object"},
	{NullType, "null", "null"},
}

// TypesNamed returns the types that the values of a "type" keyword stand for.
func TypesNamed(keywords []string) Types {
	var types Types
	for _, keyword := range keywords {
		for _, name := range typeWords {
			if name.keyword == keyword {
				types |= name.types
			}
		}
	}
	return types
}

// String lists the types in words, as in "a string or null".
func (t Types) String() string {
	var phrases []string
	for _, name := range typeWords {
		if t&name.types == name.types {
			phrases = append(phrases, name.phrase)
			t &^= name.types
		}
	}
	if len(phrases) == 0 {
		return "no value"
	}
	return strings.Join(phrases, " or ")
}

// declaredTypes returns the types that a schema's own keywords leave possible.
func declaredTypes(s *validator.Schema) Types {
	if s.Bool != nil && !*s.Bool {
		return 0
	}
	types := AnyType
	if s.Types != nil {
		types = TypesNamed(s.Types.ToStrings())
	}
	if values := AllowedValues(s); values != nil {
		var listed Types
		for _, value := range values {
			listed |= TypeOfAny(value)
		}
		types &= listed
	}
	return types
}

// AllowedValues returns the values of a schema's const or enum, or nil if it has neither.
func AllowedValues(s *validator.Schema) []any {
	switch {
	case s.Const != nil:
		return []any{*s.Const}
	case s.Enum != nil:
		return s.Enum.Values
	}
	return nil
}

// TypeOfAny returns the type of a value as encoding/json decodes it.
func TypeOfAny(v any) Types {
	switch v.(type) {
	case bool:
		return BooleanType
	case json.Number:
		return NumberType
	case string:
		return StringType
	case []any:
		return ArrayType
	case map[string]any:
		return ObjectType
	}
	return NullType
}

// TypeOf returns the type of a value.
func TypeOf(v *jsontree.Value) Types {
	switch v.Kind {
	case jsontree.Bool:
		return BooleanType
	case jsontree.Number:
		if _, whole := jsontree.Whole(v.Text); whole {
			return IntegerType
		}
		return FractionType
	case jsontree.String:
		return StringType
	case jsontree.Array:
		return ArrayType
	case jsontree.Object:
		return ObjectType
	}
	return NullType
}
