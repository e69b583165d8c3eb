package config

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/tools/go/packages"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/document"
	"github.com/helve/helve/internal/gotypes/reflected"
	"github.com/helve/helve/internal/gotypes/shape"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/expect"
)

const (
	docs       = "../../../../docs"
	schemaFile = docs + "/helve.schema.json"
)

// The published schema is made from Config and its comments. HELVE_UPDATE=1 writes it.
func TestThePublishedSchemaIsCurrent(t *testing.T) {
	var want bytes.Buffer
	expect.OK(t, json.Indent(&want, schemaForEditors().Append(nil), "", "  "))
	want.WriteByte('\n')
	if os.Getenv("HELVE_UPDATE") != "" {
		expect.OK(t, os.WriteFile(schemaFile, want.Bytes(), 0o600))
	}
	if !bytes.Equal(expect.Must(os.ReadFile(schemaFile)), want.Bytes()) {
		t.Error("the configuration's types have changed; run this test with HELVE_UPDATE=1")
	}
}

func validate(t *testing.T, config *jsontree.Value) error {
	schema, err := jsonschema.NewCompiler().Compile(schemaFile)
	expect.OK(t, err)
	return schema.Validate(expect.Must(jsonschema.UnmarshalJSON(strings.NewReader(config.String()))))
}

func TestThePublishedSchemaAgreesWithTheLoader(t *testing.T) {
	t.Setenv("COUNT", "5")
	t.Setenv("ADDRESS", "https://helve.example")
	for text, isValid := range map[string]bool{
		`{x-shared: {a: 1}, tools: null}`:                                          true,
		`{url: "${ADDRESS}", approval: {max_pending: "${COUNT}"}}`:                 true,
		`rules: [{when: "true", approvers: [a, b]}, {when: "true", approvers: a}]`: true,
		`tools: {a: {before: "GET /a", undo: {tool: b, arguments: {id: 1}}}}`:      true,
		`{source: []}`:                                 false,
		`{url: helve.example}`:                         false,
		`approval: {max_pending: 0}`:                   false,
		`rules: [{when: "true", approvers: []}]`:       false,
		`tools: {a: {risk: R9}}`:                       false,
		`tools: {a: {undo: {tol: b}}}`:                 false,
		`sources: [{name: a, openapi: a, bas_url: b}]`: false,
		`sources: [{openapi: a.yaml}]`:                 false,
	} {
		_, err := Parse([]byte(text))
		refusal := validate(t, expect.Must(document.Parse([]byte(text))))
		if (err == nil) != isValid || (refusal == nil) != isValid {
			t.Errorf("%s\nthe loader says: %v\nthe schema says: %v", text, err, refusal)
		}
	}
}

