package console

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/secret"
)

const (
	// maxLevels is the most levels that a form has. The arguments themselves are level 1.
	maxLevels = 5
	// maxControls is the most controls in a layout of more than one level.
	maxControls = 300
	// maxInputs keeps a form under the 10,000 values that net/url parses. An input sends up to four.
	maxInputs = 2000
)

// formLayout is the controls of a tool's form.
type formLayout struct {
	root *control
	// flat has a control for each argument, whichever branch declares it, and nothing nested.
	flat *control
	// cutAt is the level at which lists and objects are typed as JSON, or 0 if none is.
	cutAt int
	keys  schemaKeys
}

// layoutOf gives a schema as many levels as fit. That does not depend on what is typed, so
// no control turns into another while a person fills the form in.
func layoutOf(root jsonschema.Set) *formLayout {
	whole := subject{schemas: root, possible: root.Possible(), types: jsonschema.ObjectType, isRequired: true}
	layout := &formLayout{keys: keysOf(root), cutAt: 1}
	layout.flat = &control{Kind: kindObject, Required: true}
	flat := planner{levels: 1, room: maxInputs}
	flat.addProperties(layout.flat, whole, whole.possible)
	layout.root = layout.flat

	for levels := maxLevels; levels > 0; levels-- {
		p := planner{levels: levels, room: maxControls}
		planned := p.plan(whole)
		if p.room < 0 {
			continue
		}
		if planned.hasInner() {
			layout.root = planned
		}
		layout.cutAt = 0
		if p.hasCut {
			layout.cutAt = levels
		}
		break
	}
	return layout
}

// subject is a value that needs a control.
type subject struct {
	// schemas apply for certain, and possible are all that might.
	schemas, possible jsonschema.Set
	// types narrows those that the schemas allow.
	types jsonschema.Types
	// decided counts the unions of the schemas that need no further choice.
	decided    int
	level      int
	key        string
	isRequired bool
}

// planner turns schemas into controls. It stops once it has no room left.
type planner struct {
	levels, room int
	hasCut       bool
}

func (p *planner) plan(s subject) *control {
	p.room--
	types := s.types & s.schemas.Types()
	c := &control{
		key:           s.key,
		types:         types &^ jsonschema.NullType,
		Required:      s.isRequired,
		Nullable:      types&jsonschema.NullType != 0,
		Description:   s.schemas.Keyword("description").Str(),
		hasSecretPart: hasSecretPart(s.possible),
	}
	s, branches := s.nextChoice()
	c.Description = cmp.Or(c.Description, s.schemas.Keyword("description").Str())
	c.Options = listedOptions(s.schemas)
	if c.Options == nil {
		c.Options = branchOptions(branches)
	}
	if c.Options == nil && c.types == jsonschema.BooleanType {
		c.Options = []option{{"true", "true"}, {"false", "false"}}
	}
	if value := s.schemas.Keyword("default"); value != nil {
		c.Default = optionOf(value).Label
	}

	c.Kind = kindOf(c, s, branches)
	if c.hasInner() && s.level >= p.levels {
		c.Kind = kindJSON
		p.hasCut = true
	}
	switch c.Kind {
	case kindObject:
		p.addProperties(c, s, s.declared())
	case kindList:
		item := subject{schemas: s.schemas.Item(0), possible: s.possible.Item(0).Possible(), types: jsonschema.AnyType, level: s.level + 1, key: s.key}
		c.inner = []*control{p.plan(item)}
	case kindChoice:
		p.addBranches(c, s, branches)
	case kindSelect:
		c.Nullable = c.Nullable && !slices.Contains(c.Options, option{"null", "null"})
	case kindJSON, kindFixed:
		c.Nullable = false
	}
	c.size = 1
	for _, inner := range c.inner {
		c.size += inner.size
	}
	return c
}

func kindOf(c *control, s subject, branches []*jsonschema.Node) controlKind {
	isNamedLikeSecret := secret.IsField(s.key) && c.Options == nil && !s.possible.Keyword("writeOnly").IsFalse() &&
		c.types&(jsonschema.StringType|jsonschema.NumberType) != 0
	switch {
	case s.level > 0 && s.possible.IsSecret() || isNamedLikeSecret:
		return kindSecret
	case len(c.Options) == 1 && c.Required && !c.Nullable:
		return kindFixed
	case c.Options != nil:
		return kindSelect
	case branches != nil:
		return kindChoice
	case c.types == jsonschema.StringType:
		return stringKind(s.schemas, s.key)
	case c.types != 0 && c.types&^jsonschema.NumberType == 0:
		return kindNumber
	case c.types == jsonschema.ObjectType && len(s.declared().Names()) > 0:
		return kindObject
	case c.types == jsonschema.ArrayType && !s.schemas.IsTuple():
		return kindList
	case c.types == jsonschema.AnyType&^jsonschema.NullType && len(s.schemas.Names()) > 0:
		return kindObject // many schemas with properties leave out their type
	case c.types != jsonschema.AnyType&^jsonschema.NullType && len(splitTypes(c.types)) > 1:
		return kindChoice
	}
	return kindJSON
}

