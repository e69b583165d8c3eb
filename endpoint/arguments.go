package endpoint

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/pathtemplate"
)

// Argument is one top-level argument of an operation's tool.
type Argument struct {
	Name string
	In   Location
	// Key is its name in the request.
	Key         string
	Description string
	// Required is also true of a field that an optional body needs if it is sent.
	Required bool
	// Schema may refer to the $defs of the tool's input schema.
	Schema json.RawMessage
}

// Arguments returns the arguments that the operation's tool takes, or why it cannot be a tool.
func (op Operation) Arguments() ([]Argument, error) {
	b, err := bind(new(Service), op)
	if err != nil {
		return nil, err
	}
	var all []Argument
	for _, a := range b.arguments {
		s := b.schema.At("properties", a.name)
		all = append(all, Argument{
			Name:        a.name,
			In:          a.in,
			Key:         a.key,
			Description: s.Get("description").Str(),
			Required:    a.required,
			Schema:      s.Append(nil),
		})
	}
	return all, nil
}

// binding says where each argument of an operation goes.
type binding struct {
	service *Service
	op      Operation // with a plain {name} for each placeholder
	base    string
	undo    undoer // nil if the operation has none

	// statedPath is the path with its patterns, which are also kept by their placeholders' names.
	statedPath string
	patterns   map[string]pathtemplate.Pattern
	keyRule    keyRule

	arguments []argument
	byName    map[string]int
	schema    *jsontree.Value
	result    *jsontree.Value // kept by resultSchema, while tools are made
	body      bodyKind
	flat      bool // the body's properties are arguments
	// listedFiles is nil unless the body is a list of parts. It says which of their fields are files.
	listedFiles map[string]bool

	shared []jsonschema.Shared // the definitions that schema refers to and does not hold
	// uncorrected is the schema as it is fingerprinted, if that differs. See correctSchema.
	uncorrected *jsontree.Value
	// requiredByChoice has the names of the arguments that some branch of the body requires.
	requiredByChoice []string
	mayOmitBody      bool // the body has required fields, and is not sent if none of it is given
}

type argument struct {
	name, key string
	in        Location
	required  bool
	file      bool
	Encoding
}

var (
	placeholder = regexp.MustCompile(`\{([^{}]+)\}`)
	// reserved matches the headers that a model may not set: those for identity, routing and framing.
	reserved = regexp.MustCompile(`(?i)^(host|authorization|cookie|accept|accept-encoding|content-(type|length|encoding)|transfer-encoding|connection|upgrade|te|trailer|expect|` +
		`forwarded|proxy-.*|x-forwarded-.*|x-real-ip|x-original-url|x-rewrite-url|x-(http-)?method(-override)?|idempotency-key)$`)
)

func bind(s *Service, op Operation) (*binding, error) {
	if err := checkRoute(op.Method, op.Path); err != nil {
		return nil, err
	}
	b := &binding{
		service: s,
		op:      op,
		base:    s.base(op),
		byName:  map[string]int{},
		schema:  jsontree.MustParse(`{"type":"object","properties":{},"required":[],"additionalProperties":false}`),
	}
	b.statedPath = op.Path
	b.op.Path, b.patterns = pathtemplate.Parse(op.Path)
	b.keyRule = keyRuleOf(op)
	// Each placeholder of the path is a parameter, whether or not it is declared.
	params := b.pathParams()
	for _, p := range op.Params {
		if p.Required && b.asksForCredential(p.In, p.Name, p.Description) {
			continue
		}
		if p.In != InPath && !s.supplies(p.In, p.Name) && (p.In != InHeader || !reserved.MatchString(p.Name)) {
			params = append(params, p)
		}
	}
	for _, p := range params {
		if err := b.addParam(p); err != nil {
			return nil, fmt.Errorf("the parameter %q: %w", p.Name, err)
		}
	}
	if op.Body != nil {
		if err := b.addBody(op.Body); err != nil {
			return nil, fmt.Errorf("the body: %w", err)
		}
	}
	if len(b.schema.Get("required").Items) == 0 {
		b.schema.Delete("required")
	}
	b.correctSchema()
	return b, nil
}

func (b *binding) pathParams() (params []Param) {
	stated := placeholdersOf(b.statedPath)
	for i, name := range placeholdersOf(b.op.Path) {
		p := Param{In: InPath}
		// Some descriptions repeat the pattern in the parameter's name.
		isDeclared := func(other Param) bool { return other.In == InPath && (other.Name == name || other.Name == stated[i]) }
		if at := slices.IndexFunc(b.op.Params, isDeclared); at >= 0 {
			p = b.op.Params[at]
		}
		p.Name = name
		p.Required = true
		if !slices.ContainsFunc(params, isDeclared) {
			params = append(params, p)
		}
	}
	return params
}

// patternOf returns the form of a path argument that keeps its slashes, or "" for any other.
func (b *binding) patternOf(a argument) pathtemplate.Pattern {
	switch {
	case a.in != InPath:
		return ""
	case a.AllowReserved:
		return cmp.Or(b.patterns[a.key], pathtemplate.AnySegments)
	}
	return b.patterns[a.key]
}

