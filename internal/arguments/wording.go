package arguments

import (
	"encoding/json"
	"fmt"
	"math/big"
	"strings"
	"unicode/utf8"

	validator "github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/suggest"
)

// maxListed is how many names or values one message lists.
const maxListed = 30

// expected says in words what a failed keyword asks for.
func expected(k validator.ErrorKind) string {
	switch k := k.(type) {
	case *kind.Type:
		return jsonschema.TypesNamed(k.Want).String()
	case *kind.Enum:
		return oneOf(k.Want)
	case *kind.Const:
		return oneOf([]any{k.Want})
	case *kind.Format:
		if example := jsonschema.FormatExample(k.Want); example != "" {
			return fmt.Sprintf("the format %s, such as %q", k.Want, example)
		}
		return "the format " + k.Want
	case *kind.Pattern:
		return "a string matching " + k.Want
	case *kind.MinLength:
		return "at least " + count(k.Want, "character")
	case *kind.MaxLength:
		return "at most " + count(k.Want, "character")
	case *kind.Minimum:
		return "at least " + decimal(k.Want)
	case *kind.Maximum:
		return "at most " + decimal(k.Want)
	case *kind.ExclusiveMinimum:
		return "more than " + decimal(k.Want)
	case *kind.ExclusiveMaximum:
		return "less than " + decimal(k.Want)
	case *kind.MultipleOf:
		return "a multiple of " + decimal(k.Want)
	case *kind.MinItems:
		return "at least " + count(k.Want, "item")
	case *kind.MaxItems:
		return "at most " + count(k.Want, "item")
	case *kind.AdditionalItems:
		return count(k.Count, "item") + " fewer"
	case *kind.UniqueItems:
		return fmt.Sprintf("no repeated item (items %d and %d are equal)", k.Duplicates[0], k.Duplicates[1])
	case *kind.Contains:
		return "an item that matches the schema under \"contains\""
	case *kind.MinContains:
		return "at least " + count(k.Want, "item") + " matching the schema under \"contains\""
	case *kind.MaxContains:
		return "at most " + count(k.Want, "item") + " matching the schema under \"contains\""
	case *kind.MinProperties:
		return "at least " + count(k.Want, "field")
	case *kind.MaxProperties:
		return "at most " + count(k.Want, "field")
	case *kind.Not:
		return "a value that the schema under \"not\" does not match"
	}
	return "a value that satisfies " + jsontree.Quote(strings.Join(k.KeywordPath(), "/"))
}

// expectation says what a schema for keys asks for.
func expectation(s *validator.Schema) string {
	switch {
	case jsonschema.AllowedValues(s) != nil:
		return oneOf(jsonschema.AllowedValues(s))
	case s.Pattern != nil:
		return "a key matching " + s.Pattern.String()
	}
	return `a key that matches the schema under "propertyNames"`
}

// unknownField words the refusal of a key. A flood of them gets no advice,
// which would cost more than it helps.
func unknownField(key string, names []string, advise bool) string {
	if !advise {
		return "unknown field"
	}
	if hint := suggest.Hint(key, names); hint != "" {
		return "unknown field" + hint
	}
	if len(names) == 0 {
		return "unknown field; no fields are taken here"
	}
	return "unknown field; the fields are " + list(names, jsontree.Quote)
}

func oneOf(values []any) string {
	listed := list(values, func(value any) string {
		v, _ := jsontree.FromAny(value)
		return v.String()
	})
	if len(values) == 1 {
		return listed
	}
	return "one of " + listed
}

func list[T any](items []T, format func(T) string) string {
	var parts []string
	for _, item := range items[:min(len(items), maxListed)] {
		parts = append(parts, format(item))
	}
	if len(items) > maxListed {
		parts = append(parts, fmt.Sprintf("and %d more", len(items)-maxListed))
	}
	return strings.Join(parts, ", ")
}

// describe says what came. Unless quote is set it gives the type alone.
func describe(v any, quote bool) string {
	const longest = 60
	switch v := v.(type) {
	case []any:
		return "an array of " + count(len(v), "item")
	case map[string]any:
		return "an object with " + count(len(v), "field")
	case nil:
		return "null"
	}
	if !quote {
		return phrase(jsonschema.TypeOfAny(v)) + " (not shown)"
	}
	switch v := v.(type) {
	case string:
		if len(v) > longest {
			return fmt.Sprintf("%s (%d characters)", jsontree.Quote(shorten(v, longest)), utf8.RuneCountInString(v))
		}
		return jsontree.Quote(v)
	case json.Number:
		return shorten(string(v), longest)
	}
	return fmt.Sprint(v)
}

// phrase names the type of a value that came.
func phrase(t jsonschema.Types) string {
	switch {
	case t == jsonschema.BooleanType:
		return "a boolean"
	case t&jsonschema.NumberType != 0:
		return "a number"
	}
	return t.String()
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func decimal(r *big.Rat) string {
	digits, _ := r.FloatPrec()
	return r.FloatString(digits)
}

func shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit], "") + "…"
}
