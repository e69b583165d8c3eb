package helve

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/shaping"
)

// Registry holds tools and answers calls to them. Tools can be added and removed
// while calls run; a call that has begun finishes with the tool it found.
type Registry struct {
	settings
	rate  func(Definition) Risk
	hides func(context.Context, Definition) bool

	entries sync.Map // name, and any former name, to *entry; read without mu

	mu      sync.Mutex
	offered []*entry      // in list order; nil until asked for after a change
	changed chan struct{} // nil until asked for after a change
}

var _ Toolset = (*Registry)(nil)

// entry is a tool as one registry rates it.
type entry struct {
	tool *tool
	// def is the definition as it is listed. Arguments are checked against the tool's own.
	def Definition
	// shaping is nil unless the tool's results are shaped.
	shaping *shaping.Settings
	// takesFields says that the tool is listed with the argument that picks fields.
	takesFields bool
	// schemaChanged is set on the entry for one undo, if the stored arguments were
	// accepted under another schema than today's.
	schemaChanged bool

	gateView atomic.Pointer[accepted.Tool] // made on first use
}

// withRisk returns a copy of the entry for one run or undo.
func (e *entry) withRisk(risk Risk) *entry {
	rated := &entry{tool: e.tool, def: e.def, shaping: e.shaping, takesFields: e.takesFields}
	rated.def.Risk = risk
	rated.gateView.Store(e.forGate())
	return rated
}

// forGate returns what Helve's own gate needs of the definition, without a copy at each call.
func (e *entry) forGate() *accepted.Tool {
	if e.gateView.Load() == nil {
		metadata, _ := jsontree.FromAny(e.def.Metadata) // it was checked when the tool was made
		view := &accepted.Tool{
			Background: e.def.Background,
			Builtin:    e.def.Builtin,
			Idempotent: e.def.Idempotent,
			Undoable:   e.def.Undoable,
			FormerName: e.def.FormerName,
			Metadata:   metadata,
		}
		if e.def.LeaveDefaults {
			view.WithDefaults = e.tool.withDefaults
		}
		e.gateView.CompareAndSwap(nil, view)
	}
	return e.gateView.Load()
}

// NewRegistry returns a registry that holds only its gate's own tools, if any.
func NewRegistry(options ...Option) *Registry {
	r := new(Registry)
	WithOptions(options...)(&r.settings)
	r.limits = r.limits.withDefaults()
	if r.gate == nil {
		return r
	}
	installed := r.gate.Install(&Runner{r})
	r.rate = installed.Rate
	r.hides = installed.Hides
	if installed.Observer != nil {
		r.observers = append(r.observers, installed.Observer)
	}
	for _, t := range installed.Tools {
		e := &entry{tool: t.tool, def: t.tool.def}
		e.def.Builtin = true
		r.entries.Store(e.def.Name, e)
	}
	return r
}

// Add adds all the tools or, if a name is taken or a tool is faulty, none.
func (r *Registry) Add(tools ...Tool) error { return r.Replace(nil, tools...) }

// Remove removes the named tools. It ignores names that it does not hold.
func (r *Registry) Remove(names ...string) {
	_ = r.Replace(names) // only added tools can be at fault
}

// Replace removes the named tools and adds others as one change, or on an error
// does neither. A tool that is replaced under its own name is never missing.
func (r *Registry) Replace(remove []string, add ...Tool) error {
	added, err := r.newEntries(add)

	r.mu.Lock()
	defer r.mu.Unlock()
	leaving := map[string]bool{}
	for _, name := range remove {
		if e := r.load(name); e != nil && !e.def.Builtin {
			leaving[e.def.Name] = true
			leaving[e.def.firstName()] = true
		}
	}
	errs := []error{err}
	arriving := map[string]bool{}
	for _, e := range added {
		for _, name := range slices.Compact([]string{e.def.Name, e.def.firstName()}) {
			if arriving[name] || r.load(name) != nil && !leaving[name] {
				errs = append(errs, toolError(name, errors.New("the name is taken; rename one of the two tools")))
			}
			arriving[name] = true
		}
	}
	if err := errors.Join(errs...); err != nil || len(added)+len(leaving) == 0 {
		return err
	}

	for _, e := range added {
		r.entries.Store(e.def.Name, e)
		if e.def.FormerName != "" {
			r.entries.Store(e.def.FormerName, e)
		}
	}
	for name := range leaving {
		if !arriving[name] {
			r.entries.Delete(name)
		}
	}
	if r.changed != nil {
		close(r.changed)
	}
	r.offered = nil
	r.changed = nil
	return nil
}

func (r *Registry) newEntries(tools []Tool) ([]*entry, error) {
	var entries []*entry
	var errs []error
	for _, t := range tools {
		switch {
		case t.tool == nil:
			errs = append(errs, errors.New("helve: a Tool is the zero value; check the error that came with it"))
		case t.tool.err != nil:
			errs = append(errs, t.tool.err)
		default:
			e := &entry{tool: t.tool, def: t.tool.def}
			if r.rate != nil {
				e.def.Risk = r.rate(e.def.clone())
			}
			e.prepareListing(r.shapedBytes)
			entries = append(entries, e)
		}
	}
	return entries, errors.Join(errs...)
}

func (r *Registry) load(name string) *entry {
	v, _ := r.entries.Load(name)
	e, _ := v.(*entry)
	return e
}

// find returns the tool that a call to name means, which may be a forbidden one.
func (r *Registry) find(name string) *entry {
	if e := r.load(name); e != nil && (r.experimental || !e.def.Experimental) {
		return e
	}
	return nil
}

// Lookup finds a tool that is offered: not R5, and not experimental unless the
// registry has opted in.
func (r *Registry) Lookup(ctx context.Context, name string) (Definition, bool) {
	isRefusing := announce(ctx, r)
	e := r.find(name)
	if e == nil || e.def.Risk >= R5 && !isRefusing || !r.visibility(ctx).shows(&e.def) {
		return Definition{}, false
	}
	return e.def.clone(), true
}

// Definitions lists the tools that are offered: highest priority first, then by name.
func (r *Registry) Definitions(ctx context.Context) []Definition {
	announce(ctx, r)
	offered, _ := r.snapshot()
	visible := r.visibility(ctx)
	all := make([]Definition, 0, len(offered))
	for _, e := range offered {
		if visible.shows(&e.def) {
			all = append(all, e.def.clone())
		}
	}
	return all
}

// Catalog returns what Definitions does, and a channel that closes at the next change.
func (r *Registry) Catalog() (all []Definition, changed <-chan struct{}) {
	offered, changed := r.snapshot()
	all = make([]Definition, len(offered))
	for i, e := range offered {
		all[i] = e.def.clone()
	}
	return all, changed
}

func (r *Registry) snapshot() ([]*entry, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.changed == nil {
		r.changed = make(chan struct{})
		for name := range r.entries.Range {
			if e := r.find(name.(string)); e != nil && e.def.Risk < R5 && e.def.Name == name {
				r.offered = append(r.offered, e)
			}
		}
		slices.SortFunc(r.offered, func(a, b *entry) int { return listOrder(a.def, b.def) })
	}
	return r.offered, r.changed
}

func (r *Registry) offeredNames(visible visibility) (names []string) {
	offered, _ := r.snapshot()
	for _, e := range offered {
		if visible.shows(&e.def) {
			names = append(names, e.def.Name)
		}
	}
	return names
}
