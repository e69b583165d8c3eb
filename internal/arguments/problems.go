package arguments

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	validator "github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// validate returns the problems noted so far together with those the schema finds.
func (r *reading) validate(v *jsontree.Value) []Problem {
	if r.schema.root.SurelyAccepts(v) {
		return r.problems
	}
	value := v.Any()
	failure, failed := errors.AsType[*validator.ValidationError](r.schema.root.Validate(value))
	if !failed {
		return r.problems
	}
	problems := append(r.problems, report{r.schema, value}.problems(failure)...)
	if len(problems) == 0 {
		return []Problem{{Message: "the arguments do not match the tool's schema"}}
	}
	return problems
}

// report turns the validator's errors into problems that a model can act on.
type report struct {
	schema *Schema
	value  any
}

func (r report) problems(e *validator.ValidationError) []Problem {
	path := slices.Clip(e.InstanceLocation)
	var problems []Problem
	add := func(path []string, message string) { problems = append(problems, Problem{pointer(path), message}) }
	missing := func(keys []string, when string) {
		for _, key := range keys {
			add(append(path, key), "missing required field"+when+r.wanted(append(path, key)))
		}
	}

	if tag := wrongTag(e); tag != nil {
		return r.tagProblems(e, tag)
	}
	switch k := e.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.AllOf, *kind.Reference:
		for _, cause := range e.Causes {
			problems = append(problems, r.problems(cause)...)
		}
	case *kind.AnyOf:
		return r.union(e)
	case *kind.OneOf:
		if len(k.Subschemas) == 0 {
			return r.union(e)
		}
		add(path, "matches more than one of the allowed forms; send the fields of one")
	case *kind.Required:
		missing(k.Missing, "")
	case *kind.Dependency:
		missing(k.Missing, " (needed with "+jsontree.Quote(k.Prop)+")")
	case *kind.DependentRequired:
		missing(k.Missing, " (needed with "+jsontree.Quote(k.Prop)+")")
	case *kind.AdditionalProperties:
		schemas, _ := r.schema.along(path)
		names := schemas.Names()
		if len(path) == 0 {
			names = slices.DeleteFunc(slices.Clone(names), r.schema.isFixed)
		}
		for _, key := range k.Properties {
			if slices.Contains(names, key) {
				// Another branch of a union has it.
				add(append(path, key), "this field does not go with the others that were given; leave it out")
				continue
			}
			add(append(path, key), unknownField(key, names, len(k.Properties) <= maxListed))
		}
	case *kind.PropertyNames:
		// Reported while repairing: the validator's path for these is unreliable.
	case *kind.FalseSchema:
		add(path, "no value is allowed here; leave it out")
	default:
		add(path, "expected "+expected(k)+", got "+r.got(path))
	}
	return problems
}

// union reports a value that fits no branch. A branch of another type, or with
// another value in a discriminating field, was evidently not the one meant.
func (r report) union(e *validator.ValidationError) []Problem {
	var types jsonschema.Types
	var meant, others [][]Problem
	var tags jsonschema.TagError // of all the branches that their tag rules out
	for _, branch := range e.Causes {
		if tag := wrongTag(branch); tag != nil {
			tags.Tag = tag.Tag
			tags.Allowed = append(tags.Allowed, tag.Allowed...)
			continue
		}
		leaf := firstLeaf(branch)
		if k, ok := leaf.ErrorKind.(*kind.Type); ok && len(leaf.InstanceLocation) == len(e.InstanceLocation) {
			types |= jsonschema.TypesNamed(k.Want)
			continue
		}
		if failsDiscriminator(branch, len(e.InstanceLocation)+1) {
			others = append(others, r.problems(branch))
		} else {
			meant = append(meant, r.problems(branch))
		}
	}
	if len(meant) == 0 {
		meant = others
	}
	if len(meant) == 0 && tags.Allowed != nil {
		return r.tagProblems(e, &tags)
	}
	here := pointer(e.InstanceLocation)
	switch len(meant) {
	case 0:
		return []Problem{{here, "expected " + types.String() + ", got " + r.got(e.InstanceLocation)}}
	case 1:
		return meant[0]
	}
	if tag := r.missingTag(e); tag != nil {
		return r.tagProblems(e, tag)
	}
	var forms []string
	for i, problems := range meant {
		var parts []string
		for _, p := range problems[:min(len(problems), maxListed)] {
			parts = append(parts, strings.TrimSpace(strings.TrimPrefix(p.Path, here)+" "+p.Message))
		}
		slices.Sort(parts)
		forms = append(forms, fmt.Sprintf("(%d) %s", i+1, shorten(strings.Join(parts, ", "), 400)))
	}
	return []Problem{{here, "fits none of the allowed forms: " + strings.Join(forms, "; ")}}
}

