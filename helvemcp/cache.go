package helvemcp

import (
	"context"
	"encoding/json"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
)

// toolCache holds what is derived from a toolset's definitions, until the toolset changes.
type toolCache struct{ current atomic.Pointer[catalog] }

type catalog struct {
	byName  map[string]*listedTool
	changed <-chan struct{}
}

// listedTool is a definition in the forms that MCP needs. Each is made on first use.
type listedTool struct {
	def     helve.Definition
	output  func() output
	aliases func() aliases
	tool    func() *mcp.Tool
	encoded func() json.RawMessage
}

func newListedTool(def helve.Definition) *listedTool {
	return &listedTool{
		def:     def,
		output:  sync.OnceValue(func() output { return parseOutput(def.OutputSchema) }),
		aliases: sync.OnceValue(func() aliases { return aliasesOf(def) }),
		tool:    sync.OnceValue(func() *mcp.Tool { return Tool(def) }),
		encoded: sync.OnceValue(func() json.RawMessage {
			data, _ := json.Marshal(Tool(def)) // its schemas and metadata are JSON already
			return data
		}),
	}
}

func (c *toolCache) of(tools helve.Toolset) *catalog {
	current := c.current.Load()
	if current != nil && !current.isStale() {
		return current
	}
	all, changed := tools.Catalog()
	current = &catalog{byName: make(map[string]*listedTool, len(all)), changed: changed}
	for _, def := range all {
		current.byName[def.Name] = newListedTool(def)
	}
	c.current.Store(current)
	return current
}

func (c *catalog) isStale() bool {
	select {
	case <-c.changed:
		return true
	default:
		return false
	}
}

// listed returns the forms of a definition that a caller was given. A toolset may word a
// tool anew for each caller, so the catalog's serve only if it has the very same definition.
func (c *catalog) listed(def *helve.Definition) *listedTool {
	if known := c.byName[def.Name]; known != nil && reflect.DeepEqual(&known.def, def) {
		return known
	}
	return newListedTool(*def)
}

// called returns the forms of the tool that a call names. Those of an unknown tool are empty.
func (c *toolCache) called(ctx context.Context, tools helve.Toolset, name string) *listedTool {
	if known := c.of(tools).byName[name]; known != nil {
		return known
	}
	def, _ := tools.Lookup(ctx, name)
	return newListedTool(def)
}
