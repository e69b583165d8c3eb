package selector

import (
	"encoding/json"
	"math/big"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

// Matches reports whether a tool is picked. Its risk is "R0" to "R5".
func (s Selector) Matches(name, risk string, metadata map[string]any) bool {
	for _, t := range s {
		var holds bool
		switch t.key {
		case "name":
			holds = t.op == "" || slices.ContainsFunc(t.values, func(glob string) bool {
				matched, _ := path.Match(glob, name)
				return matched
			})
		case "risk":
			holds = t.holds(risk)
		default:
			holds = t.holdsAt(metadata, t.key)
		}
		if holds == t.not {
			return false
		}
	}
	return true
}

// holdsAt follows a dotted key into v. A key that has dots of its own is found too.
func (t term) holdsAt(v any, key string) bool {
	switch v := v.(type) {
	case []any:
		return slices.ContainsFunc(v, func(item any) bool { return t.holdsAt(item, key) })
	case map[string]any:
		for name, inner := range v {
			rest, found := strings.CutPrefix(key, name)
			if !found {
				continue
			}
			if rest == "" && t.holds(inner) {
				return true
			}
			if strings.HasPrefix(rest, ".") && t.holdsAt(inner, rest[1:]) {
				return true
			}
		}
	}
	return false
}

// holds applies the term to a value, or to any item of a list.
func (t term) holds(v any) bool {
	if t.op == "" {
		return true
	}
	switch v := v.(type) {
	case []any:
		return slices.ContainsFunc(v, t.holds)
	case []string:
		return slices.ContainsFunc(v, func(item string) bool { return t.holds(item) })
	case int:
		return t.holds(json.Number(strconv.Itoa(v)))
	case bool:
		return t.op == "=" && slices.Contains(t.values, strconv.FormatBool(v))
	case nil:
		return t.op == "=" && slices.Contains(t.values, "null")
	case json.Number:
		return t.compares(string(v), true)
	case string:
		// "10" is more than 9, although it would sort before it.
		return t.compares(v, t.op != "=" && jsontree.IsNumber(t.values[0]))
	}
	return false
}

// compares reports whether the term's operator holds between have and any of its values.
func (t term) compares(have string, asNumbers bool) bool {
	return slices.ContainsFunc(t.values, func(want string) bool {
		order := strings.Compare(have, want)
		if asNumbers {
			a, b := number(have), number(want)
			if a == nil || b == nil {
				return false
			}
			order = a.Cmp(b)
		}
		switch {
		case order < 0:
			return t.op == "<" || t.op == "<="
		case order > 0:
			return t.op == ">" || t.op == ">="
		}
		return t.op == "=" || t.op == "<=" || t.op == ">="
	})
}

// number returns nil for text that is no number, or one too large to work with.
func number(text string) *big.Rat {
	if v, err := jsontree.Parse(text); err == nil && v.Is(jsontree.Number) {
		return jsontree.Rat(v.Text)
	}
	return nil
}
