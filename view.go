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
	return &view{inner: tools, fixed: true, keep: func(_ context.Context, def Definition) bool {
		return s.Matches(def.Name, def.Risk.Effective().String(), def.Metadata)
	}}, nil
}

// Filter returns a live view of the tools that keep accepts. It gets the caller's
// context, so the view can differ by principal. It is called concurrently, may be
// called more than once for a call, and hides the tool if it panics.
//
// What a view hides cannot be called through it, and is never named in a
// suggestion or a search result. No view hides a gate's own tools.
func Filter(tools Toolset, keep func(context.Context, Definition) bool) Toolset {
	return &view{inner: tools, keep: func(ctx context.Context, def Definition) bool {
		defer func() {
			if p := recover(); p != nil {
				slog.ErrorContext(ctx, "helve: panic in a filter", "tool", def.Name, "panic", p)
			}
		}()
		return keep(ctx, def)
	}}
}

type view struct {
	inner Toolset
	keep  func(context.Context, Definition) bool
	fixed bool // keep is the same for every caller
}

func (v *view) shows(ctx context.Context, def Definition) bool {
	return def.Builtin || v.keep(withSight(ctx, nil), def)
}

func (v *view) Definitions(ctx context.Context) []Definition {
	return slices.DeleteFunc(v.inner.Definitions(ctx), func(def Definition) bool { return !v.shows(ctx, def) })
}

func (v *view) Lookup(ctx context.Context, name string) (Definition, bool) {
	if def, ok := v.inner.Lookup(ctx, name); ok && v.shows(ctx, def) {
		return def, true
	}
	return Definition{}, false
}

func (v *view) Catalog() ([]Definition, <-chan struct{}) {
	all, changed := v.inner.Catalog()
	return slices.DeleteFunc(all, func(def Definition) bool { return v.fixed && !v.shows(context.Background(), def) }), changed
}

func (v *view) Call(ctx context.Context, call Call) Result {
	if call.refusal != nil {
		return v.inner.Call(ctx, call)
	}
	if _, ok := v.Lookup(ctx, call.Name); !ok {
		return refuse(ctx, v, v.inner, call)
	}
	outer := sightFrom(ctx)
	return v.inner.Call(withSight(ctx, func(def Definition) bool { return outer.shows(def) && v.shows(ctx, def) }), call)
}

// refuse answers a call to a tool that a view does not have, and lets the
// observers of the registry beneath know.
func refuse(ctx context.Context, view, inner Toolset, call Call) Result {
	var offered []string
	for _, def := range view.Definitions(ctx) {
		offered = append(offered, def.Name)
	}
	result := unknownTool(call.Name, offered)
	result.CallID = call.ID
	inner.Call(ctx, Call{refusal: &refusal{call, result}})
	return result
}

// sight is what the views that a call has passed let it see. It goes down with the
// call, and the registry applies it again. So a tool that was replaced on the way
// stays hidden, as does one that a toolset in between reaches under another name.
type sight func(Definition) bool

type sightKey struct{}

func (s sight) shows(def Definition) bool { return s == nil || s(def) }

func sightFrom(ctx context.Context) sight {
	s, _ := ctx.Value(sightKey{}).(sight)
	return s
}

func withSight(ctx context.Context, s sight) context.Context {
	if s == nil && sightFrom(ctx) == nil {
		return ctx
	}
	return context.WithValue(ctx, sightKey{}, s)
}
