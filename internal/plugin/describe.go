package plugin

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// Offered is a tool that the server lists.
type Offered struct {
	helve.Definition
	remote string // the server's name for it
	// asListed has the title and the schemas with any secrets, as a pin may have them.
	asListed helve.Definition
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
	// A misspelled exclusion would otherwise offer the tool in silence.
	for _, name := range slices.Concat(p.Include, p.Exclude) {
		if !slices.ContainsFunc(listed, func(tool *mcp.Tool) bool { return tool.Name == name }) {
			warnings = append(warnings, fmt.Sprintf("it has no tool named %q to include or exclude", name))
		}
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
	o := Offered{Definition: def, remote: tool.Name, asListed: def}
	o.Title = p.scrub(def.Title)
	o.InputSchema = p.scrubSchema(def.InputSchema)
	o.OutputSchema = p.scrubSchema(def.OutputSchema)
	return o
}

// scrubSchema removes secrets from the keywords that only inform, so that the same values stay valid.
func (p reader) scrubSchema(text json.RawMessage) json.RawMessage {
	schema, err := jsontree.Parse(string(text))
	if err != nil {
		return text // the tool has none
	}
	jsonschema.Walk(schema, func(s *jsontree.Value) {
		for _, keyword := range []string{"title", "description", "default", "examples", "$comment"} {
			if value := s.Get(keyword); value != nil {
				value.Walk(p.scrubString)
			}
		}
	})
	return schema.Append(nil)
}

func (p reader) scrubString(v *jsontree.Value) {
	if v.Is(jsontree.String) {
		v.Text = p.scrub(v.Text)
	}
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
	return o.HasName(pinned.Name) && (isAsPinned(o.Definition, pinned) || isAsPinned(o.asListed, pinned))
}

func isAsPinned(def, pinned helve.Definition) bool {
	return def.Title == pinned.Title &&
		def.Description == pinned.Description &&
		def.Risk == pinned.Risk &&
		def.Idempotent == pinned.Idempotent &&
		isSameSchema(def.InputSchema, pinned.InputSchema) &&
		(pinned.OutputSchema == nil || isSameSchema(def.OutputSchema, pinned.OutputSchema))
}

func isSameSchema(a, b json.RawMessage) bool {
	first, firstErr := jsontree.Parse(string(a))
	second, secondErr := jsontree.Parse(string(b))
	return firstErr == nil && secondErr == nil && first.Sorted().String() == second.Sorted().String()
}
