package endpoint

import (
	"regexp"
	"slices"

	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/jsontree"
)

// This file matches a request's body with the fields of what it acts on.

// fields returns the fields of the subject that a call's body sets. An object counts as
// one field, since a service may replace it whole.
func (b *binding) fields(args, _ *jsontree.Value) (fields []change.Field) {
	for _, m := range args.Fields() {
		a := argument{key: m.Key, in: InBody} // if the body takes unlisted properties
		if i, declared := b.byName[m.Key]; declared {
			a = b.arguments[i]
		}
		switch a.in {
		case InBody:
			fields = append(fields, change.Field{Path: []string{a.key}, Argument: []string{m.Key}})
		case AsBody:
			for _, inner := range m.Value.Fields() {
				fields = append(fields, change.Field{Path: []string{inner.Key}, Argument: []string{m.Key, inner.Key}})
			}
		}
	}
	return fields
}

// versionField matches the fields by which a service tells that an edit is out of date.
var versionField = regexp.MustCompile(`(?i)^(sha|_?etag|_?rev|revision|.*version)$`)

// bodyFields returns the fields that a restore may send: those of the call, and all that are described.
func (b *binding) bodyFields(args *jsontree.Value) (fields []change.Field, required []string) {
	fields = b.fields(args, nil)
	add := func(key string, argument ...string) {
		if !slices.ContainsFunc(fields, func(f change.Field) bool { return f.Path[0] == key }) {
			fields = append(fields, change.Field{Path: []string{key}, Argument: argument})
		}
	}
	for _, a := range b.arguments {
		if a.in == InBody {
			add(a.key, a.name)
		}
		// A valid call has all that its own branch of a choice requires.
		branchMayNeed := args.Get(a.name) != nil && slices.Contains(b.requiredByChoice, a.name)
		if a.in == InBody && (a.required || branchMayNeed) {
			required = append(required, a.key)
		}
	}
	return fields, required
}

// timeOfChange matches the fields in which a service notes when a thing was last changed.
var timeOfChange = regexp.MustCompile(`(?i)^(last_?)?(updated?|modified)(_?(at|on|time|date))?$`)

// reachedFields returns the fields that a call may change: those that it sends, and the other
// described ones, which a PUT resets and a PATCH may change as a side effect. It leaves out
// those of the latter that move with every edit.
func (b *binding) reachedFields(args, _ *jsontree.Value) []change.Field {
	fields, _ := b.bodyFields(args)
	return slices.DeleteFunc(fields, func(f change.Field) bool {
		return args.At(f.Argument...) == nil && (versionField.MatchString(f.Path[0]) || timeOfChange.MatchString(f.Path[0]))
	})
}
