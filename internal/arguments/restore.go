package arguments

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/helve/helve/codec"
	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// Restore decodes a stored value into a Go type that may have changed since, and whose
// schema is s. It does not validate: the type may have gained or lost a field, and
// constraints may be narrower. It fails if v would hold something else than was stored.
// Its error quotes no value.
func Restore[T any](s *Schema, stored *jsontree.Value, v *T, decode func(*codec.Reader, *T)) error {
	var rejections []Rejection
	codec.ReviewStored(stored.String(), v, decode, func(_ int, expected string, _ error) {
		rejections = append(rejections, Rejection{Reason: expected})
	})
	for _, rejection := range rejections {
		if !rejection.isOutOfBounds() {
			return fmt.Errorf("expected %s", rejection.Reason)
		}
	}
	return checkLayout(stored, s.root.Set(), nil)
}

// isOutOfBounds reports whether the value was decoded, and only breaks a min or a max.
func (r Rejection) isOutOfBounds() bool {
	return strings.HasPrefix(r.Reason, "at least ") || strings.HasPrefix(r.Reason, "at most ")
}

// checkLayout finds the changes that a decoder passes over in silence: a field that seems
// to have been renamed, and an array of a fixed length that has another one now.
func checkLayout(v *jsontree.Value, schemas jsonschema.Set, path []string) error {
	schemas, _ = schemas.Narrow(v)
	where := cmp.Or(pointer(path), "the top level")
	if length, fixed := fixedLength(schemas); fixed && v.Is(jsontree.Array) && len(v.Items) != length {
		return fmt.Errorf("expected %d items at %s", length, where)
	}
	for i, item := range v.Items {
		if err := checkLayout(item, schemas.Item(i), append(path, strconv.Itoa(i))); err != nil {
			return err
		}
	}
	missing := missingField(v, schemas)
	for _, m := range v.Members {
		if missing != "" && !schemas.Declares(m.Key) {
			return fmt.Errorf("%s has %q and lacks %q, so a field may have been renamed", where, m.Key, missing)
		}
		if err := checkLayout(m.Value, schemas.Member(m.Key), append(path, m.Key)); err != nil {
			return err
		}
	}
	return nil
}

// missingField returns a required field that v lacks, or "".
func missingField(v *jsontree.Value, schemas jsonschema.Set) string {
	for _, n := range schemas {
		i := slices.IndexFunc(n.Required, func(name string) bool { return v.Get(name) == nil })
		if i >= 0 {
			return n.Required[i]
		}
	}
	return ""
}

// fixedLength returns the only length that an array may have, if there is one.
func fixedLength(schemas jsonschema.Set) (length int, fixed bool) {
	for _, n := range schemas {
		if n.MinItems != nil && n.MaxItems != nil && *n.MinItems == *n.MaxItems {
			return *n.MinItems, true
		}
	}
	return 0, false
}
