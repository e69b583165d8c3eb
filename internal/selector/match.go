package selector

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/helve/helve/internal/naming"
)

// Matches reports whether a tool is picked. Its risk is "R0" to "R5".
func (s Selector) Matches(name, risk string, metadata map[string]any) bool {
	return s.MatchesEither(name, "", risk, metadata)
}

// MatchesEither is Matches for a tool that may have a former name. A term that names it by
// either picks it, or if it is negated leaves it out.
func (s Selector) MatchesEither(name, formerName, risk string, metadata map[string]any) bool {
	for _, t := range s {
		var holds bool
		switch t.key {
		case "name":
			holds = t.op == "" || t.index.texts[name] || formerName != "" && t.index.texts[formerName] ||
				slices.ContainsFunc(t.index.globs, func(glob string) bool { return naming.MatchesGlob(glob, name, formerName) })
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
		return t.op == "=" && t.index.texts[strconv.FormatBool(v)]
	case nil:
		return t.op == "=" && t.index.texts["null"]
	case json.Number:
		return t.holdsForNumber(string(v))
	case string:
		return t.holdsForText(v)
	}
	return false
}

func (t term) holdsForText(have string) bool {
	switch {
	case t.op == "=":
		return t.index.texts[have]
	case t.index.boundIsNumber: // "10" is more than 9, although it would sort before it
		return t.holdsForNumber(have)
	}
	return t.allows(strings.Compare(have, t.values[0]))
}

func (t term) holdsForNumber(text string) bool {
	have := number(text)
	switch {
	case have == nil:
		return false
	case t.op == "=":
		return t.index.numbers[have.RatString()]
	}
	return t.index.bound != nil && t.allows(have.Cmp(t.index.bound))
}

// allows reports whether an operator of order accepts the result of a comparison.
func (t term) allows(order int) bool {
	switch {
	case order < 0:
		return t.op == "<" || t.op == "<="
	case order > 0:
		return t.op == ">" || t.op == ">="
	}
	return t.op == "<=" || t.op == ">="
}
