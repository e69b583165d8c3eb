package lint

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// Change is one difference between two lists of tools.
type Change struct {
	Tool string `json:"tool"`
	// Breaking says that a call which worked may now fail, do something else, or
	// run with less protection.
	Breaking bool   `json:"breaking"`
	Message  string `json:"message"`
}

// String returns the change as one line.
func (c Change) String() string {
	if c.Breaking {
		return "breaking: " + c.Tool + ": " + c.Message
	}
	return "safe: " + c.Tool + ": " + c.Message
}

// Diff compares two lists of tools, and returns the breaking changes first. A change
// to a schema that it cannot show to be safe counts as breaking.
func Diff(before, after []helve.Definition) []Change {
	var d differ
	remaining := map[string]helve.Definition{}
	for _, def := range after {
		remaining[def.Name] = def
		remaining[cmp.Or(def.FormerName, def.Name)] = def
	}
	for _, was := range before {
		d.tool = was.Name
		if is, ok := remaining[was.Name]; ok {
			d.definition(was, is)
			delete(remaining, is.Name)
		} else {
			d.note(true, "the tool is removed")
		}
		delete(remaining, was.Name)
	}
	for _, def := range after {
		if _, added := remaining[def.Name]; added {
			d.tool = def.Name
			d.note(false, "the tool is added")
		}
	}
	return slices.Concat(d.breaking, d.safe)
}

type differ struct {
	tool           string
	breaking, safe []Change
}

func (d *differ) note(breaking bool, format string, args ...any) {
	change := Change{Tool: d.tool, Breaking: breaking, Message: fmt.Sprintf(format, args...)}
	if breaking {
		d.breaking = append(d.breaking, change)
	} else {
		d.safe = append(d.safe, change)
	}
}

func (d *differ) definition(was, is helve.Definition) {
	if was.Name != is.Name {
		d.note(false, "it is now listed as %s, and still answers to this name", is.Name)
	}
	if was.Risk != is.Risk {
		// Without a durable gate, an unrated tool runs unasked.
		lowered := is.Risk.Effective() < was.Risk.Effective() || is.Risk == helve.Unrated && was.Risk >= helve.R3
		d.note(lowered || is.Risk == helve.R5, "the risk was %s and is %s", was.Risk, is.Risk)
	}
	for _, flag := range []struct {
		name              string
		was, is, breaking bool
	}{
		{"undoable", was.Undoable, is.Undoable, was.Undoable},
		{"idempotent", was.Idempotent, is.Idempotent, was.Idempotent},
		{"experimental", was.Experimental, is.Experimental, is.Experimental},
		{"background", was.Background, is.Background, is.Background},
		{"return_direct", was.ReturnDirect, is.ReturnDirect, true},
		{"deferred", was.Deferred, is.Deferred, false},
	} {
		if flag.was != flag.is {
			d.note(flag.breaking, "%s is now %t", flag.name, flag.is)
		}
	}
	if was.Description != is.Description || was.Title != is.Title {
		d.note(false, "the description is changed")
	}
	if a, b := metadata(was), metadata(is); a != b {
		d.note(false, "the metadata was %s and is %s", a, b)
	}
	d.input(jsonschema.Inline(was.InputSchema), jsonschema.Inline(is.InputSchema), "")
	d.output(jsonschema.Inline(was.OutputSchema), jsonschema.Inline(is.OutputSchema), "")
}

func metadata(def helve.Definition) string {
	tree, _ := jsontree.FromAny(def.Metadata)
	if !tree.Is(jsontree.Object) {
		tree = jsontree.NewObject()
	}
	return tree.Set("priority", jsontree.NewInt(def.Metadata.Priority())).Sorted().String()
}
