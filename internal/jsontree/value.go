// Package jsontree holds JSON as a tree that loses nothing: members keep their
// order and numbers keep their digits.
package jsontree

import (
	"encoding/json"
	"slices"
	"strconv"
)

// Kind is the JSON type of a value.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// Value is one JSON value. Its reading methods accept a nil receiver, which
// stands for a value that is absent.
type Value struct {
	Kind    Kind
	Text    string // a string's content, or the literal of a number or boolean
	Items   []*Value
	Members []Member
}

// Member is one key of an object with its value.
type Member struct {
	Key   string
	Value *Value
}

// NewNull returns null.
func NewNull() *Value { return &Value{} }

// NewBool returns true or false.
func NewBool(b bool) *Value { return &Value{Kind: Bool, Text: strconv.FormatBool(b)} }

// NewNumber returns the number with the given literal.
func NewNumber(literal string) *Value { return &Value{Kind: Number, Text: literal} }

// NewInt returns an integer.
func NewInt(n int) *Value { return NewNumber(strconv.Itoa(n)) }

// NewString returns a string.
func NewString(s string) *Value { return &Value{Kind: String, Text: s} }

// NewArray returns an array.
func NewArray(items ...*Value) *Value { return &Value{Kind: Array, Items: items} }

// NewStrings returns an array of strings.
func NewStrings(texts ...string) *Value {
	v := NewArray()
	for _, s := range texts {
		v.Items = append(v.Items, NewString(s))
	}
	return v
}

// NewObject returns an empty object.
func NewObject() *Value { return &Value{Kind: Object} }

// Is reports whether v is present and of kind k.
func (v *Value) Is(k Kind) bool { return v != nil && v.Kind == k }

// IsTrue reports whether v is the boolean true.
func (v *Value) IsTrue() bool { return v.Is(Bool) && v.Text == "true" }

// IsFalse reports whether v is the boolean false.
func (v *Value) IsFalse() bool { return v.Is(Bool) && v.Text == "false" }

// IsScalar reports whether v is a boolean, a number or a string.
func (v *Value) IsScalar() bool { return v.Is(Bool) || v.Is(Number) || v.Is(String) }

// Str returns the content of a string, or "" for any other value.
func (v *Value) Str() string {
	if v.Is(String) {
		return v.Text
	}
	return ""
}

// List returns the items of an array.
func (v *Value) List() []*Value {
	if v == nil {
		return nil
	}
	return v.Items
}

// Fields returns the members of an object.
func (v *Value) Fields() []Member {
	if v == nil {
		return nil
	}
	return v.Members
}

// Strings returns the strings in an array, or a lone string as a list of one.
func (v *Value) Strings() []string {
	if v.Is(String) {
		return []string{v.Text}
	}
	var texts []string
	for _, item := range v.List() {
		if item.Is(String) {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

// Get returns the member with the given key, or nil.
func (v *Value) Get(key string) *Value {
	for _, m := range v.Fields() {
		if m.Key == key {
			return m.Value
		}
	}
	return nil
}

// Set replaces a member in its place, or adds it at the end, and returns v.
func (v *Value) Set(key string, value *Value) *Value {
	for i, m := range v.Members {
		if m.Key == key {
			v.Members[i].Value = value
			return v
		}
	}
	v.Members = append(v.Members, Member{key, value})
	return v
}

// Delete removes the members with the given keys.
func (v *Value) Delete(keys ...string) {
	v.Members = slices.DeleteFunc(v.Members, func(m Member) bool { return slices.Contains(keys, m.Key) })
}

// Clone returns a deep copy.
func (v *Value) Clone() *Value {
	if v == nil {
		return nil
	}
	c := &Value{Kind: v.Kind, Text: v.Text, Items: slices.Clone(v.Items), Members: slices.Clone(v.Members)}
	for i, item := range c.Items {
		c.Items[i] = item.Clone()
	}
	for i, m := range c.Members {
		c.Members[i].Value = m.Value.Clone()
	}
	return c
}

// Sorted returns a deep copy whose objects have their keys in order, so that
// values which differ only in member order have the same text.
func (v *Value) Sorted() *Value {
	c := v.Clone()
	c.Walk(func(v *Value) {
		slices.SortStableFunc(v.Members, compareKeys)
	})
	return c
}

// Walk calls visit for v and then for every value inside it.
func (v *Value) Walk(visit func(*Value)) {
	if v == nil {
		return
	}
	visit(v)
	for _, item := range v.Items {
		item.Walk(visit)
	}
	for _, m := range v.Members {
		m.Value.Walk(visit)
	}
}

// Any returns v as encoding/json would decode it, with numbers as json.Number.
func (v *Value) Any() any {
	switch {
	case v.Is(Bool):
		return v.IsTrue()
	case v.Is(Number):
		return json.Number(v.Text)
	case v.Is(String):
		return v.Text
	case v.Is(Array):
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = item.Any()
		}
		return items
	case v.Is(Object):
		members := make(map[string]any, len(v.Members))
		for _, m := range v.Members {
			members[m.Key] = m.Value.Any()
		}
		return members
	}
	return nil
}

// FromAny returns the tree of a value that encoding/json can marshal.
func FromAny(v any) (*Value, error) {
	data, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	return Parse(string(data))
}
