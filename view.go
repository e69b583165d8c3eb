package helve

import (
	"context"
	"fmt"
	"log/slog"
	"slices"

	"github.com/helve/helve/internal/selector"
)

// Select returns a live view of the tools that a selector picks. A selector is a
// list of terms, joined by commas, that must all hold:
//
//	category=crm         name!=delete_*        tags in (billing,sales)
//	priority>=7          risk<=R1              ui.kind="wide card"
//	owner                !deprecated
//
// A key is name, risk, or any key of the metadata, with dots for nested ones. A
// name is matched as a glob, a list by any of its items, and an unrated tool as
// R3. A key alone asks that it be present. The empty selector picks every tool.
func Select(tools Toolset, expression string) (Toolset, error) {
	s, err := selector.Parse(expression)
	if err != nil {
		return nil, fmt.Errorf("helve: %w", err)
	}
	return &view{inner: tools, fixed: true, keep: func(_ context.Context, def *Definition) bool {
		return s.MatchesEither(def.Name, def.FormerName, def.Risk.Effective().String(), def.Metadata)
	}}, nil
}

// Filter returns a live view of the tools that keep accepts. It gets the caller's
// context, so the view can differ by principal. It is called concurrently, may be
// called more than once for a call, and hides the tool if it panics.
//
// What a view hides cannot be called through it, and is never named in a
// suggestion or a search result. No view hides a gate's own tools.
func Filter(tools Toolset, keep func(context.Context, Definition) bool) Toolset {
	return &view{inner: tools, keep: func(ctx context.Context, def *Definition) bool {
		defer func() {
			if p := recover(); p != nil {
				slog.ErrorContext(ctx, "helve: panic in a filter", "tool", def.Name, "panic", p)
			}
		}()
		return keep(ctx, def.clone())
	}}
}

// view is a toolset that hides some of another's tools.
type view struct {
	inner Toolset
	keep  func(context.Context, *Definition) bool
	fixed bool // keep is the same for every caller
}

func (v *view) shows(ctx context.Context, def *Definition) bool {
	return def.Builtin || v.keep(withVisibility(ctx, nil), def)
}

// down returns the context for the inner toolset, which hides what this view hides.
func (v *view) down(ctx context.Context) context.Context {
	outer := visibilityFrom(ctx)
	return withVisibility(ctx, func(def *Definition) bool { return outer.shows(def) && v.shows(ctx, def) })
}

func (v *view) Definitions(ctx context.Context) []Definition {
	return slices.DeleteFunc(v.inner.Definitions(ctx), func(def Definition) bool { return !v.shows(ctx, &def) })
}

func (v *view) Lookup(ctx context.Context, name string) (Definition, bool) {
	if def, ok := v.inner.Lookup(ctx, name); ok && v.shows(ctx, &def) {
		return def, true
	}
	return Definition{}, false
}

func (v *view) Catalog() ([]Definition, <-chan struct{}) {
	all, changed := v.inner.Catalog()
	if v.fixed {
		all = slices.DeleteFunc(all, func(def Definition) bool { return !v.shows(context.Background(), &def) })
	}
	return all, changed
}

func (v *view) Call(ctx context.Context, call Call) Result {
	// A toolset of someone else's may run whatever it is given, so it gets no hidden call.
	if !appliesVisibility(v.inner) {
		if _, ok := v.Lookup(ctx, call.Name); !ok {
			return refuse(ctx, v, call)
		}
	}
	return v.inner.Call(v.down(ctx), call)
}
