// Package hosted is how the helve command tells its gateway about the sources of its tools,
// so that package gateway need not export a way to.
package hosted

import (
	"github.com/helve/helve"
	"github.com/helve/helve/internal/connection"
)

// Tools are the command's tools, and what it knows about their sources.
type Tools struct {
	helve.Toolset
	// Connections fills the console's page of that name. It may be nil.
	Connections *connection.Manager
	// Status may be nil.
	Status func() Status
}

// Of returns what is known about a toolset, which for any but the command's is only itself.
func Of(tools helve.Toolset) Tools {
	if known, ok := tools.(Tools); ok {
		return known
	}
	return Tools{Toolset: tools}
}
