package helve

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/helve/helve/internal/naming"
)

// Prefix returns a live view in which each tool's name starts with prefix. A name
// that would grow past 64 characters is shortened, and ends in a hash.
func Prefix(tools Toolset, prefix string) (Toolset, error) {
	if err := naming.Check(prefix + "x"); err != nil {
		return nil, fmt.Errorf("helve: the prefix %q: %w", prefix, err)
	}
	return &prefixed{tools, prefix}, nil
}

type prefixed struct {
	inner  Toolset
	prefix string
}

func (p *prefixed) rename(def Definition) Definition {
	if !def.Builtin {
		def.Name = naming.Fit(p.prefix+def.Name, naming.MaxLength)
	}
	if def.FormerName != "" {
		def.FormerName = naming.Fit(p.prefix+def.FormerName, naming.MaxLength)
	}
	return def
}

func (p *prefixed) renameAll(definitions []Definition) []Definition {
	for i, def := range definitions {
		definitions[i] = p.rename(def)
	}
	slices.SortFunc(definitions, listOrder)
	return definitions
}

// down passes on what outer views let a call see, under the names that they know.
func (p *prefixed) down(ctx context.Context) context.Context {
	outer := visibilityFrom(ctx)
	if outer == nil {
		return ctx
	}
	return withVisibility(ctx, func(def *Definition) bool {
		renamed := p.rename(*def)
		return outer(&renamed)
	})
}

// find returns the inner tool that is shown under a name.
func (p *prefixed) find(ctx context.Context, name string) (Definition, bool) {
	candidates := []string{name, strings.TrimPrefix(name, p.prefix)}
	if len(name) == naming.MaxLength {
		all, _ := p.inner.Catalog()
		for _, def := range all {
			if p.rename(def).HasName(name) {
				candidates = append(candidates, def.Name)
			}
		}
	}
	for _, candidate := range candidates {
		if def, ok := p.inner.Lookup(p.down(ctx), candidate); ok && p.rename(def).HasName(name) {
			return def, true
		}
	}
	return Definition{}, false
}

func (p *prefixed) Definitions(ctx context.Context) []Definition {
	return p.renameAll(p.inner.Definitions(p.down(ctx)))
}

func (p *prefixed) Lookup(ctx context.Context, name string) (def Definition, ok bool) {
	if def, ok = p.find(ctx, name); ok {
		def = p.rename(def)
	}
	return def, ok
}

func (p *prefixed) Catalog() ([]Definition, <-chan struct{}) {
	all, changed := p.inner.Catalog()
	return p.renameAll(all), changed
}

func (p *prefixed) Call(ctx context.Context, call Call) Result {
	shown := call.Name
	def, ok := p.find(ctx, shown)
	if !ok {
		return refuse(ctx, p, call)
	}
	call.Name = def.Name
	result := p.inner.Call(p.down(ctx), call)
	if result.Failure != nil && strings.HasPrefix(result.Failure.Message, def.Name+" ") {
		renamed := *result.Failure
		renamed.Message = shown + renamed.Message[len(def.Name):]
		result.Failure = &renamed
	}
	return result
}
