// Package toolschema lets our own sources tell the root package more about an input schema
// than its text does.
package toolschema

import "encoding/json"

// Hints are what a source knows of a tool's input schema.
type Hints struct {
	// IsChecked says that it is known to compile, so that can wait for the first call.
	IsChecked bool
	// Fingerprinted, if set, returns the schema to hash in its place. It is for a correction
	// that only accepts more calls, and so need not void those that are stored.
	Fingerprinted func() json.RawMessage
}

// Option returns the helve.ToolOption that gives hints to a tool made by helve.New. The root package sets it.
var Option func(Hints) any
