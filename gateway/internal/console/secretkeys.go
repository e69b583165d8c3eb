package console

import (
	"slices"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/secret"
	"github.com/helve/helve/internal/suggest"
)

// schemaKeys has the names of a schema's properties, at any level.
type schemaKeys struct {
	// secret are those that are secret or have a secret part, and plain the others. A name
	// that is used at several places can be in both.
	secret, plain []string
}

// isSecret reports whether a key's value is masked wherever a call's arguments are shown.
func (k schemaKeys) isSecret(key string) bool {
	isNamedSo := secret.IsField(key) || slices.Contains(k.secret, key)
	return isNamedSo && !slices.Contains(k.plain, key)
}

// mayBeSecret reports whether a key is that of a secret, or looks like a misspelling of one.
func (k schemaKeys) mayBeSecret(key string) bool {
	if secret.IsField(key) || slices.Contains(k.secret, key) {
		return true
	}
	return !slices.Contains(k.plain, key) && suggest.Closest(key, k.secret) != ""
}

func keysOf(root jsonschema.Set) (keys schemaKeys) {
	isVisited := map[*jsonschema.Node]bool{}
	var visit func(jsonschema.Set)
	visit = func(schemas jsonschema.Set) {
		for _, node := range schemas.Possible() {
			if isVisited[node] {
				continue
			}
			isVisited[node] = true
			owner := jsonschema.Set{node}
			for _, key := range owner.Names() {
				property := owner.Property(key).Possible()
				if property.IsSecret() || hasSecretPart(property) || secret.IsField(key) {
					keys.secret = append(keys.secret, key)
				} else {
					keys.plain = append(keys.plain, key)
				}
				visit(property)
			}
			for _, inner := range node.Unnamed() {
				visit(inner.Set())
			}
		}
	}
	visit(root)
	return keys
}

// hasSecretPart reports whether a value can hold a secret that no declared key leads to.
func hasSecretPart(possible jsonschema.Set) bool {
	var parts jsonschema.Set
	for _, node := range possible {
		for _, inner := range node.Unnamed() {
			parts = parts.And(inner).Possible()
		}
	}
	for i := 0; i < len(parts); i++ {
		for _, inner := range parts[i].Unnamed() {
			parts = parts.And(inner).Possible()
		}
	}
	return parts.IsSecret()
}
