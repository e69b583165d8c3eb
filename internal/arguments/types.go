package arguments

import (
	"encoding/json"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/helve/helve/internal/jsontree"
)

// typeSet is a set of JSON types. Numbers are split in two, so that the sets
// of several schemas can be intersected.
type typeSet uint8

const (
	nullType typeSet = 1 << iota
	booleanType
	integerType
	fractionType
	stringType
	arrayType
	objectType

	numberType = integerType | fractionType
	anyType    = objectType<<1 - 1
)

var typeNames = []struct {
	types           typeSet
	keyword, phrase string
}{
	{stringType, "string", "a string"},
	{numberType, "number", "a number"},
	{integerType, "integer", "an integer"},
	{booleanType, "boolean", "true or false"},
	{arrayType, "array", "an array"},
	{objectType, "object", "an object"},
	{nullType, "null", "null"},
}

func typesNamed(keywords []string) typeSet {
	var types typeSet
	for _, keyword := range keywords {
		for _, name := range typeNames {
			if name.keyword == keyword {
				types |= name.types
			}
		}
	}
	return types
}

func (t typeSet) String() string {
	var phrases []string
	for _, name := range typeNames {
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
func declaredTypes(s *jsonschema.Schema) typeSet {
	if s.Bool != nil && !*s.Bool {
		return 0
	}
	types := anyType
	if s.Types != nil {
		types = typesNamed(s.Types.ToStrings())
	}
	if values := allowedValues(s); values != nil {
		var listed typeSet
		for _, value := range values {
			listed |= typeOfAny(value)
		}
		types &= listed
	}
	return types
}

func allowedValues(s *jsonschema.Schema) []any {
	switch {
	case s.Const != nil:
		return []any{*s.Const}
	case s.Enum != nil:
		return s.Enum.Values
	}
	return nil
}

func typeOfAny(v any) typeSet {
	switch v.(type) {
	case bool:
		return booleanType
	case json.Number:
		return numberType
	case string:
		return stringType
	case []any:
		return arrayType
	case map[string]any:
		return objectType
	}
	return nullType
}

func typeOf(v *jsontree.Value) typeSet {
	switch v.Kind {
	case jsontree.Bool:
		return booleanType
	case jsontree.Number:
		if _, whole := jsontree.Whole(v.Text); whole {
			return integerType
		}
		return fractionType
	case jsontree.String:
		return stringType
	case jsontree.Array:
		return arrayType
	case jsontree.Object:
		return objectType
	}
	return nullType
}
