package selector

import (
	"math/big"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

// index has a term's values, parsed once, so that a long list costs a tool one look-up.
type index struct {
	texts map[string]bool
	// numbers has the values that are numbers, as fractions in lowest terms.
	numbers map[string]bool
	// globs are the values that can match a name other than themselves.
	globs []string

	// bound is what an operator of order compares numbers with. It is nil if the value
	// is no number, or too large a one.
	bound         *big.Rat
	boundIsNumber bool
}

func newIndex(values []string) index {
	x := index{texts: map[string]bool{}, numbers: map[string]bool{}}
	for _, value := range values {
		x.texts[value] = true
		if n := number(value); n != nil {
			x.numbers[n.RatString()] = true
		}
		if strings.ContainsAny(value, `*?[\`) {
			x.globs = append(x.globs, value)
		}
	}
	if len(values) == 1 {
		x.bound = number(values[0])
		x.boundIsNumber = jsontree.IsNumber(values[0])
	}
	return x
}

// number returns nil for text that is no number, or one too large to work with.
func number(text string) *big.Rat {
	if v, err := jsontree.Parse(text); err == nil && v.Is(jsontree.Number) {
		return jsontree.Rat(v.Text)
	}
	return nil
}
