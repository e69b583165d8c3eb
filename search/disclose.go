package search

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsontree"
)

const (
	searchName = "search_tools"
	callName   = "call_tool"
)

// Disclose returns a toolset that shows a model only the pinned tools, a gate's own,
// and two more: search_tools finds the others, and call_tool calls them. Such a
// call is validated, gated and recorded under its own name and risk.
func (x *Index) Disclose(pinned ...string) helve.Toolset {
	pinned = slices.Clone(pinned)
	d := &disclosed{index: x, own: helve.NewRegistry(helve.WithLimits(helve.Limits{ArgumentDepth: jsontree.DefaultDepth}))}
	d.pins = func(def helve.Definition) bool {
		return !isOwn(def.Name) && (def.Builtin || slices.ContainsFunc(pinned, def.HasName))
	}
	d.pinned = helve.Filter(x.tools, func(_ context.Context, def helve.Definition) bool { return d.pins(def) })
	search, _ := helve.Func(helve.Definition{
		Name: searchName, Risk: helve.R0, Metadata: helve.Metadata{"priority": 10},
		Description: "Finds tools beyond the ones listed here. A query gives the best few with their input schemas, and the names of more. " +
			"A name gives one tool in full, a tag lists its tools, and no argument lists the tags. " +
			"Search before deciding that something cannot be done, then run a tool with call_tool.",
	}, d.search)
	// This one only checks the envelope. Call makes the call that is inside it.
	call, _ := helve.New(helve.Definition{
		Name: callName, Metadata: helve.Metadata{"priority": 10},
		Description: "Runs a tool that search_tools has found.",
		InputSchema: json.RawMessage(`{"type":"object","properties":{` +
			`"name":{"type":"string","description":"The tool's exact name."},` +
			`"arguments":{"type":"object","description":"Arguments that fit the tool's input schema.","additionalProperties":true}},` +
			`"required":["name"],"additionalProperties":false}`),
	}, func(_ context.Context, envelope json.RawMessage) (any, error) { return envelope, nil })
	if err := d.own.Add(search, call); err != nil {
		panic(err) // both are fixed
	}
	return d
}

type disclosed struct {
	index  *Index
	own    *helve.Registry
	pins   func(helve.Definition) bool
	pinned helve.Toolset
}

func isOwn(name string) bool { return name == searchName || name == callName }

type callerKey struct{}

// shown keeps the pinned tools of a list, and adds the two that reach the others.
func (d *disclosed) shown(all []helve.Definition) []helve.Definition {
	all = slices.DeleteFunc(all, func(def helve.Definition) bool { return !d.pins(def) })
	for _, name := range []string{searchName, callName} {
		def, _ := d.Lookup(context.Background(), name)
		all = append(all, def)
	}
	slices.SortFunc(all, func(a, b helve.Definition) int {
		return cmp.Or(b.Metadata.Priority()-a.Metadata.Priority(), strings.Compare(a.Name, b.Name))
	})
	return all
}

func (d *disclosed) Definitions(ctx context.Context) []helve.Definition {
	return d.shown(d.index.tools.Definitions(ctx))
}

func (d *disclosed) Catalog() ([]helve.Definition, <-chan struct{}) {
	all, changed := d.index.tools.Catalog()
	return d.shown(all), changed
}

func (d *disclosed) Lookup(ctx context.Context, name string) (helve.Definition, bool) {
	if !isOwn(name) {
		return d.pinned.Lookup(ctx, name)
	}
	def, _ := d.own.Lookup(context.Background(), name)
	def.Builtin = true
	def.OutputSchema = nil
	return def, true
}

func (d *disclosed) Call(ctx context.Context, call helve.Call) helve.Result {
	if !isOwn(call.Name) {
		result := d.pinned.Call(ctx, call)
		if result.Failure != nil && result.Failure.Code == helve.CodeUnknownTool {
			result.Failure = &helve.Failure{
				Code:    helve.CodeUnknownTool,
				Message: result.Failure.Message + "\nOther tools are found with search_tools, and run with call_tool.",
			}
		}
		return result
	}
	// The caller's context carries views, which must not hide search_tools and call_tool.
	// So their registry gets a fresh context, with the caller's as a value.
	outer := d.own.Call(context.WithValue(context.Background(), callerKey{}, ctx), call)
	if call.Name == searchName || outer.Failure != nil {
		return outer
	}
	envelope := jsontree.MustParse(string(outer.JSON()))
	call.Name = envelope.Get("name").Str()
	call.Arguments = cmp.Or(envelope.Get("arguments"), jsontree.NewObject()).Append(nil)
	result := d.index.tools.Call(ctx, call)
	result.Repairs = append(outer.Repairs, result.Repairs...)
	if result.Failure != nil && result.Failure.Code == helve.CodeUnknownTool {
		// call_tool itself exists, and an MCP client would hide unknown_tool from its model.
		result.Failure = &helve.Failure{
			Code:     helve.CodeInvalidArguments,
			Message:  "call_tool did not run. Find the tool's name with search_tools:",
			Problems: []helve.Problem{{Path: "/name", Message: result.Failure.Message}},
		}
	}
	return result
}