func checkRoute(method, path string) error {
	switch {
	case !httpguts.ValidHeaderFieldName(method):
		return fmt.Errorf("%q is not an HTTP method", method)
	case !strings.HasPrefix(path, "/"):
		return errors.New("the path must start with /")
	case strings.ContainsAny(placeholder.ReplaceAllString(path, ""), "{}"):
		return errors.New("the path has a brace without its partner")
	}
	return nil
}

func (b *binding) addParam(p Param) error {
	switch {
	case styles[p.In] == nil:
		return fmt.Errorf("%q is no location; use path, query, header or cookie", p.In)
	case p.Style != "" && !slices.Contains(styles[p.In], p.Style):
		return fmt.Errorf("a %s parameter cannot have the style %q", p.In, p.Style)
	case p.Name == "", (p.In == InHeader || p.In == InCookie) && !httpguts.ValidHeaderFieldName(p.Name):
		return fmt.Errorf("this cannot be the name of a %s parameter", p.In)
	case len(p.Schema) == 0:
		p.Schema = json.RawMessage(`{"type":"string"}`)
	}
	schema, err := b.adopt(p.Schema)
	if err != nil {
		return err
	}
	jsonschema.CloseObjects(schema)
	b.add(argument{key: p.Name, in: p.In, required: p.Required, Encoding: p.Encoding}, p.Description, schema)
	if pattern := b.patterns[p.Name]; p.In == InPath && pattern != "" && pattern != pathtemplate.AnySegments {
		jsonschema.Describe(schema, "(form: "+string(pattern)+")")
	}
	return nil
}

// add makes a an argument of the tool. If its name is taken, its location goes in front.
func (b *binding) add(a argument, description string, schema *jsontree.Value) {
	a.name = a.key
	for b.has(a.name) {
		a.name = strings.TrimPrefix(string(a.in), "whole ") + "_" + a.name
	}
	if description != "" {
		schema.Set("description", jsontree.NewString(description))
	}
	if (b.body == multipartBody && a.in == InBody) || (b.body == rawBody && a.in == AsBody) {
		a.file = describeFile(schema)
	}
	b.byName[a.name] = len(b.arguments)
	b.arguments = append(b.arguments, a)
	properties, required := b.schema.Get("properties"), b.schema.Get("required")
	properties.Members = append(properties.Members, jsontree.Member{Key: a.name, Value: schema})
	if a.required {
		required.Items = append(required.Items, jsontree.NewString(a.name))
	}
}

func (b *binding) has(name string) bool {
	_, taken := b.byName[name]
	return taken
}

// addBody makes an argument of each property of the body or, if it lists none, one
// argument of the whole body.
func (b *binding) addBody(body *Body) error {
	text := body.Schema
	if len(text) == 0 {
		text = json.RawMessage("{}")
	}
	schema, err := b.adopt(text)
	if err != nil {
		return err
	}
	flat := schema.Clone()
	jsonschema.Flatten(flat)
	b.body = kindOf(body.MediaType)
	b.flat = isObject(schema) && (len(flat.Get("properties").Fields()) > 0 || flat.Get("additionalProperties").IsFalse())
	switch {
	case b.body == multipartBody && jsonschema.HasType(schema, "array"):
		b.addPartList(body, schema)
		return nil
	case b.body == rawBody && (b.flat || schema.Get("type") != nil && schema.Get("type").Str() != "string"):
		return fmt.Errorf("only text can be sent as %s, and the schema is not a string's", body.MediaType)
	case b.body == rawBody:
		schema.Set("type", jsontree.NewString("string"))
	case b.body != jsonBody && !b.flat:
		if !isObject(schema) && schema.Get("type") != nil {
			return fmt.Errorf("only an object can be sent as %s", body.MediaType)
		}
		schema.Set("type", jsontree.NewString("object"))
	}
	if !b.flat {
		jsonschema.CloseObjects(schema)
		b.add(argument{key: "body", in: AsBody, required: body.Required}, body.Description, schema)
		return nil
	}
	jsonschema.CloseObjects(flat)
	required := flat.Get("required").Strings()
	for _, name := range required {
		if flat.At("properties", name) == nil {
			flat.Set("properties", cmp.Or(flat.Get("properties"), jsontree.NewObject()).Set(name, jsontree.NewObject()))
		}
	}
	for _, p := range flat.Get("properties").Fields() {
		if slices.Contains(required, p.Key) && b.asksForCredential(InBody, p.Key, p.Value.Get("description").Str()) {
			continue
		}
		b.add(argument{key: p.Key, in: InBody, required: slices.Contains(required, p.Key), Encoding: body.Encodings[p.Key]}, "", p.Value)
	}
	for _, keyword := range []string{"additionalProperties", "patternProperties", "description"} {
		if value := flat.Get(keyword); value != nil {
			b.schema.Set(keyword, value)
		}
	}
	b.enforceChoice(schema)
	return nil
}

// layout describes where each argument goes. It is part of the tool's fingerprint, so
// a stored call notices a change, and its text must stay as it is.
func (b *binding) layout() string {
	var parts []string
	for _, a := range b.arguments {
		parts = append(parts, fmt.Sprintf("%q %q %q %q %t %q", a.name, a.key, a.in, a.Style, a.explodes(a.in), a.MediaType))
	}
	slices.Sort(parts)
	return fmt.Sprint(b.body, parts)
}
