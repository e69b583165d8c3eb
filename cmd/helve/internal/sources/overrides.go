package sources

import (
	"errors"
	"maps"
	"slices"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/config"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/naming"
	"github.com/helve/helve/internal/override"
	"github.com/helve/helve/internal/suggest"
)

// overrides applies a configuration's overrides, and notes which found a tool.
type overrides struct {
	config *config.Config
	keys   []string // globs in the file's order, and then names, so that a name wins
	used   map[string]bool
	names  []string
	// unmatched has the overrides of arguments that have fitted no tool yet, by their JSON
	// Pointers. One that has fitted is there as nil.
	unmatched map[string]error
}

func newOverrides(c *config.Config) *overrides {
	o := &overrides{config: c, used: map[string]bool{}, unmatched: map[string]error{}}
	var exact []string
	for _, key := range c.Keys("/tools") {
		if naming.Check(key) == nil {
			exact = append(exact, key)
		} else {
			o.keys = append(o.keys, key)
		}
	}
	o.keys = append(o.keys, exact...)
	return o
}

// applied is what overrides say of a tool beyond its definition.
type applied struct {
	skip bool
	steps
	shown
	at string // the JSON Pointer of the last override that matched
}

// apply gives a tool its source's prefix and name, and then its overrides.
func (o *overrides) apply(s *Source, def *helve.Definition) (a applied) {
	name := naming.Fit(s.Prefix+def.Name, naming.MaxLength)
	former := ""
	if def.FormerName != "" {
		former = naming.Fit(s.Prefix+def.FormerName, naming.MaxLength)
	}
	override.Override{Name: name, Meta: map[string]any{"source": s.Name}}.Apply(def)
	def.FormerName = former
	o.names = append(o.names, name)
	for _, key := range o.keys {
		if naming.MatchesGlob(key, name, former) {
			change := o.config.Tools[key]
			change.Apply(def)
			o.used[key] = true
			a.skip = a.skip || change.Skip
			a.at = jsontree.Pointer("tools", key)
			a.steps.take(change, a.at)
			a.shown.take(change, a.at, o.config)
		}
	}
	return a
}

// applyLocal is apply for a tool that is no HTTP operation.
func (o *overrides) applyLocal(s *Source, def *helve.Definition) (applied, error) {
	a := o.apply(s, def)
	for _, step := range []config.Step{a.before, a.undo} {
		if step.IsRoute() {
			return a, o.config.Errorf(step.At, "%s is no HTTP operation, so this cannot be a route; name a tool, as in {tool: NAME, arguments: {…}}", def.Name)
		}
	}
	return a, nil
}

func (o *overrides) unused() error {
	var errs []error
	for _, key := range o.keys {
		if !o.used[key] {
			errs = append(errs, o.config.Errorf(jsontree.Pointer("tools", key), "this matches no tool%s", suggest.Hint(key, o.names)))
		}
	}
	for _, at := range slices.Sorted(maps.Keys(o.unmatched)) {
		if err := o.unmatched[at]; err != nil {
			errs = append(errs, o.config.Errorf(at, "%v", err))
		}
	}
	return errors.Join(errs...)
}
