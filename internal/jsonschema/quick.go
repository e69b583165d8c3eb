package jsonschema

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/helve/helve/internal/jsontree"
)

// The validator needs a copy of the value as maps and slices, and does exact arithmetic
// on every number. Most arguments are valid and most schemas use few keywords, so this
// file checks those keywords on the tree itself. It can only say yes: when it does not,
// the validator decides, and words the problems.

// quickKeywords are those that SurelyAccepts checks, or that ask for no check.
var quickKeywords = []string{
	"type", "enum", "const", "$ref", "allOf", "anyOf",
	"properties", "required", "additionalProperties", "items", "minItems", "maxItems",
	"minLength", "maxLength", "pattern", "format", "minimum", "maximum",
	"$schema", "$defs", "definitions", "$comment", "title", "description", "default", "examples",
	"deprecated", "readOnly", "writeOnly",
}

// quickCheck holds the keywords of a node in the form in which they are checked.
type quickCheck struct {
	types            Types
	minimum, maximum bound
}

// newQuickCheck returns nil for a node that has any other keyword.
func newQuickCheck(n *Node) *quickCheck {
	if !n.Source.Is(jsontree.Object) || n.prefix != nil || n.Const != nil && n.Enum != nil {
		return nil
	}
	for _, m := range n.Source.Members {
		if !slices.Contains(quickKeywords, m.Key) {
			return nil
		}
	}
	return &quickCheck{types: declaredTypes(n.Schema), minimum: newBound(n.Minimum), maximum: newBound(n.Maximum)}
}

// SurelyAccepts reports that v is valid. False means that it may not be.
func (n *Node) SurelyAccepts(v *jsontree.Value) bool {
	if n.quick == nil || n.tag != nil && n.tag.rulesOut(v) {
		return false
	}
	if n.quick.types&TypeOf(v) == 0 || !n.lists(v) {
		return false
	}
	for _, part := range n.all {
		if !part.acceptsPart(v) {
			return false
		}
	}
	for _, anyOf := range n.unions {
		if !slices.ContainsFunc(anyOf, func(branch *Node) bool { return branch.acceptsPart(v) }) {
			return false
		}
	}
	switch v.Kind {
	case jsontree.Number:
		return n.acceptsNumber(v.Text)
	case jsontree.String:
		return n.acceptsString(v.Text)
	case jsontree.Array:
		return n.acceptsItems(v.Items)
	case jsontree.Object:
		return n.acceptsObject(v)
	}
	return true
}

// acceptsPart leaves a node with other keywords to the validator, so that one such
// node does not slow the check of the whole value.
func (n *Node) acceptsPart(v *jsontree.Value) bool {
	if n.quick == nil {
		return n.Validate(v.Any()) == nil
	}
	return n.SurelyAccepts(v)
}

// lists reports that v is among the values of an enum or const, if n has one.
func (n *Node) lists(v *jsontree.Value) bool {
	if n.Const == nil && n.Enum == nil {
		return true
	}
	if v.Is(jsontree.Array) || v.Is(jsontree.Object) {
		return false
	}
	return slices.Contains(AllowedValues(n.Schema), v.Any())
}

func (n *Node) acceptsNumber(literal string) bool {
	if n.Minimum != nil && n.quick.minimum.compare(literal) > 0 {
		return false
	}
	return n.Maximum == nil || n.quick.maximum.compare(literal) >= 0
}

func (n *Node) acceptsString(text string) bool {
	if n.MinLength != nil || n.MaxLength != nil {
		if !isWithin(utf8.RuneCountInString(text), n.MinLength, n.MaxLength) {
			return false
		}
	}
	if n.Pattern != nil && !n.Pattern.MatchString(text) {
		return false
	}
	return n.Format == nil || n.Format.Validate(text) == nil
}

func (n *Node) acceptsItems(items []*jsontree.Value) bool {
	if !isWithin(len(items), n.MinItems, n.MaxItems) {
		return false
	}
	if n.item == nil {
		return true
	}
	for _, item := range items {
		if !n.item.acceptsPart(item) {
			return false
		}
	}
	return true
}

func (n *Node) acceptsObject(v *jsontree.Value) bool {
	for _, key := range n.Required {
		if v.Get(key) == nil {
			return false
		}
	}
	for _, m := range v.Members {
		schema := cmp.Or(n.properties[m.Key], n.extra)
		if schema == nil && n.AdditionalProperties == false {
			return false
		}
		if schema != nil && !schema.acceptsPart(m.Value) {
			return false
		}
	}
	return true
}

func isWithin(count int, least, most *int) bool {
	return (least == nil || count >= *least) && (most == nil || count <= *most)
}

// bound is a minimum or a maximum.
type bound struct {
	exact   *big.Rat
	rounded float64
}

func newBound(exact *big.Rat) bound {
	if exact == nil {
		return bound{}
	}
	rounded, _ := exact.Float64()
	return bound{exact, rounded}
}

// compare returns -1, 0 or 1 as the bound is below, at or above a number. Rounding keeps
// the order of numbers, so exact arithmetic is needed only if both round to the same float.
func (b bound) compare(literal string) int {
	rounded, _ := strconv.ParseFloat(literal, 64) // out of range gives an infinity, which still orders
	if rounded != b.rounded {
		return cmp.Compare(b.rounded, rounded)
	}
	return b.exact.Cmp(jsontree.Rat(literal))
}
