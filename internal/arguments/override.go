package arguments

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/suggest"
)

// Override is what an operator says of one argument.
type Override struct {
	// Secret masks the argument. False shows one that its name or its schema would mask.
	Secret *bool `json:"secret"`
	// Fixed is always sent, and the model is not told of the argument.
	Fixed       json.RawMessage `json:"fixed,omitempty"`
	Description string          `json:"description,omitempty"`
}

// Overrides are by the argument's name, or by a dotted path that passes through lists.
type Overrides map[string]Override

// ErrNoArgument says that an override names no argument of the tool.
var ErrNoArgument = errors.New("there is no such argument")

// CheckOverride returns why an override does not fit the schema, or nil.
func (s *Schema) CheckOverride(path string, o Override) error {
	owners, key := s.owners(path)
	switch {
	case !owners.Declares(key):
		return fmt.Errorf("%w%s", ErrNoArgument, suggest.Hint(key, owners.Names()))
	case o.Fixed == nil:
		return nil
	case key != path:
		return errors.New("only a whole argument can be fixed, and not a field inside one")
	}
	value := s.fixedValue(path, o.Fixed)
	if declared := s.declarations(path); len(jsonschema.Accepting(declared, value)) == 0 {
		return fmt.Errorf("the fixed value does not fit the argument, which is %.300s", declared[0].Source)
	}
	return nil
}

// declarations returns the schema of an argument in each branch that declares it.
func (s *Schema) declarations(name string) (nodes []*jsonschema.Node) {
	for _, owner := range s.root.Set().Possible() {
		if property := (jsonschema.Set{owner}).Property(name); len(property) > 0 {
			nodes = append(nodes, property[0])
		}
	}
	return nodes
}

// owners returns the schemas of the object that holds the end of a path, and its last key.
// A key can itself hold dots.
func (s *Schema) owners(path string) (owners jsonschema.Set, key string) {
	owners = s.root.Set().Possible()
	for !owners.Declares(path) {
		first, rest, isNested := strings.Cut(path, ".")
		if !isNested || !owners.Declares(first) {
			return owners, first
		}
		owners = owners.Property(first).Possible()
		for _, item := range owners.Item(0) {
			owners = owners.And(item).Possible()
		}
		path = rest
	}
	return owners, path
}

// fixedValue reads a fixed value as a model's would be, since a variable can give only text.
func (s *Schema) fixedValue(name string, fixed json.RawMessage) *jsontree.Value {
	r := reading{schema: s, options: Options{MaxDepth: jsontree.DefaultDepth}}
	return r.repair(jsontree.MustParse(string(fixed)), s.root.Set().Member(name), []string{name})
}

// With returns the schema under overrides that CheckOverride has accepted.
func (s *Schema) With(overrides Overrides) *Schema {
	changed := *s
	changed.stated = map[string]bool{}
	for path, o := range overrides {
		if o.Secret != nil {
			changed.stated[path] = *o.Secret
			changed.secrets = changed.secrets || *o.Secret
		}
		if o.Fixed != nil {
			changed.fixed = append(changed.fixed, jsontree.Member{Key: path, Value: s.fixedValue(path, o.Fixed)})
		}
	}
	slices.SortFunc(changed.fixed, func(a, b jsontree.Member) int { return strings.Compare(a.Key, b.Key) })
	return &changed
}

// FixedSecrets returns the strings and numbers in the fixed arguments that are secret.
func (s *Schema) FixedSecrets() (texts []string) {
	for _, value := range s.Secrets(&jsontree.Value{Kind: jsontree.Object, Members: s.fixed}) {
		value.Walk(func(v *jsontree.Value) {
			if v.Is(jsontree.String) || v.Is(jsontree.Number) {
				texts = append(texts, v.Text)
			}
		})
	}
	return texts
}

func (s *Schema) isFixed(name string) bool {
	return slices.ContainsFunc(s.fixed, func(m jsontree.Member) bool { return m.Key == name })
}

// fix gives the arguments their fixed values. Another value is refused, since to replace it
// would run a call that the model, or a person, did not mean.
func (r *reading) fix(v *jsontree.Value) {
	for _, fixed := range r.schema.fixed {
		given := v.Get(fixed.Key)
		switch {
		case given == nil && !r.options.NoFixing:
			v.Set(fixed.Key, fixed.Value.Clone())
		case given == nil:
			r.noteProblem([]string{fixed.Key}, "this argument has been given a fixed value since the call was made")
		case given.Sorted().String() != fixed.Value.Sorted().String():
			r.noteProblem([]string{fixed.Key}, "this argument cannot be chosen; leave it out")
		}
	}
}

// Listed returns a schema as a model is shown it under overrides: reworded, and without
// the fixed arguments.
func Listed(schema json.RawMessage, overrides Overrides) *jsontree.Value {
	tree := jsontree.MustParse(string(schema))
	if len(overrides) == 0 {
		return tree
	}
	s, err := Compile(tree)
	if err != nil {
		return tree // a tool with such a schema is never made
	}
	for path, o := range overrides {
		owners, key := s.owners(path)
		for _, owner := range owners {
			o.show(owner.Source, key)
		}
	}
	return tree
}

// show edits the schema of the object that holds an argument.
func (o Override) show(owner *jsontree.Value, key string) {
	properties := owner.Get("properties")
	if o.Fixed != nil {
		if properties != nil {
			properties.Delete(key)
		}
		if required := owner.Get("required"); required != nil {
			required.Items = slices.DeleteFunc(required.Items, func(name *jsontree.Value) bool { return name.Text == key })
		}
		return
	}
	property := properties.Get(key)
	if property.IsTrue() {
		*property = *jsontree.NewObject()
	}
	if !property.Is(jsontree.Object) {
		return
	}
	if o.Description != "" {
		property.Set("description", jsontree.NewString(o.Description))
	}
	if o.Secret != nil {
		property.Set("writeOnly", jsontree.NewBool(*o.Secret))
	}
}
