package search

import (
	"encoding/json"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/modelapi/dialect"
	"github.com/helve/helve/internal/shaping"
)

// These limits count the bytes of descriptions and schemas. With the names that follow, five
// tools make an answer of under 8 KB.
const (
	// bestBytes is the room of the first tool, which is the one most often called.
	bestBytes  = 2200
	otherBytes = 650
	// maxFindingBytes is for a tool that is asked for by name. It is within a result's limit.
	maxFindingBytes = 80 << 10
)

// finding is a tool with what a model needs to call it.
type finding struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Risk        string          `json:"risk,omitempty"`
	InputSchema json.RawMessage `json:"inputSchema"`
	// Partial says that some of the description or the schema is left out.
	Partial bool `json:"partial,omitempty"`
}

func newFinding(def helve.Definition) finding {
	f := finding{Name: def.Name, Description: def.Description, InputSchema: dialect.Portable(def.InputSchema)}
	if def.Risk != helve.Unrated {
		f.Risk = def.Risk.String()
	}
	return f
}

func (f finding) size() int { return len(f.Description) + len(f.InputSchema) }

// within returns the finding cut down to a limit. Its schema then still accepts all that the
// whole one does.
func (f finding) within(limit int) finding {
	if f.size() <= limit {
		return f
	}
	f.Partial = true
	f.Description = shorten(f.Description, max(limit/4, limit-len(f.InputSchema)))
	if f.size() > limit {
		f.InputSchema = shaping.SchemaWithin(jsontree.MustParse(string(f.InputSchema)), limit-len(f.Description)).Append(nil)
	}
	return f
}

// compactFindings describes some tools, best first. The room that small tools do not need goes
// to the best of the large ones, and what that one leaves to the next.
func compactFindings(tools []helve.Definition) []finding {
	var findings []finding
	spare := bestBytes - otherBytes
	for _, def := range tools {
		f := newFinding(def)
		findings = append(findings, f)
		spare += max(otherBytes-f.size(), 0)
	}
	for i, f := range findings {
		if f.size() > otherBytes {
			findings[i] = f.within(otherBytes + spare)
			spare = max(otherBytes+spare-findings[i].size(), 0)
		}
	}
	return findings
}
