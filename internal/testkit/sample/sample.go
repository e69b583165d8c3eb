// Package sample draws arguments for property tests: values that mostly fit a
// schema, with the slips that models make mixed in.
package sample

import (
	"strconv"
	"strings"

	"pgregory.net/rapid"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

var (
	numbers = strings.Fields(`0 1 2 3 -1 -0 5.0 1e2 0.1 0.5 0.10000000001 1.0000000000000000001 100 127 128 -129 255 256 300 500 65536
		2147483648 4294967296 9007199254740993 9223372036854775807 9223372036854775808 -9223372036854775809
		18446744073709551615 18446744073709551616 1e39 1e400 -1e-400`)
	texts = []string{
		"", "a", "abc", "ABC", "héllo", "😀😀😀😀😀", "too long a text", "line\nbreak", `"q"`, "low", "HIGH", "1", "0", "-0", "01", "300", " 1", "1.5", "true",
		"null", "[1]", "90s", "3h", "5ms", "AQID", "AQIDBAU=", "AQ", "12c", "a@example.com", "192.0.2.1", "::1", "0::1", "red",
		"2027-01-15T09:30:00Z", "2027-01-15t09:30:00z", "2027-01-15T09:30:00.5+02:00", "2027-02-30T09:30:00Z", "2027-01-15T9:30:00Z", "2016-12-31T23:59:60Z",
	}
)

// Value draws a value for a schema.
func Value(t *rapid.T, schema *jsontree.Value) *jsontree.Value {
	return drawer{t, jsonschema.Link(schema)}.draw(schema, 0)
}

type drawer struct {
	t     *rapid.T
	links jsonschema.Links
}

// chance is true about once in n. Unlike rapid's integers, it has no bias.
func (d drawer) chance(n uint64) bool { return d.below(n) == 0 }

// below returns a number under n. Rapid favours small numbers, so its draw is
// scrambled by a multiplicative hash.
func (d drawer) below(n uint64) uint64 {
	return (rapid.Uint64().Draw(d.t, "") + 1) * 0x9E3779B97F4A7C15 >> 32 % n
}

func pick[T any](d drawer, from []T) T { return from[d.below(uint64(len(from)))] }

func (d drawer) draw(s *jsontree.Value, depth int) *jsontree.Value {
	if target := d.links[s]; target != nil {
		s = target
	}
	if branches := s.Get("anyOf").List(); branches != nil {
		return d.draw(pick(d, branches), depth)
	}
	types := s.Get("type").Strings()
	if types == nil || depth > 0 && d.chance(25) {
		types = []string{"null", "boolean", "number", "string", "array", "object"}
	} else if enum := s.Get("enum").List(); enum != nil && !d.chance(8) {
		return pick(d, enum)
	}
	switch pick(d, types) {
	case "boolean":
		return jsontree.NewBool(d.chance(2))
	case "integer", "number":
		if d.chance(2) {
			return jsontree.NewNumber(strconv.FormatUint(1+d.below(3), 10))
		}
		return jsontree.NewNumber(pick(d, numbers))
	case "string":
		return jsontree.NewString(pick(d, texts))
	case "array":
		array := jsontree.NewArray()
		for depth < 4 && !d.chance(3) {
			array.Items = append(array.Items, d.draw(s.Get("items"), depth+1))
		}
		return array
	case "object":
		return d.object(s, depth)
	}
	return jsontree.NewNull()
}

func (d drawer) object(s *jsontree.Value, depth int) *jsontree.Value {
	object, properties := jsontree.NewObject(), s.Get("properties").Fields()
	for _, name := range s.Get("required").Strings() {
		if !d.chance(30) {
			object.Set(name, d.draw(s.At("properties", name), depth+1))
		}
	}
	for depth < 4 && !d.chance(3) {
		if len(properties) > 0 && !d.chance(30) {
			p := pick(d, properties)
			object.Set(p.Key, d.draw(p.Value, depth+1))
		} else {
			object.Set(pick(d, texts), d.draw(s.Get("additionalProperties"), depth+1))
		}
	}
	return object
}
