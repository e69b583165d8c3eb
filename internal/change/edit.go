package change

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/secret"
)

// This file serves a person's edit of a call's arguments.

// KeepSecrets returns edited arguments in which each secret that the person saw masked, and
// left so, has its real value again. In a list, that holds only for an item that is unchanged
// and in its place. Text that is not JSON is left for the registry to refuse.
func KeepSecrets(edited, masked, actual json.RawMessage) json.RawMessage {
	tree, err := jsontree.Parse(string(edited))
	if err != nil {
		return edited
	}
	return keepSecrets(tree, jsontree.MustParse(string(masked)), jsontree.MustParse(string(actual))).Append(nil)
}

func keepSecrets(edited, masked, actual *jsontree.Value) *jsontree.Value {
	if edited.Str() == secret.Masked && masked.Str() == secret.Masked {
		return actual
	}
	for i, m := range edited.Members {
		edited.Members[i].Value = keepSecrets(m.Value, masked.Get(m.Key), actual.Get(m.Key))
	}
	// If the list has another length, nothing says which item a secret belonged to.
	if len(edited.Items) == len(masked.List()) {
		for i, item := range edited.Items {
			// An item that differs may be another one, which must not get this one's secret.
			if bytes.Equal(item.AppendSorted(nil), masked.Items[i].AppendSorted(nil)) {
				edited.Items[i] = actual.Items[i]
			}
		}
	}
	return edited
}

// HasMask reports whether arguments hold the mask where the masked ones have it, as they do
// if a secret could not be kept. The tool would then get the mask itself.
func HasMask(actual, masked *jsontree.Value) bool {
	if masked.Str() == secret.Masked {
		return actual.Str() == secret.Masked
	}
	for i, item := range masked.List() {
		if HasMask(actual.Items[i], item) {
			return true
		}
	}
	return slices.ContainsFunc(masked.Fields(), func(m jsontree.Member) bool { return HasMask(actual.Get(m.Key), m.Value) })
}

// Describe says, for a model, how a person has changed some masked arguments.
func Describe(was, is *jsontree.Value) string {
	differences := differences(nil, was, is)
	if differences == nil {
		return "a secret was changed"
	}
	return strings.Join(differences, "; ")
}

func differences(path []string, was, is *jsontree.Value) (found []string) {
	name := strings.Join(path, ".")
	switch {
	case was == nil:
		return []string{fmt.Sprintf("%s was added, as %s", name, shorten(is.String(), 300))}
	case is == nil:
		return []string{name + " was removed"}
	case !was.Is(jsontree.Object) || !is.Is(jsontree.Object):
		if was.String() == is.String() {
			return nil
		}
		return []string{fmt.Sprintf("%s is now %s, not %s", name, shorten(is.String(), 300), shorten(was.String(), 100))}
	}
	for _, m := range is.Members {
		found = append(found, differences(append(path, m.Key), was.Get(m.Key), m.Value)...)
	}
	for _, m := range was.Members {
		if is.Get(m.Key) == nil {
			found = append(found, differences(append(path, m.Key), m.Value, nil)...)
		}
	}
	return found
}
