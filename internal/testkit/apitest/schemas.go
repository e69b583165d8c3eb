package apitest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

var (
	toolName      = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)
	anthropicKey  = regexp.MustCompile(`^[a-zA-Z0-9_.-]{1,64}$`)
	geminiKey     = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]{0,63}$`)
	strictFormats = strings.Fields("date-time time date duration email hostname ipv4 ipv6 uuid")
)

// walk visits each schema with the number of objects and arrays around it.
func walk(s *value, depth int, visit func(s *value, depth int)) {
	if !s.Is(jsontree.Object) {
		return
	}
	visit(s, depth)
	for _, p := range s.Get("properties").Fields() {
		walk(p.Value, depth+1, visit)
	}
	for _, def := range s.Get("$defs").Fields() {
		walk(def.Value, 0, visit)
	}
	for _, branch := range slices.Concat(s.Get("anyOf").List(), s.Get("oneOf").List(), s.Get("allOf").List()) {
		walk(branch, depth, visit)
	}
	for _, inner := range append(s.Get("prefixItems").List(), s.Get("items"), s.Get("additionalProperties")) {
		walk(inner, depth+1, visit)
	}
}

func is(s *value, kind string) bool { return slices.Contains(s.Get("type").Strings(), kind) }

func (c *checker) forbid(name string, s *value, keywords string) {
	for keyword := range strings.FieldsSeq(keywords) {
		c.refuseIf(s.Get(keyword) != nil, "%s: %s is not permitted here", name, keyword)
	}
}

func (c *checker) anySchema(name string, root *value, keys *regexp.Regexp) {
	c.refuseIf(root.Get("type").Str() != "object", "%s: the root must have type object", name)
	c.forbid(name, root, "oneOf anyOf allOf")
	walk(root, 0, func(s *value, _ int) {
		for _, p := range s.Get("properties").Fields() {
			c.refuseIf(!p.Value.Is(jsontree.Object), "%s: the schema of %s is not an object", name, p.Key)
			c.refuseIf(keys != nil && !keys.MatchString(p.Key), "%s: the property name %q is not allowed", name, p.Key)
		}
		if ref := s.Get("$ref"); ref != nil {
			c.refuseIf(root.At(jsontree.SplitPointer(ref.Text)...) == nil, "%s: %s leads nowhere", name, ref)
		}
	})
}

func (c *checker) anyStrictSchema(name string, s *value, formats []string) {
	c.forbid(name, s, "oneOf allOf not if then else dependentRequired dependentSchemas dependencies uniqueItems minLength maxLength patternProperties propertyNames prefixItems contains")
	c.refuseIf(s.Get("type") == nil && s.Get("anyOf") == nil && s.Get("$ref") == nil, "%s: a schema has no type", name)
	c.refuseIf(is(s, "object") && !s.Get("additionalProperties").IsFalse(), "%s: additionalProperties must be false", name)
	c.refuseIf(s.Get("format") != nil && !slices.Contains(formats, s.Get("format").Str()), "%s: format %s", name, s.Get("format"))
	for _, required := range s.Get("required").Strings() {
		c.refuseIf(s.At("properties", required) == nil, "%s: %s is required but not declared", name, required)
	}
}

func (c *checker) openAIFunction(f *value) {
	name := f.Get("name").Str()
	root := f.Get("parameters")
	c.refuseIf(!toolName.MatchString(name), "the name %q is not allowed", name)
	c.refuseIf(len([]rune(f.Get("description").Str())) > 1024, "%s: the description is too long", name)
	c.anySchema(name, root, nil)
	c.forbid(name, root, "enum const not")
	c.refuseIf(root.Get("properties") == nil, "%s: object schema missing properties", name)
	var properties, enumValues, characters int
	walk(root, 0, func(s *value, depth int) {
		c.refuseIf(is(s, "array") && s.Get("items") == nil, "%s: array schema missing items", name)
		if !f.Get("strict").IsTrue() {
			return
		}
		c.anyStrictSchema(name, s, strictFormats)
		c.forbid(name, s, "default")
		c.refuseIf(depth > 10, "%s: more than 10 levels", name)
		c.refuseIf(s.Get("$ref") != nil && len(s.Members) > 1, "%s: $ref cannot have siblings", name)
		for _, p := range s.Get("properties").Fields() {
			c.refuseIf(!slices.Contains(s.Get("required").Strings(), p.Key), "%s: %s must be required", name, p.Key)
			properties++
			characters += len(p.Key)
		}
		enum, size := s.Get("enum").List(), len(strings.Join(s.Get("enum").Strings(), ""))
		c.refuseIf(len(enum) > 250 && size > 15_000, "%s: one enum is too long", name)
		enumValues += len(enum)
		characters += size
	})
	c.refuseIf(properties > 5000 || enumValues > 1000 || characters > 120_000, "%s: the schema is too large", name)
}

// anthropicTool returns what counts towards the limits on a request's strict tools.
func (c *checker) anthropicTool(tool *value) (optional, unions int) {
	name := tool.Get("name").Str()
	root := tool.Get("input_schema")
	c.refuseIf(!toolName.MatchString(name), "the name %q is not allowed", name)
	c.anySchema(name, root, anthropicKey)
	if !tool.Get("strict").IsTrue() {
		return 0, 0
	}
	walk(root, 0, func(s *value, _ int) {
		c.anyStrictSchema(name, s, append(strictFormats, "uri"))
		c.forbid(name, s, "$ref minimum maximum exclusiveMinimum exclusiveMaximum multipleOf maxItems")
		if s.Get("anyOf") != nil {
			c.forbid(name, s, "type properties")
		}
		least := s.Get("minItems")
		c.refuseIf(least != nil && least.Text != "0" && least.Text != "1", "%s: minItems must be 0 or 1", name)
		c.refuseIf(regexp.MustCompile(`\\b|\(\?<?[=!]|\\[1-9]`).MatchString(s.Get("pattern").Str()), "%s: the pattern is not supported", name)
		for _, v := range append(s.Get("enum").List(), s.Get("const")) {
			c.refuseIf(v.Is(jsontree.Object) || v.Is(jsontree.Array), "%s: an enum holds %s", name, v)
		}
		for _, p := range s.Get("properties").Fields() {
			optional += pick(slices.Contains(s.Get("required").Strings(), p.Key), 0, 1)
			unions += pick(p.Value.Get("anyOf") != nil || p.Value.Get("type").Is(jsontree.Array), 1, 0)
		}
	})
	return optional, unions
}

func (c *checker) geminiFunction(f *value) {
	name := f.Get("name").Str()
	root := f.Get("parametersJsonSchema")
	c.refuseIf(!regexp.MustCompile(`^[A-Za-z_][\w.:-]{0,127}$`).MatchString(name), "the name %q is not allowed", name)
	c.forbid(name, f, "parameters")
	if root == nil {
		return
	}
	c.anySchema(name, root, geminiKey)
	listed := strings.Fields("type title description properties required additionalProperties items enum anyOf format minimum maximum minItems maxItems")
	walk(root, 0, func(s *value, depth int) {
		for _, m := range s.Members {
			c.refuseIf(!slices.Contains(listed, m.Key), "%s: unknown keyword %s", name, m.Key)
		}
		c.refuseIf(depth > 32, "%s: more than 32 levels", name)
		c.refuseIf(s.Get("type").Is(jsontree.Array), "%s: type is a list", name)
		c.refuseIf(s.Get("properties") != nil && len(s.Get("properties").Members) == 0, "%s: properties should be non-empty", name)
		for _, v := range s.Get("enum").List() {
			c.refuseIf(!v.Is(jsontree.String) && !v.Is(jsontree.Number), "%s: an enum holds %s", name, v)
		}
	})
}
