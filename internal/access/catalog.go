package access

import (
	"cmp"
	"context"
	"sync"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/ledger"
)

// catalog keeps every tool's definition by its name, including those that a rule hides from
// someone. Whether a person may call a tool says nothing of whether they decide its calls.
type catalog struct {
	tools helve.Toolset

	mu      sync.Mutex
	byName  map[string]helve.Definition
	changed <-chan struct{}
}

// current returns a map that must only be read.
func (c *catalog) current() map[string]helve.Definition {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byName != nil && !isClosed(c.changed) {
		return c.byName
	}
	all, changed := c.tools.Catalog()
	c.changed = changed
	c.byName = make(map[string]helve.Definition, len(all))
	for _, def := range all {
		c.byName[def.Name] = def
		c.byName[cmp.Or(def.FormerName, def.Name)] = def // stored operations may have that
	}
	return c.byName
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// covers reports whether the caller's selector lets them near a tool's operations.
func (c *catalog) covers(ctx context.Context, tool string) bool {
	if From(ctx).Selector == "" {
		return true
	}
	def, exists := c.current()[tool]
	return exists && sees(ctx, def)
}

// covered returns the names of the tools that the caller's selector picks.
func (c *catalog) covered(ctx context.Context) (names []string) {
	for name, def := range c.current() {
		if sees(ctx, def) {
			names = append(names, name)
		}
	}
	return names
}

// withinReach is a toolset whose tool for outcomes keeps to the caller's selector.
type withinReach struct {
	helve.Toolset
	catalog *catalog
}

func (w withinReach) Call(ctx context.Context, call helve.Call) helve.Result {
	return w.Toolset.Call(ledger.WithReach(ctx, func(tool string) bool { return w.catalog.covers(ctx, tool) }), call)
}
