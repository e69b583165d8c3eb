package shape

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// This file applies other libraries' tags to the arguments of a Go tool, where its package
// asks for that, and otherwise warns that they are ignored.

// urlTag returns a field's tag for go-querystring as a json tag, or "" if it does not apply.
func (b *Builder) urlTag(f GoField) string {
	if b.direction != Input || !b.URLTags || f.Tag.Get("json") != "" {
		return ""
	}
	return f.Tag.Get("url")
}

func (b *Builder) warnOfIgnoredTags(at GoField) {
	if b.direction != Input {
		return
	}
	if !b.URLTags && at.Tag.Get("url") != "" && at.Tag.Get("json") == "" {
		b.warn("url", at, "its url tag is ignored, so it is required under its Go name; to apply such tags, add //helve:tags url")
	}
	if !b.ValidateTags && validations(at) != nil {
		b.warn("validate", at, "its %s tag is not checked; to apply such tags, add //helve:tags validate", validatorKey(at))
	}
}

func validatorKey(f GoField) string {
	if f.Tag.Get("validate") != "" {
		return "validate"
	}
	return "binding"
}

// applyValidateTags adds the validator's rules to a field. Helve's own constraints win.
func (b *Builder) applyValidateTags(f *Field, own Constraints) {
	at := f.Path[len(f.Path)-1]
	if b.direction != Input || !b.ValidateTags {
		return
	}
	isPointer := at.Type.Kind() == reflect.Pointer
	for _, rules := range validations(at) {
		f.Rules.validate(f.Type, rules, isPointer)
		if rules[0] == "omitempty" && !own.has("required") {
			f.Required = false
		}
		for _, rule := range rules {
			key, _, _ := strings.Cut(rule, "=")
			if !isExpressible(rule) {
				b.warn("validate "+key, at, "a schema cannot say the rule %q, so the function must check it", cmp.Or(key, rule))
			}
		}
	}
	if isMarkedRequired(f.Path, own) {
		f.Required = true
		f.Rules.NotNull = true
	}
}

func isExpressible(rule string) bool {
	key, _, _ := strings.Cut(rule, "=")
	plain := strings.Fields("- required omitempty omitnil dive oneof min max len gt gte lt lte")
	return !strings.Contains(rule, "|") && (slices.Contains(plain, key) || validatorFormats[rule] != "")
}
