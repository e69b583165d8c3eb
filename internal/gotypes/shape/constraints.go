package shape

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/suggest"
)

// Constraints are the options of a helve tag or of a //helve:param directive,
// as they were written.
type Constraints map[string]string

var (
	flagNames   = []string{"optional", "required", "secret"}
	optionNames = []string{"default", "min", "max", "item_min", "item_max", "enum", "format", "pattern", "type", "description"}
)

// Set adds an option, or a flag if hasValue is false.
func (c Constraints) Set(key, value string, hasValue bool) error {
	switch {
	case slices.Contains(flagNames, key) && hasValue:
		return fmt.Errorf("%s is a flag and takes no value", key)
	case slices.Contains(optionNames, key) && !hasValue:
		return fmt.Errorf("%s needs a value: write %[1]s=…", key)
	case !isConstraint(key):
		known := slices.Concat(optionNames, flagNames)
		if hint := suggest.Hint(key, known); hint != "" {
			return fmt.Errorf("unknown option %q%s", key, hint)
		}
		return fmt.Errorf("unknown option %q; use one of %s", key, strings.Join(known, ", "))
	case c.has(key):
		return fmt.Errorf("%s is given twice; keep one", key)
	}
	c[key] = value
	return nil
}

func isConstraint(key string) bool {
	return slices.Contains(flagNames, key) || slices.Contains(optionNames, key)
}

func (c Constraints) has(key string) bool {
	_, ok := c[key]
	return ok
}

func (c Constraints) only(keys ...string) Constraints {
	kept := Constraints{}
	for _, key := range keys {
		if c.has(key) {
			kept[key] = c[key]
		}
	}
	return kept
}

// ParseTag parses a helve tag: options joined by commas. A value may hold
// commas if it is in single quotes or is a JSON array or object. A pattern runs
// to the end of the tag.
func ParseTag(tag string) (Constraints, error) {
	c := Constraints{}
	for rest := strings.TrimSpace(tag); rest != ""; rest = strings.TrimLeft(rest, ", ") {
		end := strings.IndexAny(rest+",", "=,")
		key := strings.TrimSpace(rest[:end])
		hasValue := strings.HasPrefix(rest[end:], "=")
		rest = rest[end:]
		var value string
		var err error
		if hasValue {
			value, rest, err = cutValue(key, rest[1:])
		}
		if err == nil {
			err = c.Set(key, value, hasValue)
		}
		if err != nil {
			return c, err
		}
	}
	return c, nil
}

func cutValue(key, s string) (value, rest string, err error) {
	if key == "pattern" {
		for _, part := range strings.Split(s, ",")[1:] {
			if name, _, _ := strings.Cut(strings.TrimSpace(part), "="); isConstraint(name) {
				return "", "", fmt.Errorf("pattern takes the rest of the tag; move %s before it", name)
			}
		}
		return s, "", nil
	}
	if quoted, ok := strings.CutPrefix(s, "'"); ok {
		// Only a quote that ends the option closes it, so apostrophes need no escape.
		end := strings.Index(quoted+",", "',")
		if end < 0 {
			return "", "", fmt.Errorf("the value of %s has no closing quote", key)
		}
		return quoted[:end], quoted[end+1:], nil
	}
	end := strings.IndexByte(s+",", ',')
	p := jsontree.Parser{MaxDepth: jsontree.DefaultDepth}
	if v, n, err := p.ParseAt(s, 0); err == nil && !v.IsScalar() && (n == len(s) || s[n] == ',') {
		end = n
	}
	return strings.TrimSpace(s[:end]), s[end:], nil
}
