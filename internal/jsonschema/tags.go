package jsonschema

import (
	"slices"

	validator "github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/helve/helve/internal/jsontree"
)

// The validator checks a whole value against every branch of a union, even one whose tag has
// ruled it out. If the branches hold the union again, each level of a value multiplies that
// work by their number. So each branch of a tagged union gets a check that comes first.

// TagError says that an object lacks the tag that a branch of a union needs. The validator
// reports it as the cause of a fault in a format.
type TagError struct {
	Tag     string
	Allowed []any
}

func (e *TagError) Error() string { return "the field " + e.Tag + " chooses another form" }

// checkTagsFirst gives that check to the branches of n's unions.
func (n *Node) checkTagsFirst() {
	for _, branches := range n.unions {
		tag := commonTag(branches)
		if tag == "" {
			continue
		}
		for _, branch := range branches {
			if branch.Format == nil {
				branch.tag = &TagError{Tag: tag, Allowed: branch.tagValues(tag)}
				// A format is the only check of our own that the validator makes before it descends.
				branch.Format = &validator.Format{Name: "tag", Validate: branch.tag.check}
			}
		}
	}
}

// Tags returns the tag of each of n's unions that has one, with the values of all its branches.
func (n *Node) Tags() (tags []*TagError) {
	for _, branches := range n.unions {
		tag := &TagError{Tag: commonTag(branches)}
		if tag.Tag == "" {
			continue
		}
		for _, branch := range branches {
			tag.Allowed = append(tag.Allowed, branch.tagValues(tag.Tag)...)
		}
		tags = append(tags, tag)
	}
	return tags
}

// commonTag returns a property that every branch requires and lists the values of, or "".
func commonTag(branches []*Node) string {
	for _, name := range branches[0].Set().Names() {
		isUntagged := func(branch *Node) bool { return branch.tagValues(name) == nil }
		if !slices.ContainsFunc(branches, isUntagged) && !haveSameValues(branches, name) {
			return name
		}
	}
	return ""
}

func haveSameValues(branches []*Node, name string) bool {
	first := branches[0].tagValues(name)
	return !slices.ContainsFunc(branches, func(branch *Node) bool { return !slices.Equal(branch.tagValues(name), first) })
}

// tagValues returns the strings that a required property is limited to, or nil.
func (n *Node) tagValues(name string) []any {
	if !n.Set().Requires(name) {
		return nil
	}
	for _, property := range n.Set().Property(name) {
		values := AllowedValues(property.Schema)
		if values != nil && !slices.ContainsFunc(values, func(v any) bool { return TypeOfAny(v) != StringType }) {
			return values
		}
	}
	return nil
}

func (e *TagError) check(v any) error {
	object, isObject := v.(map[string]any)
	if !isObject {
		return nil
	}
	if text, isText := object[e.Tag].(string); isText && slices.Contains(e.Allowed, any(text)) {
		return nil
	}
	return e
}

// rulesOut is check for a tree.
func (e *TagError) rulesOut(v *jsontree.Value) bool {
	return v.Is(jsontree.Object) && !slices.Contains(e.Allowed, any(v.Get(e.Tag).Str()))
}