// wrongTag returns nil unless e says that an object's tag rules out a branch.
func wrongTag(e *validator.ValidationError) *jsonschema.TagError {
	format, ok := e.ErrorKind.(*kind.Format)
	if !ok {
		return nil
	}
	tag, _ := errors.AsType[*jsonschema.TagError](format.Err)
	return tag
}

// missingTag returns the tag of a union that could not be decided for want of it, or nil.
func (r report) missingTag(e *validator.ValidationError) *jsonschema.TagError {
	object, isObject := r.at(e.InstanceLocation).(map[string]any)
	if !isObject {
		return nil
	}
	schemas, _ := r.schema.along(e.InstanceLocation)
	for _, n := range schemas {
		if n.Location != e.SchemaURL {
			continue
		}
		for _, tag := range n.Tags() {
			if _, isGiven := object[tag.Tag]; !isGiven {
				return tag
			}
		}
	}
	return nil
}

func (r report) tagProblems(e *validator.ValidationError, tag *jsonschema.TagError) []Problem {
	path := append(slices.Clip(e.InstanceLocation), tag.Tag)
	object, _ := r.at(e.InstanceLocation).(map[string]any)
	if _, isGiven := object[tag.Tag]; !isGiven {
		return []Problem{{pointer(path), "missing required field; expected " + oneOf(tag.Allowed)}}
	}
	return []Problem{{pointer(path), "expected " + oneOf(tag.Allowed) + ", got " + r.got(path)}}
}

func firstLeaf(e *validator.ValidationError) *validator.ValidationError {
	for len(e.Causes) == 1 {
		e = e.Causes[0]
	}
	return e
}

func failsDiscriminator(e *validator.ValidationError, depth int) bool {
	switch k := e.ErrorKind.(type) {
	case *kind.Const:
		return len(e.InstanceLocation) == depth
	case *kind.Enum:
		return len(e.InstanceLocation) == depth && len(k.Want) == 1
	}
	return len(e.InstanceLocation) <= depth &&
		slices.ContainsFunc(e.Causes, func(e *validator.ValidationError) bool { return failsDiscriminator(e, depth) })
}

// wanted says what belongs at path, if the schema is definite about it.
func (r report) wanted(path []string) string {
	schemas, _ := r.schema.along(path)
	if len(schemas) == 0 || schemas[0].AllowedTypes() == jsonschema.AnyType {
		return ""
	}
	if values := jsonschema.AllowedValues(schemas[0].Schema); values != nil {
		return "; expected " + oneOf(values)
	}
	return "; expected " + schemas[0].AllowedTypes().String()
}

// got describes the value at path.
func (r report) got(path []string) string { return describe(r.at(path), r.schema.quotable(path)) }

// at returns the value at path.
func (r report) at(path []string) any {
	v := r.value
	for _, token := range path {
		switch parent := v.(type) {
		case map[string]any:
			v = parent[token]
		case []any:
			i, _ := strconv.Atoi(token)
			v = parent[i]
		}
	}
	return v
}

// rejections places the values that Go types refused. One at or below a known
// problem is a mere consequence of it.
func (r *reading) rejections(v *jsontree.Value, rejections []Rejection, known []Problem) []Problem {
	if len(rejections) == 0 {
		return nil
	}
	ends := map[int]Rejection{}
	for _, rejection := range slices.Backward(rejections) {
		ends[rejection.End] = rejection
	}
	var problems []Problem
	described := report{r.schema, v.Any()}
	v.Locate(func(path []string, end int) {
		rejection, rejected := ends[end]
		if !rejected {
			return
		}
		here := pointer(path)
		if slices.ContainsFunc(known, func(p Problem) bool { return strings.HasPrefix(here+"/", p.Path+"/") }) {
			return
		}
		message := "expected " + rejection.Reason + ", got " + described.got(path)
		if rejection.Cause != nil && r.schema.quotable(path) {
			message += ": " + shorten(rejection.Cause.Error(), 200)
		}
		problems = append(problems, Problem{here, message})
	})
	if len(problems)+len(known) == 0 {
		return []Problem{{Message: "expected " + rejections[0].Reason}}
	}
	return problems
}
