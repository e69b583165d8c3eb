package arguments

import (
	"slices"
	"strconv"

	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/secret"
)

// HasSecrets reports whether the schema marks any value as secret, which it
// does with "writeOnly".
func (s *Schema) HasSecrets() bool { return s.secrets }

// Mask returns v with every secret masked.
func (s *Schema) Mask(v *jsontree.Value) *jsontree.Value {
	return s.replaceSecrets(v, func(*jsontree.Value) *jsontree.Value { return jsontree.NewString(secret.Masked) })
}

// Scrub returns text without the secrets of v that it quotes.
func (s *Schema) Scrub(text string, v *jsontree.Value) string {
	var secrets []string
	s.replaceSecrets(v, func(hidden *jsontree.Value) *jsontree.Value {
		hidden.Walk(func(v *jsontree.Value) {
			if !v.Is(jsontree.Bool) {
				secrets = append(secrets, v.Text)
			}
		})
		return hidden
	})
	return secret.NewScrubber(secrets...)(text)
}

func (s *Schema) replaceSecrets(v *jsontree.Value, replace func(*jsontree.Value) *jsontree.Value) *jsontree.Value {
	var walk func(v *jsontree.Value, c conjunction) *jsontree.Value
	walk = func(v *jsontree.Value, c conjunction) *jsontree.Value {
		switch c = c.possible(); {
		case len(c) == 0:
			return v
		case c.secret():
			return replace(v)
		case v.Is(jsontree.Array):
			return mapItems(v, func(i int, item *jsontree.Value) *jsontree.Value { return walk(item, c.item(i)) })
		}
		return mapMembers(v, func(key string, value *jsontree.Value) *jsontree.Value { return walk(value, c.member(key)) })
	}
	if !s.secrets {
		return v
	}
	return walk(v, s.root.parts)
}

func (c conjunction) secret() bool {
	return slices.ContainsFunc(c, func(n *node) bool { return n.secret })
}

// along returns the nodes that might apply at path, and whether a secret lies
// on the way.
func (s *Schema) along(path []string) (c conjunction, secret bool) {
	c = conjunction(s.root.parts).possible()
	for _, token := range path {
		secret = secret || c.secret()
		inner := c.member(token)
		if i, err := strconv.Atoi(token); err == nil && i >= 0 {
			for _, n := range c.item(i) {
				inner = inner.and(n)
			}
		}
		c = inner.possible()
	}
	return c, secret || c.secret()
}

// quotable reports whether the value at path may appear in a message. Text
// sent in place of an array or object could hold a secret that belongs inside.
func (s *Schema) quotable(path []string) bool {
	if !s.secrets {
		return true
	}
	c, secret := s.along(path)
	return !secret && len(c) > 0 && c[0].types&(arrayType|objectType) == 0
}
