package helve

import "context"

// Toolset is a set of tools that can be offered to a model: a [Registry], or a
// view of one. Every outlet takes a Toolset, so none has a way around validation
// or the gate.
//
// All methods are safe for concurrent use, and what they return is the caller's
// to keep or change. The context carries the caller's [Principal], on which the
// answers may depend. A toolset that wraps another passes the context on, to Lookup or
// Definitions too: that is how a view above it reports a refused call to the registry.
type Toolset interface {
	// Definitions lists what this caller may use: highest priority first, then by name.
	Definitions(context.Context) []Definition

	// Lookup finds a tool among those that Definitions lists.
	Lookup(ctx context.Context, name string) (Definition, bool)

	// Call answers a call. It never panics, and never runs a tool that Lookup
	// would not find.
	Call(context.Context, Call) Result

	// Catalog is all that any caller might see, in the order of Definitions. It
	// is for indexes and mirrors, and is never shown as it is. The channel
	// closes when the catalog changes.
	Catalog() (all []Definition, changed <-chan struct{})
}
