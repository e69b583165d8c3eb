package helve

import "context"

// visibility says which tools the views above a toolset let a call see. It goes down
// with the call in its context, and the registry applies it to the tool that it finds.
// So a tool that was replaced on the way stays hidden, as does one that a toolset in
// between reaches under another name. Nil shows every tool.
//
// The definition is the registry's own, and must not be changed.
type visibility func(*Definition) bool

type visibilityKey struct{}

func (v visibility) shows(def *Definition) bool { return v == nil || v(def) }

func visibilityFrom(ctx context.Context) visibility {
	v, _ := ctx.Value(visibilityKey{}).(visibility)
	return v
}

func withVisibility(ctx context.Context, v visibility) context.Context {
	if v == nil && visibilityFrom(ctx) == nil {
		return ctx
	}
	return context.WithValue(ctx, visibilityKey{}, v)
}

// visibility returns what the views above a call show, less what the gate hides from its caller.
func (r *Registry) visibility(ctx context.Context) visibility {
	views := visibilityFrom(ctx)
	if r.hides == nil {
		return views
	}
	return func(def *Definition) bool { return views.shows(def) && (def.Builtin || !r.hides(ctx, *def)) }
}

// appliesVisibility reports whether a toolset is a registry, or views of one, and so is
// sure to refuse the calls that their context hides.
func appliesVisibility(tools Toolset) bool {
	switch tools := tools.(type) {
	case *Registry:
		return true
	case *view:
		return appliesVisibility(tools.inner)
	}
	return false
}
