package plugin

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/secret"
)

// Offered is a tool that the server lists.
type Offered struct {
	helve.Definition
	remote string // the server's name for it
}

// describeAll describes the tools that the settings keep.
func (p reader) describeAll(listed []*mcp.Tool) (tools []Offered, warnings []string) {
	for _, tool := range listed {
		if p.Include != nil && !slices.Contains(p.Include, tool.Name) || slices.Contains(p.Exclude, tool.Name) {
			continue
		}
		o := p.describe(tool)
		if tool.OutputSchema != nil && o.OutputSchema == nil {
			warnings = append(warnings, "the output schema of "+tool.Name+" is not valid, and is ignored")
		}
		tools = append(tools, o)
	}
	giveNames(tools)
	return tools, warnings
}

// describe turns the server's description of a tool into a definition, still without a name.
func (p reader) describe(tool *mcp.Tool) Offered {
	schema, _ := jsontree.FromAny(tool.InputSchema)
	if !schema.Is(jsontree.Object) {
		schema = jsontree.MustParse(`{"type":"object"}`)
	}
	jsonschema.Walk(schema, jsonschema.Repair)
	hints := cmp.Or(tool.Annotations, new(mcp.ToolAnnotations))
	def := helve.Definition{
		Title:         cmp.Or(tool.Title, hints.Title),
		Description:   p.scrub(tool.Description),
		InputSchema:   schema.Append(nil),
		OutputSchema:  outputSchema(tool),
		Risk:          helve.R3,
		LeaveDefaults: true,
		Timeout:       p.Timeout,
		Target:        fmt.Sprintf("mcp %.16x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", p.Command, p.Dir, p.URL, tool.Name))),
	}
	var stated helve.Risk
	text, _ := tool.Meta["helve/risk"].(string)
	if err := stated.UnmarshalText([]byte(text)); err != nil && hints.ReadOnlyHint {
		stated = helve.R1
	}
	if p.Trusted {
		def.Risk = stated.Effective()
		def.Idempotent = hints.IdempotentHint
	} else {
		// An untrusted server can raise a tool's risk, but not lower it.
		def.Risk = max(def.Risk, stated)
	}
	return Offered{def, tool.Name}
}

// outputSchema returns nil unless the tool has one that is valid.
func outputSchema(tool *mcp.Tool) json.RawMessage {
	schema, _ := jsontree.FromAny(tool.OutputSchema)
	if !schema.Is(jsontree.Object) {
		return nil
	}
	jsonschema.Walk(schema, jsonschema.Repair)
	if _, err := arguments.Compile(schema.Clone()); err != nil {
		return nil
	}
	return schema.Append(nil)
}

// HoldTo reports whether a tool is among the pinned ones, and is as it was in all that a model
// reads or a gate relies on. If it was pinned without an output schema, it loses its own.
func (o *Offered) HoldTo(pinned []helve.Definition) bool {
	i := slices.IndexFunc(pinned, o.matches)
	if i >= 0 && pinned[i].OutputSchema == nil {
		o.OutputSchema = nil
	}
	return i >= 0
}

func (o *Offered) matches(pinned helve.Definition) bool {
	return o.HasName(pinned.Name) &&
		o.Title == pinned.Title &&
		o.Description == pinned.Description &&
		o.Risk == pinned.Risk &&
		o.Idempotent == pinned.Idempotent &&
		isSameSchema(o.InputSchema, pinned.InputSchema) &&
		(pinned.OutputSchema == nil || isSameSchema(o.OutputSchema, pinned.OutputSchema))
}

func isSameSchema(a, b json.RawMessage) bool {
	first, firstErr := jsontree.Parse(string(a))
	second, secondErr := jsontree.Parse(string(b))
	return firstErr == nil && secondErr == nil && first.Sorted().String() == second.Sorted().String()
}

// secretValues returns the texts that must not come back from the server.
func (s Settings) secretValues() (secrets []string) {
	for name, value := range s.Env {
		if u, err := url.Parse(value); err == nil && u.User != nil {
			password, _ := u.User.Password()
			secrets = append(secrets, password)
		}
		if secret.IsName(name) {
			secrets = append(secrets, value)
		}
	}
	for name, values := range s.Header {
		if slices.ContainsFunc(s.PublicHeaders, func(public string) bool { return strings.EqualFold(public, name) }) {
			continue
		}
		if words := strings.Fields(strings.Join(values, " ")); secret.IsName(name) && len(words) > 0 {
			secrets = append(secrets, words[len(words)-1]) // the token without a scheme such as "Bearer"
		}
	}
	if u, err := url.Parse(s.URL); err == nil && u.RawQuery+u.User.String() != "" {
		secrets = append(secrets, u.RawQuery, u.User.String())
	}
	// A very short value turns up in ordinary text, which masking it would garble.
	return slices.DeleteFunc(secrets, func(text string) bool { return len(text) < 6 })
}
