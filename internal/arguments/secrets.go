package arguments

import (
	"slices"
	"strings"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/secret"
)

// HasSecrets reports whether the schema declares any secret. It marks one with "writeOnly".
func (s *Schema) HasSecrets() bool { return s.secrets }

// MaskingByName returns the schema of a tool's arguments, under which a string or a number
// is also secret if it is named like one and is no choice from a list.
func (s *Schema) MaskingByName() *Schema {
	masking := *s
	masking.byName = true
	jsonschema.Walk(s.root.Source, func(schema *jsontree.Value) {
		for _, property := range schema.Get("properties").Fields() {
			masking.secrets = masking.secrets || secret.IsField(property.Key)
		}
	})
	return &masking
}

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
	var walk func(v *jsontree.Value, schemas jsonschema.Set, keys []string) *jsontree.Value
	walk = func(v *jsontree.Value, schemas jsonschema.Set, keys []string) *jsontree.Value {
		schemas = schemas.Possible()
		switch {
		case s.older && (len(schemas) == 0 || schemas[0].AllowedTypes()&jsonschema.TypeOf(v) == 0):
			return replace(v)
		case s.isSecret(v, schemas, keys):
			return replace(v)
		case v.Is(jsontree.Array):
			return mapItems(v, func(i int, item *jsontree.Value) *jsontree.Value { return walk(item, schemas.Item(i), keys) })
		}
		return mapMembers(v, func(key string, value *jsontree.Value) *jsontree.Value {
			if s.older && !schemas.Declares(key) {
				return replace(value)
			}
			return walk(value, schemas.Member(key), append(keys, key))
		})
	}
	mayHoldSecret := s.secrets || s.byName && hasSecretName(v)
	if !mayHoldSecret {
		return v
	}
	return walk(v, s.root.Set(), make([]string, 0, usualDepth))
}

// isSecret decides about one value. keys lead to it, and pass through lists.
func (s *Schema) isSecret(v *jsontree.Value, schemas jsonschema.Set, keys []string) bool {
	if len(s.stated) > 0 {
		if isSecret, ok := s.stated[strings.Join(keys, ".")]; ok {
			return isSecret
		}
	}
	if schemas.IsSecret() {
		return true
	}
	canBeSecret := v.Is(jsontree.String) || v.Is(jsontree.Number)
	return s.byName && canBeSecret && secret.IsField(keys[len(keys)-1]) && schemas.Keyword("enum") == nil
}

// hasSecretName finds what an object holds beyond the properties that its schema declares.
func hasSecretName(v *jsontree.Value) bool {
	return slices.ContainsFunc(v.Items, hasSecretName) || slices.ContainsFunc(v.Members, func(m jsontree.Member) bool {
		return secret.IsField(m.Key) || hasSecretName(m.Value)
	})
}

// along returns the nodes that might apply at path, and whether a secret lies
// on the way.
func (s *Schema) along(path []string) (schemas jsonschema.Set, isSecret bool) {
	schemas = s.root.Set().Possible()
	for _, token := range path {
		isSecret = isSecret || schemas.IsSecret()
		schemas = schemas.Step(token).Possible()
	}
	return schemas, isSecret || schemas.IsSecret()
}

// quotable reports whether the value at path may appear in a message. Text
// sent in place of an array or object could hold a secret that belongs inside.
func (s *Schema) quotable(path []string) bool {
	if s.byName && slices.ContainsFunc(path, secret.IsField) || s.isStatedSecret(path) {
		return false
	}
	if !s.secrets {
		return true
	}
	schemas, isSecret := s.along(path)
	return !isSecret && len(schemas) > 0 && schemas[0].AllowedTypes()&(jsonschema.ArrayType|jsonschema.ObjectType) == 0
}

// isStatedSecret reports whether an override makes a secret of any value on the way to path.
func (s *Schema) isStatedSecret(path []string) bool {
	var keys []string
	for _, token := range path {
		if s.stated[strings.Join(append(keys, token), ".")] {
			return true
		}
		if indexWidth(token) == 0 {
			keys = append(keys, token)
		}
	}
	return false
}
