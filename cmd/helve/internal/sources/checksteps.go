package sources

import (
	"errors"
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/config"
	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/suggest"
)

// checkSteps finds the mistakes in the steps of some sources' tools. A step can call a tool
// of any source, so all must have been loaded.
func (set *Set) checkSteps(sources ...*Source) error {
	var errs []error
	for _, s := range sources {
		for _, tool := range s.Tools {
			write := tool.Definition()
			st := s.steps[write.Name]
			errs = append(errs, set.checkHasBefore(write, st))
			if st.before.Call != nil {
				errs = append(errs, set.checkCall(s, write, st.before, true))
			}
			if st.undo.Call != nil {
				errs = append(errs, set.checkCall(s, write, st.undo, false))
			}
		}
	}
	return errors.Join(errs...)
}

// checkHasBefore refuses what needs a before, in a tool that has none.
func (set *Set) checkHasBefore(write helve.Definition, st steps) error {
	needsBefore := st.undo.Text == config.Restore || st.undo.Call != nil && st.undo.Call.Reads(change.FromBefore)
	switch {
	case write.Previewed:
		return nil
	case needsBefore:
		return set.config.Errorf(st.undo.At, "this undo needs the earlier values, so give %s a before", write.Name)
	case len(st.watch) > 0:
		return set.config.Errorf(st.watchAt, "a watch looks at what a before reads, so give %s a before", write.Name)
	}
	return nil
}

// checkCall checks a step that calls a tool against that tool, and against the write.
func (set *Set) checkCall(s *Source, write helve.Definition, step config.Step, isBefore bool) error {
	if err := set.checkPlaceholders(write, step); err != nil {
		return err
	}
	name := step.Call.Tool
	at := step.At + "/tool"
	tools := set.tools()
	i := slices.IndexFunc(tools, func(tool helve.Tool) bool { return tool.Definition().HasName(name) })
	if i < 0 {
		unknown := set.config.Errorf(at, "there is no tool named %s%s", name, suggest.Hint(name, names(tools)))
		if !set.mayComeLater(name) {
			return unknown
		}
		set.warn(s, "%v (a source may offer it later)", unknown)
		return nil
	}
	called := tools[i].Definition()
	switch {
	case called.Risk == helve.R5:
		return set.config.Errorf(at, "%s is rated R5, so it never runs", name)
	case isBefore && !called.Risk.IsRead():
		return set.config.Errorf(at, "%s is rated %s, and a before must be a read; if it changes nothing, give it risk: R1", name, called.Risk.Effective())
	case !isBefore && called.Risk.IsRead():
		return set.config.Errorf(at, "%s is a read, so it cannot take anything back", name)
	}
	return set.checkArguments(called, step)
}

// mayComeLater reports whether a plugin, or a source that is down, could add a tool of some name.
func (set *Set) mayComeLater(name string) bool {
	return slices.ContainsFunc(set.Sources, func(s *Source) bool { return (s.plugin != nil || s.wasDown) && strings.HasPrefix(name, s.Prefix) })
}

// checkPlaceholders refuses a placeholder for an argument that the write does not have.
func (set *Set) checkPlaceholders(write helve.Definition, step config.Step) error {
	schema := jsontree.MustParse(string(write.InputSchema))
	for _, m := range step.Call.Arguments.Fields() {
		for _, path := range argumentsRead(&change.Template{Arguments: m.Value}) {
			first, _, _ := strings.Cut(path, ".")
			if path != "" && lacksArgument(schema, path) && lacksArgument(schema, first) {
				at := step.At + jsontree.Pointer("arguments", m.Key)
				return set.config.Errorf(at, "%s has no argument %q%s", write.Name, first, suggest.Hint(first, argumentNames(schema)))
			}
		}
	}
	return nil
}

// checkArguments refuses a step that gives a tool an unknown argument, or leaves out a required one.
func (set *Set) checkArguments(called helve.Definition, step config.Step) error {
	schema := jsontree.MustParse(string(called.InputSchema))
	for _, m := range step.Call.Arguments.Fields() {
		if lacksArgument(schema, m.Key) {
			at := step.At + jsontree.Pointer("arguments", m.Key)
			return set.config.Errorf(at, "%s has no argument %q%s", called.Name, m.Key, suggest.Hint(m.Key, argumentNames(schema)))
		}
	}
	for _, name := range schema.Get("required").Strings() {
		isFilledIn := schema.At("properties", name, "default") != nil || set.isFixed(called.Name, name)
		if step.Call.Arguments.Get(name) == nil && !isFilledIn {
			return set.config.Errorf(step.At, "%s needs the argument %q", called.Name, name)
		}
	}
	return nil
}

// isFixed reports whether an override gives a tool's argument its value.
func (set *Set) isFixed(tool, argument string) bool {
	return slices.ContainsFunc(set.Sources, func(s *Source) bool { return slices.Contains(s.steps[tool].fixed, argument) })
}

// lacksArgument reports whether a schema lists all its arguments, and a name is not among them.
func lacksArgument(schema *jsontree.Value, name string) bool {
	for _, keyword := range []string{"$ref", "allOf", "anyOf", "oneOf", "if", "patternProperties"} {
		if schema.Get(keyword) != nil {
			return false
		}
	}
	if others := schema.Get("additionalProperties"); others != nil && !others.IsFalse() {
		return false
	}
	return schema.Get("properties") != nil && schema.At("properties", name) == nil
}

func argumentNames(schema *jsontree.Value) (names []string) {
	for _, m := range schema.Get("properties").Fields() {
		names = append(names, m.Key)
	}
	return names
}
