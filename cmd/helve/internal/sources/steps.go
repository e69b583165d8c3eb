package sources

import (
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/config"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/jsontree"
)

// steps is what the overrides of one tool say of its before, its watch and its undo.
// Routes are for package endpoint to follow. Calls of tools are put in the tool's plan here.
type steps struct {
	before, undo config.Step
	watch        []string
	watchAt      string // the JSON Pointer of the watch
	// fixed names the tool's fixed arguments, which no step can choose.
	fixed []string
}

// take lets an override replace the steps that it gives.
func (st *steps) take(o config.Override, at string) {
	if o.BeforeStep.At != "" {
		st.before = o.BeforeStep
	}
	if o.UndoStep.At != "" {
		st.undo = o.UndoStep
	}
	if o.Watch != nil {
		st.watch = o.Watch
		st.watchAt = at + "/watch"
	}
	for name, argument := range o.Arguments {
		if argument.Fixed != nil {
			st.fixed = append(st.fixed, name)
		}
	}
}

// restoresByCall reports whether the undo is a restore from what another tool has read.
func (st steps) restoresByCall() bool { return st.undo.Text == config.Restore && st.before.Call != nil }

// withRoutes returns an operation with the steps that are routes. Nothing is inferred in the place of a call.
func (st steps) withRoutes(op endpoint.Operation) endpoint.Operation {
	if st.watchAt != "" {
		op.Watch = st.watch
	}
	if st.before.Call != nil {
		op.Before = config.None
		op.Watch = nil
	} else if st.before.Text != "" {
		op.Before = st.before.Text
	}
	if st.undo.Call != nil || st.restoresByCall() {
		op.Undo = config.None
	} else if st.undo.Text != "" {
		op.Undo = st.undo.Text
	}
	if st.before.Call != nil && strings.Contains(op.Undo, "{before.") {
		// Package endpoint lets a route read {before.…} only if it knows of a before. This one
		// is never sent, since attach replaces it.
		op.Before = "GET /"
	}
	if st.undo.Call != nil {
		// A GET that needs an undo is no read.
		op.Definition.Risk = op.Definition.Risk.Effective()
	}
	return op
}

// attach puts the steps that call tools into the plan of a tool that has just been made.
// mayCreate says that the tool can act on what does not exist yet.
func (s *Source) attach(tool helve.Tool, st steps, mayCreate bool) {
	name := tool.Definition().Name
	if s.steps == nil {
		s.steps = map[string]steps{}
	}
	s.steps[name] = st
	if st.before.Call == nil && st.undo.Call == nil {
		return
	}
	change.Attach(tool, func(plan *change.Plan) {
		if before := st.before.Call; before != nil {
			plan.Before = before.Read()
			plan.BeforeNote = "calls " + before.Tool
			plan.MayBeAbsent = mayCreate
			plan.Fields = change.FieldsByName
			plan.Watch = st.watch
		}
		if undo := st.undo.Call; undo != nil {
			plan.UndoCall = undo
			plan.UndoNote = "calls " + undo.Tool
			plan.Restores = undo.Reads(change.FromBefore)
			plan.Restored = undo.Restored
			plan.CheckUndo = nil
			plan.CheckRestore = nil
			if tool.Definition().HasName(undo.Tool) {
				plan.Fields = joinFields(undo.RestoredFields, plan.Fields)
			}
		}
		if st.restoresByCall() {
			r := restore{address: argumentsRead(st.before.Call), fixed: st.fixed}
			plan.UndoCall = &change.Template{Tool: name, Build: r.arguments}
			plan.UndoNote = "the same call, with the earlier values"
			plan.Restores = true
			plan.Restored = func(_, _ *jsontree.Value) [][]string { return nil } // it sends only the call's own fields
			plan.CheckUndo = r.check
			plan.CheckRestore = nil
		}
	})
}

type fieldsFunc = func(arguments, before *jsontree.Value) []change.Field

// joinFields adds to the stated fields those guessed ones that have another path and another argument.
func joinFields(stated, guessed fieldsFunc) fieldsFunc {
	if guessed == nil {
		return stated
	}
	return func(arguments, before *jsontree.Value) []change.Field {
		fields := stated(arguments, before)
		others := slices.DeleteFunc(guessed(arguments, before), func(guess change.Field) bool {
			return slices.ContainsFunc(fields, func(f change.Field) bool {
				return slices.Equal(f.Path, guess.Path) || f.Argument[0] == guess.Argument[0]
			})
		})
		return append(fields, others...)
	}
}

// argumentsRead returns the paths of the write's arguments that a call reads.
func argumentsRead(call *change.Template) (paths []string) {
	for _, p := range call.Placeholders() {
		if p.Source == change.FromArguments {
			paths = append(paths, p.Path)
		}
	}
	return paths
}
