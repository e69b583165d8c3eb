package plugin

import (
	"context"
	"slices"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/panics"
)

// Follower keeps a registry in step with a plugin's list of tools.
// It is not safe for concurrent use.
type Follower struct {
	plugin  *Plugin
	tools   []helve.Tool
	changed <-chan struct{} // closes when tools is out of date
}

// Rules say which of a plugin's tools are taken, and under what names.
type Rules struct {
	// Prepare is called for each offered tool, and may change its definition.
	// An error withholds all the plugin's tools.
	Prepare func(*Offered) (Verdict, error)
	// Finish, if set, is given the tool that was made of what Prepare has just accepted,
	// before any registry has it. An error withholds all the plugin's tools.
	Finish func(helve.Tool) error
	// Reserved has the names that belong to other sources. Update withholds a tool with
	// such a name. A clash with any other name in the registry withholds all the tools.
	Reserved map[string]bool
	// Report is called for each tool that is withheld.
	Report func(Withheld)
	// Warn is told of what was left out of the server's list itself.
	Warn func(string)
}

// Verdict is what Rules.Prepare decides about a tool.
type Verdict int

// The verdicts.
const (
	Accept   Verdict = iota
	Skip             // the operator left it out, so it is not reported
	Unpinned         // it is new, or has changed since it was pinned
)

// Withheld says why a tool was left out. More than one reason can hold.
type Withheld struct {
	Name      string
	Unpinned  bool
	Duplicate bool  // an earlier tool of the plugin has its name
	Reserved  bool  // another source has its name
	Err       error // its definition is not valid
}

// NewFollower returns a follower with no tools yet. Call Load or Update before Follow.
func NewFollower(p *Plugin) *Follower { return &Follower{plugin: p} }

// Tools returns the tools that the last Load or Update took.
func (f *Follower) Tools() []helve.Tool { return f.tools }

// Load makes tools of what the plugin now offers, and changes no registry. It is for
// a caller that registers the first tools itself, together with those of other sources.
// A panic in making them is returned as an error.
func (f *Follower) Load(rules Rules) error {
	return panics.AsError(func() error { return f.load(rules) })
}

func (f *Follower) load(rules Rules) error {
	offered, changed := f.plugin.Tools()
	f.tools = nil
	f.changed = changed
	for _, warning := range f.plugin.Warnings() {
		rules.Warn(warning)
	}
	taken := map[string]bool{}
	for _, o := range offered {
		verdict, err := rules.Prepare(&o)
		if err != nil {
			return err
		}
		if verdict == Skip {
			continue
		}
		if verdict == Unpinned || taken[o.Name] {
			rules.Report(Withheld{Name: o.Name, Unpinned: verdict == Unpinned, Duplicate: taken[o.Name]})
			continue
		}
		tool, err := f.plugin.Tool(o)
		if err != nil {
			rules.Report(Withheld{Name: o.Name, Err: err})
			continue
		}
		if rules.Finish != nil {
			if err := rules.Finish(tool); err != nil {
				return err
			}
		}
		f.tools = append(f.tools, tool)
		taken[o.Name] = true
	}
	return nil
}

// Update replaces the follower's tools in a registry with what the plugin now offers, as
// one change. On an error it removes the old tools all the same, because their
// definitions no longer describe what would run.
func (f *Follower) Update(registry *helve.Registry, rules Rules) error {
	old := f.Names()
	err := f.Load(rules)
	f.tools = slices.DeleteFunc(f.tools, func(tool helve.Tool) bool {
		def := tool.Definition()
		isReserved := rules.Reserved[def.Name] || rules.Reserved[def.FormerName]
		if isReserved {
			rules.Report(Withheld{Name: def.Name, Reserved: true})
		}
		return isReserved
	})
	if err == nil {
		err = registry.Replace(old, f.tools...)
	}
	if err != nil {
		registry.Remove(old...)
		f.tools = nil
	}
	return err
}

// Names returns the names of the follower's tools.
func (f *Follower) Names() []string {
	var names []string
	for _, tool := range f.tools {
		names = append(names, tool.Definition().Name)
	}
	return names
}

// Follow calls update whenever the plugin's list has changed, and returns when ctx ends.
// Unless ctx has ended, update must call Update, or it is called again at once.
func (f *Follower) Follow(ctx context.Context, update func()) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-f.changed:
			update()
		}
	}
}
