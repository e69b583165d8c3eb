package keelbase

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/pathtemplate"
)

// Exporter offers the operations of one service to KeelBase.
type Exporter struct {
	// BaseURL is where KeelBase reaches the service. By default it is the first
	// Server among the operations, and those on another server are skipped.
	BaseURL string
	// Audience is the service's name in delegation tokens.
	Audience   string
	Operations []endpoint.Operation

	// JSONText says that the service takes a string of JSON where its body has a list
	// or an object, as it does behind [Exporter.DecodeJSONText]. KeelBase has no
	// other way to send them, so without it they are left out.
	JSONText bool
}

// Export returns the JSON of ai_proxy_tools. Where the format cannot say something,
// an optional argument or an undo is dropped, or else the tool is skipped, with a warning.
func (e Exporter) Export() (document []byte, warnings []Warning, err error) {
	s, warnings, err := e.setting()
	if err != nil {
		return nil, nil, err
	}
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err = encoder.Encode(s)
	return buffer.Bytes(), warnings, err
}

func (e Exporter) setting() (s setting, all []Warning, err error) {
	s.BaseURL = e.BaseURL
	s.Audience = e.Audience
	s.Tools = []tool{}
	for _, op := range e.Operations {
		s.BaseURL = cmp.Or(s.BaseURL, op.Server)
	}
	if _, err := parseBase(s.BaseURL); err != nil {
		return setting{}, nil, fmt.Errorf("keelbase: %w", err)
	}
	if !audienceName.MatchString(e.Audience) {
		return setting{}, nil, errors.New("keelbase: the audience must be 1 to 64 letters, digits or any of _ . : -")
	}
	s.BaseURL = strings.TrimRight(s.BaseURL, "/")
	for _, op := range e.Operations {
		t, notes, skip := e.tool(op, s.BaseURL)
		if skip == nil && slices.ContainsFunc(s.Tools, func(other tool) bool { return other.Name == t.Name }) {
			skip = errors.New("an earlier tool has its name")
		}
		all = append(all, warnings(op.Definition.Name, notes, skip)...)
		if skip == nil {
			s.Tools = append(s.Tools, t)
		}
	}
	return s, all, nil
}

func (e Exporter) tool(op endpoint.Operation, baseURL string) (t tool, notes []string, skip error) {
	op.Method = strings.ToUpper(op.Method)
	path, _, _ := strings.Cut(op.Path, "#")
	path, patterns := pathtemplate.Parse(path)
	switch {
	case len(patterns) > 0:
		return t, nil, errors.New("a value in its path has slashes, which KeelBase would escape")
	case !toolName.MatchString(op.Definition.Name):
		return t, nil, fmt.Errorf("a name must match %s; rename it", toolName)
	case op.Risk() >= helve.R5, op.Definition.Experimental:
		return t, nil, errors.New("a forbidden or experimental tool is not offered to models")
	case !slices.Contains(methods, op.Method):
		return t, nil, fmt.Errorf("KeelBase cannot send %s", op.Method)
	case strings.Contains(path, "?"):
		return t, nil, errors.New("its path has a query of its own")
	case e.BaseURL == "" && op.Server != "" && strings.TrimRight(op.Server, "/") != baseURL:
		return t, nil, errors.New("it is on another server, and the format has one base URL")
	}
	t = tool{
		Name:        op.Definition.Name,
		Description: cmp.Or(strings.TrimSpace(op.Definition.Description), op.Method+" "+path),
		Method:      op.Method,
		Path:        path,
		Parameters:  []parameter{},
		RiskLevel:   op.Risk().String(),
	}
	if notes, skip = e.addParameters(&t, op); skip != nil {
		return t, nil, skip
	}
	prefix := basePath(baseURL, op)
	t.Path = prefix + t.Path
	if op.Undo != "" && op.Undo != "none" {
		var err error
		if t.RevokePath, err = revokePath(op, prefix); err != nil {
			notes = append(notes, "its undo is dropped: "+err.Error())
		} else if op.Risk() < helve.R3 {
			notes = append(notes, "KeelBase may keep nothing to revoke of a call that needs no confirmation")
		}
	}
	return t, notes, nil
}

// basePath returns what goes between a base URL and the operation's path, as in endpoint.Service.
func basePath(baseURL string, op endpoint.Operation) string {
	if base, err := parseBase(baseURL); err == nil && base.Path != "" {
		return ""
	}
	return strings.TrimSuffix("/"+strings.Trim(op.BasePath, "/"), "/")
}

func revokePath(op endpoint.Operation, prefix string) (string, error) {
	if op.Undo == "restore" {
		return "", errors.New("KeelBase keeps no earlier values to restore")
	}
	route := op.Undo
	// In a result with a field named "result", {result.id} is not the top-level id.
	if jsonschema.Inline(op.Definition.OutputSchema).At("properties", "result") == nil {
		route = strings.ReplaceAll(route, "{result.id}", "{id}")
	}
	words := strings.Fields(route)
	if len(words) != 2 || !slices.Contains(methods, strings.ToUpper(words[0])) || !strings.HasPrefix(words[1], "/") {
		return "", errors.New("expected a method and a path, as in DELETE /followups/{id}")
	}
	if strings.ContainsAny(strings.ReplaceAll(words[1], "{id}", ""), "{}") {
		return "", errors.New("KeelBase fills in nothing but the result's top-level id")
	}
	// In place of any other id, KeelBase sends a number of its own making.
	if result := jsonschema.Inline(op.Definition.OutputSchema); strings.Contains(words[1], "{id}") && !mayHaveNumericID(result) {
		return "", errors.New("KeelBase needs the result's top-level id to be a number")
	}
	return strings.ToUpper(words[0]) + " " + prefix + words[1], nil
}

func mayHaveNumericID(result *jsontree.Value) bool {
	if kind, _ := typeOf(result); kind != "" && kind != "object" {
		return false
	}
	id := result.At("properties", "id")
	if id == nil {
		return len(result.Get("properties").Fields()) == 0
	}
	kind, _ := typeOf(id)
	return kind == "" || kind == "integer" || kind == "number"
}