func TestTheManualsConfigurationsFitTheSchema(t *testing.T) {
	keys := expect.Must(jsontree.Parse(string(expect.Must(os.ReadFile(schemaFile))))).Get("properties")
	checked := 0
	for _, page := range expect.Must(filepath.Glob(docs + "/*.md")) {
		for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(expect.Must(os.ReadFile(page)), -1) {
			config, err := document.Parse(block[1])
			expect.OK(t, err)
			if !config.Is(jsontree.Object) || keys.Get(config.Members[0].Key) == nil {
				continue // it is some other file
			}
			checked++
			if err := validate(t, config); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
	expect.Equal(t, checked > 10, true)
}

// schemaForEditors returns the schema that the loader enforces, with what the loader
// deals with before that: variables, anchors, empty sections, and keys with two forms.
func schemaForEditors() *jsontree.Value {
	schema := schemaOf[Config]()
	comments := readComments()
	comments.describe(schema, reflect.TypeFor[Config](), "")

	sections := schema.Get("properties")
	for _, owner := range []*jsontree.Value{sections.At("rules", "items"), sections.At("approval", "properties", "webhooks", "items")} {
		approvers := owner.At("properties", "approvers")
		approvers.Set("type", jsontree.NewStrings("string", "array"))
		approvers.Set("items", jsontree.MustParse(`{"type":"string"}`))
		approvers.Set("minItems", jsontree.NewInt(1))
		approvers.Set("description", jsontree.NewString("A group, or a list of groups."))
	}
	for _, step := range []string{"before", "undo"} {
		route := jsontree.MustParse(`{"type":"string","description":"A method and a path, or none. An undo can also be restore."}`)
		either := jsontree.NewObject().Set("anyOf", jsontree.NewArray(route, schemaOf[toolCall]()))
		sections.At("tools", "additionalProperties", "properties").Set(step, either)
	}
	allowVariables(schema)
	for _, section := range sections.Members {
		if kind := section.Value.Get("type"); kind.Is(jsontree.String) {
			section.Value.Set("type", jsontree.NewStrings(kind.Text, "null"))
		}
	}
	schema.Set("patternProperties", jsontree.MustParse(`{"^x-":{"description":"A place for YAML anchors."}}`))
	schema.Set("definitions", jsontree.MustParse(`{"variable":{"type":"string","pattern":"\\$\\{.+\\}"}}`))

	head := jsontree.MustParse(`{"$schema":"http://json-schema.org/draft-07/schema#","title":"helve.yaml"}`)
	head.Members = append(head.Members, schema.Members...)
	return head
}

func schemaOf[T any]() *jsontree.Value {
	return shape.Schema(expect.Must(reflected.Shape[T](shape.Input)), shape.Input)
}

// allowVariables lets ${NAME} stand for each scalar that its text would not pass for.
func allowVariables(schema *jsontree.Value) {
	for _, property := range schema.Get("properties").Fields() {
		allowVariables(property.Value)
	}
	for _, key := range []string{"items", "additionalProperties"} {
		if inner := schema.Get(key); inner.Is(jsontree.Object) {
			allowVariables(inner)
		}
	}
	schema.Delete("writeOnly")
	isOtherScalar := regexp.MustCompile(`integer|number|boolean`).MatchString(expect.Text(schema.Get("type")))
	isConstrained := schema.Get("enum") != nil || schema.Get("pattern") != nil || schema.Get("minLength") != nil
	if !isOtherScalar && !isConstrained {
		return
	}
	literal := schema.Clone()
	literal.Delete("description", "default")
	for _, m := range literal.Members {
		schema.Delete(m.Key)
	}
	schema.Set("anyOf", jsontree.NewArray(literal, jsontree.MustParse(`{"$ref":"#/definitions/variable"}`)))
}

// comments has the comment on each field, by names such as config.Auth.Basic.User.
type comments map[string]string

func readComments() comments {
	const module = "github.com/helve/helve/"
	loaded := expect.Must(packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedCompiledGoFiles | packages.NeedSyntax},
		".", module+"gateway", module+"govern", module+"internal/override", module+"internal/arguments"))
	c := comments{}
	for _, p := range loaded {
		for _, file := range p.Syntax {
			for node := range ast.Preorder(file) {
				if declared, ok := node.(*ast.TypeSpec); ok {
					c.add(p.Name+"."+declared.Name.Name, declared.Type)
				}
			}
		}
	}
	return c
}

func (c comments) add(owner string, t ast.Expr) {
	if pointer, ok := t.(*ast.StarExpr); ok {
		t = pointer.X
	}
	structure, ok := t.(*ast.StructType)
	if !ok {
		return
	}
	for _, field := range structure.Fields.List {
		for _, name := range field.Names {
			c[owner+"."+name.Name] = strings.Join(strings.Fields(field.Doc.Text()), " ")
			c.add(owner+"."+name.Name, field.Type)
		}
	}
}

// describe puts the comments on a type's fields into its schema. owner names a type that has no name.
func (c comments) describe(schema *jsontree.Value, t reflect.Type, owner string) {
	if t == reflect.TypeFor[helve.Risk]() {
		schema.Set("enum", jsontree.NewStrings("R0", "R1", "R2", "R3", "R4", "R5"))
	}
	switch t.Kind() {
	case reflect.Pointer:
		c.describe(schema, t.Elem(), owner)
	case reflect.Slice:
		c.describe(schema.Get("items"), t.Elem(), owner)
	case reflect.Map:
		c.describe(schema.Get("additionalProperties"), t.Elem(), owner)
	case reflect.Struct:
		if t.Name() != "" {
			owner = t.String()
		}
		c.describeFields(schema, t, owner)
	default:
	}
}

func (c comments) describeFields(schema *jsontree.Value, t reflect.Type, owner string) {
	keys := map[string]string{}
	for field := range t.Fields() {
		keys[field.Name], _, _ = strings.Cut(field.Tag.Get("json"), ",")
	}
	// Comments name fields as Go does. Within a sentence, only a name of several words is sure to be one.
	var asKeys []string
	for field := range t.Fields() {
		if strings.Contains(keys[field.Name], "_") {
			asKeys = append(asKeys, " "+field.Name, " "+keys[field.Name])
		}
	}
	for field := range t.Fields() {
		property := schema.At("properties", keys[field.Name])
		if field.Anonymous && keys[field.Name] == "" {
			c.describe(schema, field.Type, owner)
		}
		if property == nil {
			continue
		}
		name := owner + "." + field.Name
		if c[name] != "" {
			text := strings.Replace(c[name], field.Name, keys[field.Name], 1)
			text = strings.NewReplacer(asKeys...).Replace(text) + " " + property.Get("description").Str()
			property.Set("description", jsontree.NewString(strings.TrimSpace(text)))
		}
		c.describe(property, field.Type, name)
	}
}