// nextChoice returns the branches of the first union that a person must decide, or nil. It takes
// a union's only branch other than null, and passes over one that only says what is required.
func (s subject) nextChoice() (subject, []*jsonschema.Node) {
	for s.decided < len(s.schemas.Unions()) {
		union := s.schemas.Unions()[s.decided]
		s.decided++
		branches := slices.DeleteFunc(slices.Clone(union), func(branch *jsonschema.Node) bool {
			return branch.AllowedTypes()&s.types&^jsonschema.NullType == 0
		})
		if len(branches) == 1 {
			s.schemas = s.schemas.And(branches[0])
		} else if slices.ContainsFunc(branches, changesControls) {
			return s, branches
		}
	}
	return s, nil
}

func changesControls(branch *jsonschema.Node) bool {
	return branch.AllowedTypes() != jsonschema.AnyType || len(branch.Set().Possible().Names()) > 0
}

// declared returns the schemas whose properties get controls. Those under "then" and "else"
// do too, unless that would bring in the properties of a branch that was not chosen.
func (s subject) declared() jsonschema.Set {
	if len(s.schemas.Unions()) > 0 {
		return s.schemas
	}
	return s.schemas.Possible()
}

func (p *planner) addProperties(object *control, s subject, declared jsonschema.Set) {
	isAdded := map[string]bool{}
	for _, node := range declared {
		for _, m := range node.Source.Get("properties").Fields() {
			if isAdded[m.Key] || p.room < 0 {
				continue
			}
			isAdded[m.Key] = true
			schemas := s.schemas.Property(m.Key)
			if len(schemas) == 0 {
				schemas = jsonschema.Set{node}.Property(m.Key)
			}
			property := p.plan(subject{
				schemas: schemas, possible: s.possible.Member(m.Key).Possible(), types: jsonschema.AnyType,
				level: s.level + 1, key: m.Key, isRequired: s.schemas.Requires(m.Key),
			})
			property.Label = label(schemas, m.Key)
			object.inner = append(object.inner, property)
		}
	}
}

// addBranches adds a control for each branch of a union. With no branches, it adds one for each type.
func (p *planner) addBranches(choice *control, s subject, branches []*jsonschema.Node) {
	s.isRequired = true
	s.types = choice.types
	if branches == nil {
		for _, s.types = range splitTypes(choice.types) {
			branch := p.plan(s)
			branch.Label = capital(typeName(s.types))
			branch.Description = ""
			choice.inner = append(choice.inner, branch)
		}
	}
	for i, node := range branches {
		if p.room < 0 {
			return
		}
		narrowed := s
		narrowed.schemas = s.schemas.And(node)
		branch := p.plan(narrowed)
		branch.Label = cmp.Or(node.Set().Keyword("title").Str(), branchLabel(branch, i))
		branch.Description = node.Set().Keyword("description").Str()
		choice.inner = append(choice.inner, branch)
	}
}

// branchLabel names a branch that has no title: by its tag, or else by its number and what it holds.
func branchLabel(branch *control, index int) string {
	const mostNamed = 3
	var names []string
	for _, property := range branch.inner {
		if property.Kind == kindFixed {
			return words(property.Options[0].Label)
		}
		if branch.Kind == kindObject && len(names) < mostNamed {
			names = append(names, property.Label)
		}
	}
	return "Option " + strconv.Itoa(index+1) + ": " + cmp.Or(strings.Join(names, ", "), typeName(branch.types))
}

// splitTypes returns the types one by one. Integers and fractions stay together.
func splitTypes(types jsonschema.Types) (each []jsonschema.Types) {
	for _, one := range []jsonschema.Types{jsonschema.StringType, jsonschema.NumberType, jsonschema.BooleanType, jsonschema.ArrayType, jsonschema.ObjectType} {
		if types&one != 0 {
			each = append(each, types&one)
		}
	}
	return each
}
