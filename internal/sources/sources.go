// Package sources turns the sources of a configuration into tools.
package sources

import (
	"context"
	"errors"
	"fmt"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/config"
	"github.com/helve/helve/openapi"
)

// Set is what a configuration's sources gave.
type Set struct {
	Sources []*Source
	// Warnings say what was left out, and why.
	Warnings []string

	config *config.Config
}

// Source is what one source gave.
type Source struct {
	config.Source
	Tools []helve.Tool
	// Operations are those of an HTTP source, with overrides applied.
	Operations []endpoint.Operation
	// Description is that of an OpenAPI source.
	Description *openapi.Description

	at string // the JSON Pointer of its entry
}

// Load reads every source.
func Load(ctx context.Context, c *config.Config) (*Set, error) {
	set, overrides := &Set{config: c}, newOverrides(c)
	var errs []error
	for i, entry := range c.Sources {
		s := &Source{Source: entry, at: fmt.Sprint("/sources/", i)}
		set.Sources, errs = append(set.Sources, s), append(errs, set.loadHTTP(ctx, s, overrides))
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return set, errors.Join(overrides.unused(), set.clashes())
}

func (set *Set) warn(s *Source, format string, args ...any) {
	set.Warnings = append(set.Warnings, s.Name+": "+fmt.Sprintf(format, args...))
}

// Tools returns the tools of all sources.
func (set *Set) Tools() (tools []helve.Tool) {
	for _, s := range set.Sources {
		tools = append(tools, s.Tools...)
	}
	return tools
}

func (set *Set) clashes() error {
	owners := map[string]*Source{}
	for _, s := range set.Sources {
		for _, tool := range s.Tools {
			name := tool.Definition().Name
			switch owner := owners[name]; owner {
			case nil:
				owners[name] = s
			case s:
				return set.config.Errorf(s.at, "two of its tools are named %s; rename one", name)
			default:
				return set.config.Errorf(s.at, "the source %s also has a tool named %s; give one of the two a prefix", owner.Name, name)
			}
		}
	}
	return nil
}
