package keelbase

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/document"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/naming"
)

// Source is a service as its ai_proxy_tools describes it.
type Source struct {
	// Operations have the document's base URL as their Server.
	Operations []endpoint.Operation
	// Audience is the one the document asks for. A document that you do not
	// control can name another service's, so compare it before you sign for it.
	Audience string
	Warnings []Warning
}

// Options say how to import a document.
type Options struct {
	// Trusted lets the document lower a risk. Otherwise one that it states can only
	// raise that of the method.
	Trusted bool
}

// Import reads ai_proxy_tools as JSON or YAML, bare or as the "value" of a setting.
// A tool that cannot be read is skipped with a warning.
func Import(data []byte, options Options) (Source, error) {
	root, err := document.Parse(data)
	if value := root.Get("value"); err == nil && value != nil && root.Get("tools") == nil {
		root = value
		if value.Is(jsontree.String) {
			root, err = document.Parse([]byte(value.Text))
		}
	}
	if err != nil {
		return Source{}, fmt.Errorf("keelbase: %w", err)
	}
	if !root.Get("tools").Is(jsontree.Array) {
		return Source{}, errors.New(`keelbase: this is not ai_proxy_tools, which has a list "tools"`)
	}
	source := Source{Audience: root.Get("audience").Str()}
	server := root.Get("baseUrl").Str()
	if _, err := parseBase(server); err != nil {
		server = ""
		source.Warnings = []Warning{{Reason: err.Error() + "; configure one"}}
	}
	taken := map[string]bool{}
	for i, t := range root.Get("tools").List() {
		op, notes, skip := readTool(t, options.Trusted)
		name := op.Definition.Name
		if skip == nil && taken[name] {
			skip = errors.New("an earlier tool has its name")
		}
		if naming.Check(name) != nil {
			name = fmt.Sprintf("tools[%d]", i)
		}
		source.Warnings = append(source.Warnings, warnings(name, notes, skip)...)
		if skip == nil {
			op.Server = server
			taken[name] = true
			source.Operations = append(source.Operations, op)
		}
	}
	return source, nil
}

func readTool(t *jsontree.Value, trusted bool) (op endpoint.Operation, notes []string, skip error) {
	op.Definition = helve.Definition{Name: t.Get("name").Str(), Description: t.Get("description").Str()}
	op.Method = strings.ToUpper(t.Get("method").Str())
	op.Path = t.Get("path").Str()
	if !slices.Contains(methods, op.Method) {
		return op, nil, fmt.Errorf("its method must be one of %s", strings.Join(methods, ", "))
	}
	if notes, skip = readParameters(&op, t); skip != nil {
		return op, nil, skip
	}
	if route := t.Get("revokePath"); given(route) {
		if op.Undo = readUndo(route.Str()); op.Undo == "" {
			notes = append(notes, "its revokePath is dropped: expected a path, after a method unless that is POST")
		}
	}

	stated := helve.Unrated
	floor := op.Risk()
	if given(t.Get("revokePath")) {
		floor = helve.R3 // what can be revoked is a write, even if the route is unusable
	}
	// A misspelt R5 must not run as R1.
	if level := t.Get("riskLevel"); given(level) && stated.UnmarshalText([]byte(level.Str())) != nil {
		return op, nil, errors.New("its riskLevel must be one of R0 to R5")
	}
	op.Definition.Risk = cmp.Or(stated, floor)
	if !trusted && op.Definition.Risk < floor {
		op.Definition.Risk = floor
		notes = append(notes, fmt.Sprintf("it states %s and counts as %s, since the source is not trusted", stated, floor))
	}
	_, skip = endpoint.Service{}.Tools(op)
	return op, notes, skip
}

// given reports whether a field is set. Java services write null or "" for one that is not.
func given(v *jsontree.Value) bool {
	return v != nil && !v.Is(jsontree.Null) && (!v.Is(jsontree.String) || v.Text != "")
}

// readUndo returns "" if route is not "[METHOD] path".
func readUndo(route string) string {
	words := strings.Fields(route)
	if len(words) == 1 {
		words = []string{http.MethodPost, words[0]}
	}
	if len(words) != 2 || !slices.Contains(methods, strings.ToUpper(words[0])) || !strings.HasPrefix(words[1], "/") ||
		strings.ContainsAny(placeholder.ReplaceAllString(words[1], ""), "{}") {
		return ""
	}
	// Whatever a placeholder is called, KeelBase fills it with the result's id.
	return strings.ToUpper(words[0]) + " " + placeholder.ReplaceAllString(words[1], "{id}")
}

// readParameters places each parameter where KeelBase would send it.
func readParameters(op *endpoint.Operation, t *jsontree.Value) (notes []string, skip error) {
	for _, key := range []string{"parameters", "queryParams"} {
		if given(t.Get(key)) && !t.Get(key).Is(jsontree.Array) {
			return nil, fmt.Errorf("its %s must be a list", key)
		}
	}
	properties := jsontree.NewObject()
	required := jsontree.NewArray()
	inQuery := t.Get("queryParams").Strings()
	seen := map[string]bool{"": true}
	for _, p := range t.Get("parameters").List() {
		name := p.Get("name").Str()
		kind := cmp.Or(strings.ToLower(p.Get("type").Str()), "string")
		if seen[name] {
			return nil, errors.New("each parameter needs a name of its own")
		}
		seen[name] = true
		if !isScalar(kind) && kind != "array" && kind != "object" {
			notes = append(notes, fmt.Sprintf("%q has the unknown type %q, and is taken as a string", name, kind))
			kind = "string"
		}
		param := endpoint.Param{Name: name, Description: p.Get("description").Str(), Required: p.Get("required").IsTrue()}
		switch {
		case strings.Contains(op.Path, "{"+name+"}"):
			op.Params = append(op.Params, inURL(param, endpoint.InPath, kind))
		case op.Method == http.MethodGet || slices.Contains(inQuery, name):
			op.Params = append(op.Params, inURL(param, endpoint.InQuery, kind))
		default:
			schema := jsontree.NewObject().Set("type", jsontree.NewString(kind))
			if kind == "array" {
				schema.Set("items", jsontree.NewObject())
			}
			if param.Description != "" {
				schema.Set("description", jsontree.NewString(param.Description))
			}
			properties.Set(name, schema)
			if param.Required {
				required.Items = append(required.Items, jsontree.NewString(name))
			}
		}
	}
	if op.Method != http.MethodGet { // even a DELETE with nothing to say has the body {}
		schema := jsontree.MustParse(`{"type":"object","additionalProperties":false}`).Set("properties", properties).Set("required", required)
		op.Body = &endpoint.Body{Required: true, Schema: schema.Append(nil)}
	}
	return notes, nil
}

// inURL returns p as a path or query parameter. Its schema refuses empty values, since
// KeelBase never sends them and services do not expect them.
func inURL(p endpoint.Param, in endpoint.Location, kind string) endpoint.Param {
	p.In = in
	p.Schema = []byte(`{"type":"` + kind + `"}`)
	switch kind {
	case "string":
		p.Schema = []byte(`{"type":"string","minLength":1}`)
	case "array":
		p.Schema = []byte(`{"type":"array","items":{"type":["string","number","boolean"]},"minItems":1}`)
		p.Explode = new(false)
	case "object": // KeelBase would send "[object Object]"
		p.MediaType = "application/json"
	}
	return p
}
