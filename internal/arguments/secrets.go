package arguments

import (
	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/secret"
)

// HasSecrets reports whether the schema marks any value as secret, which it
// does with "writeOnly".
func (s *Schema) HasSecrets() bool { return s.secrets }

// ForOlderValues returns the schema for masking values that an earlier version of it
// accepted. Nothing says which of those were secret, so whatever the schema no longer
// describes counts as secret too.
func (s *Schema) ForOlderValues() *Schema {
	older := *s
	older.secrets = true
	older.older = true
	return &older
}

// Secrets returns the secret values in v.
func (s *Schema) Secrets(v *jsontree.Value) (secrets []*jsontree.Value) {
	s.replaceSecrets(v, func(hidden *jsontree.Value) *jsontree.Value {
		secrets = append(secrets, hidden)
		return hidden
	})
	return secrets
}

// Mask returns v with every secret masked.
func (s *Schema) Mask(v *jsontree.Value) *jsontree.Value {
	return s.replaceSecrets(v, func(*jsontree.Value) *jsontree.Value { return jsontree.NewString(secret.Masked) })
}

// Scrub returns text without the secrets of v that it quotes.
func (s *Schema) Scrub(text string, v *jsontree.Value) string {
	var secrets []string
	for _, hidden := range s.Secrets(v) {
		hidden.Walk(func(v *jsontree.Value) {
			if !v.Is(jsontree.Bool) {
				secrets = append(secrets, v.Text)
			}
		})
	}
	return secret.NewScrubber(secrets...)(text)
}

func (s *Schema) replaceSecrets(v *jsontree.Value, replace func(*jsontree.Value) *jsontree.Value) *jsontree.Value {
	var walk func(v *jsontree.Value, schemas jsonschema.Set) *jsontree.Value
	walk = func(v *jsontree.Value, schemas jsonschema.Set) *jsontree.Value {
		schemas = schemas.Possible()
		switch {
		case s.older && (len(schemas) == 0 || schemas[0].AllowedTypes()&jsonschema.TypeOf(v) == 0):
			return replace(v)
		case len(schemas) == 0:
			return v
		case schemas.IsSecret():
			return replace(v)
		case v.Is(jsontree.Array):
			return mapItems(v, func(i int, item *jsontree.Value) *jsontree.Value { return walk(item, schemas.Item(i)) })
		}
		return mapMembers(v, func(key string, value *jsontree.Value) *jsontree.Value {
			if s.older && !schemas.Declares(key) {
				return replace(value)
			}
			return walk(value, schemas.Member(key))
		})
	}
	if !s.secrets {
		return v
	}
	return walk(v, s.root.Set())
}

// along returns the nodes that might apply at path, and whether a secret lies
// on the way.
func (s *Schema) along(path []string) (schemas jsonschema.Set, secret bool) {
	schemas = s.root.Set().Possible()
	for _, token := range path {
		secret = secret || schemas.IsSecret()
		schemas = schemas.Step(token).Possible()
	}
	return schemas, secret || schemas.IsSecret()
}

// quotable reports whether the value at path may appear in a message. Text
// sent in place of an array or object could hold a secret that belongs inside.
func (s *Schema) quotable(path []string) bool {
	if !s.secrets {
		return true
	}
	schemas, secret := s.along(path)
	return !secret && len(schemas) > 0 && schemas[0].AllowedTypes()&(jsonschema.ArrayType|jsonschema.ObjectType) == 0
}
