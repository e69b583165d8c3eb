package helvemcp

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/helve/helve"
)

// outputCache holds the parsed output schemas of a toolset, until the toolset changes.
type outputCache struct{ current atomic.Pointer[outputs] }

// outputs are the output schemas of one catalog. Each is parsed on first use.
type outputs struct {
	byName  map[string]func() output
	changed <-chan struct{}
}

// get returns the output schema of a tool.
func (c *outputCache) get(ctx context.Context, tools helve.Toolset, name string) output {
	current := c.current.Load()
	if current == nil || current.isStale() {
		current = readOutputs(tools)
		c.current.Store(current)
	}
	if parsed, listed := current.byName[name]; listed {
		return parsed()
	}
	def, _ := tools.Lookup(ctx, name)
	return parseOutput(def.OutputSchema)
}

func readOutputs(tools helve.Toolset) *outputs {
	catalog, changed := tools.Catalog()
	read := &outputs{byName: make(map[string]func() output, len(catalog)), changed: changed}
	for _, def := range catalog {
		schema := def.OutputSchema
		read.byName[def.Name] = sync.OnceValue(func() output { return parseOutput(schema) })
	}
	return read
}

func (o *outputs) isStale() bool {
	select {
	case <-o.changed:
		return true
	default:
		return false
	}
}
