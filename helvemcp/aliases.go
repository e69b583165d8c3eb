package helvemcp

import (
	"encoding/json"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/modelapi/dialect"
)

// aliases translates between a tool's own names for its arguments and those that are listed.
type aliases struct {
	// schema is nil if they are the same, as for nearly every tool.
	schema *dialect.Schema
}

func aliasesOf(def helve.Definition) aliases {
	if len(def.InputSchema) == 0 {
		return aliases{}
	}
	schema := dialect.Aliased(def.InputSchema)
	if len(schema.Aliases()) == 0 {
		return aliases{}
	}
	return aliases{schema}
}

// restore returns arguments with the tool's own names.
func (a aliases) restore(arguments json.RawMessage) json.RawMessage {
	if a.schema == nil {
		return arguments
	}
	restored, _ := a.schema.Restore(arguments) // no number is rounded on this way
	return restored
}

// show returns a failure whose problems name the arguments as they are listed.
func (a aliases) show(failure *helve.Failure) *helve.Failure {
	if a.schema == nil || failure == nil {
		return failure
	}
	shown := *failure
	shown.Problems = make([]helve.Problem, len(failure.Problems))
	for i, problem := range failure.Problems {
		problem.Path = a.schema.ShownPath(problem.Path)
		shown.Problems[i] = problem
	}
	return &shown
}
