package endpoint

import (
	"strings"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// A body's fields are arguments beside the parameters. This file adds what the body says of
// its fields together. It uses no anyOf or allOf at the root, where model APIs refuse them.

// relaxOptionalBody makes the required fields of an optional body required only if some
// argument is not a parameter.
func (b *binding) relaxOptionalBody() {
	if !b.flat || b.op.Body.Required {
		return
	}
	var params, requiredParams, requiredFields []string
	for _, a := range b.arguments {
		if a.in != InBody {
			params = append(params, a.name)
		}
		if a.required && a.in == InBody {
			requiredFields = append(requiredFields, a.name)
		} else if a.required {
			requiredParams = append(requiredParams, a.name)
		}
	}
	if requiredFields == nil {
		return
	}
	b.keepUncorrected()
	b.mayOmitBody = true

	b.schema.Set("required", jsontree.NewStrings(requiredParams...))
	if requiredParams == nil {
		b.schema.Delete("required")
	}
	hasNoBody := jsontree.NewObject().Set("maxProperties", jsontree.NewInt(0))
	if params != nil {
		hasNoBody = jsontree.NewObject().Set("propertyNames", jsontree.NewObject().Set("enum", jsontree.NewStrings(params...)))
	}
	b.schema.Set("if", hasNoBody)
	b.schema.Set("else", jsontree.NewObject().Set("required", jsontree.NewStrings(requiredFields...)))
	jsonschema.Describe(b.schema, "If any field of the body is given, these are required: "+strings.Join(requiredFields, ", ")+".")
}

// enforceChoice makes the tag of a body that is a tagged choice decide which other fields
// are allowed and required.
func (b *binding) enforceChoice(body *jsontree.Value) {
	branches := body.Get("anyOf").List()
	if len(branches) == 2 && branches[1].Get("type").Str() == "null" {
		body = branches[0]
		branches = body.Get("anyOf").List()
	}
	names := map[string]string{} // of the arguments, by their keys in the body
	for _, a := range b.arguments {
		if a.in == InBody {
			names[a.key] = a.name
		}
	}
	tag := names[body.Get(jsonschema.TagKeyword).Str()]
	if tag == "" {
		return
	}
	forms := jsontree.NewArray()
	for _, branch := range branches {
		form := b.formOf(body, branch, names)
		forms.Items = append(forms.Items, form)
		b.requiredByChoice = append(b.requiredByChoice, form.Get("required").Strings()...)
	}
	joinEnums(b.schema.At("properties", tag))
	b.schema.Set("dependentSchemas", jsontree.NewObject().Set(tag, jsontree.NewObject().Set("anyOf", forms)))
}

// formOf returns the arguments that one branch of a body takes. It repeats a field's schema
// only if the branches disagree on it.
func (b *binding) formOf(body, branch *jsontree.Value, names map[string]string) *jsontree.Value {
	branch = branch.Clone()
	jsonschema.Flatten(branch)
	jsonschema.CloseObjects(branch)
	properties := jsontree.NewObject()
	for _, a := range b.arguments {
		own := branch.At("properties", a.key)
		switch {
		case a.in == InBody && own != nil && !a.file && b.schema.At("properties", a.name, "anyOf") != nil:
			properties.Set(a.name, own)
		case a.in != InBody || own != nil || body.At("properties", a.key) != nil:
			properties.Set(a.name, jsontree.NewObject())
		}
	}
	form := jsontree.NewObject().Set("properties", properties)
	var required []string
	for _, key := range branch.Get("required").Strings() {
		if names[key] != "" {
			required = append(required, names[key])
		}
	}
	if required != nil {
		form.Set("required", jsontree.NewStrings(required...))
	}
	if others := branch.Get("additionalProperties"); others.IsFalse() && branch.Get("patternProperties") == nil {
		form.Set("additionalProperties", others)
	}
	return form
}

// joinEnums rewrites a choice between lists of values as one list.
func joinEnums(s *jsontree.Value) {
	branches := s.Get("anyOf").List()
	values := jsontree.NewArray()
	for _, branch := range branches {
		if branch.Get("enum") == nil {
			return
		}
		values.Items = append(values.Items, branch.Get("enum").Items...)
	}
	if branches != nil {
		*s = *branches[0].Set("enum", values)
		jsonschema.DropRepeatedValues(s)
	}
}
