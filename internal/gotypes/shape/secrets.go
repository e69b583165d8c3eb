package shape

import "slices"

// HasSecretField reports whether a field anywhere in t is tagged secret.
func (t *Type) HasSecretField() bool {
	return t.contains(map[*Type]bool{}, func(inner *Type) bool {
		return slices.ContainsFunc(inner.Fields, func(f *Field) bool { return f.Secret })
	})
}

// MayHoldSecret is HasSecretField, and is also true if t has an interface in it.
func (t *Type) MayHoldSecret() bool {
	return t.HasSecretField() || t.Has(Any)
}

// Has reports whether t or a type inside it is of some kind.
func (t *Type) Has(kind Kind) bool {
	return t.contains(map[*Type]bool{}, func(inner *Type) bool { return inner.Kind == kind })
}

// contains reports whether t or a type inside it matches.
func (t *Type) contains(seen map[*Type]bool, matches func(*Type) bool) bool {
	if t == nil || seen[t] {
		return false
	}
	seen[t] = true
	if matches(t) || t.Elem.contains(seen, matches) {
		return true
	}
	return slices.ContainsFunc(t.Fields, func(f *Field) bool { return f.Type.contains(seen, matches) }) ||
		slices.ContainsFunc(t.Variants, func(v Variant) bool { return v.Type.contains(seen, matches) })
}
