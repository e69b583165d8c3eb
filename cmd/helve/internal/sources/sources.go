// Package sources turns the sources of a configuration into tools.
package sources

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/config"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/connection"
	"github.com/helve/helve/internal/panics"
	"github.com/helve/helve/internal/plugin"
	"github.com/helve/helve/openapi"
)

// Set is what a configuration's sources gave.
type Set struct {
	Sources []*Source
	// Warnings say what was left out, and why.
	Warnings []string

	config      *config.Config
	lock        *Lock               // nil if nothing is pinned
	connections *connection.Manager // nil if there is no database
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
	// credentials is nil unless it is reached over HTTP.
	credentials *credentials
	// steps has what overrides say of each tool's before and undo, by the tool's name.
	steps map[string]steps

	// isOptional says that the other sources are served while this one is down.
	isOptional bool
	// wasDown says that it was down when its set was loaded, so that not all its tools were known.
	wasDown bool
	// described is an HTTP source's description, or its last good one while unreadable is set.
	described *described
	// unreadable says why the description cannot be read, and withheld why a plugin's tools
	// are not served. Once the source is in service, the mutex of its Live guards them.
	unreadable, withheld error

	plugin   *plugin.Plugin
	follower *plugin.Follower
	// secretFiles, includeTools and excludeTools come from an MCP client's file.
	secretFiles                []string
	includeTools, excludeTools []string
	launch                     string // the plugin's settings as JSON; a reload restarts it only if they differ
}

// load reads every source. It takes over the plugins of an earlier set that have not changed.
func (l *Live) load(ctx context.Context, c *config.Config, earlier *Set) (set *Set, err error) {
	set = &Set{config: c, connections: l.connections}
	if set.lock, err = readLock(c); err != nil {
		return nil, err
	}
	for i, entry := range c.Sources {
		s := &Source{Source: entry, at: fmt.Sprint("/sources/", i)}
		if s.MCPServers == "" {
			set.Sources = append(set.Sources, s)
		} else if err := set.addServers(s); err != nil {
			return nil, err
		}
	}
	for _, s := range set.Sources {
		s.isOptional = l.servesWhatIsUp && !s.Required && (s.MCP != nil || s.isDescribedAtURL())
	}
	errs := set.start(ctx, earlier)
	err = panics.AsError(func() error { return set.makeTools(errs) })
	if err != nil {
		set.closePlugins(ctx, earlier)
		return nil, err
	}
	return set, nil
}

// makeTools gives each source its tools, and checks them together. errs has what start returned.
func (set *Set) makeTools(errs []error) error {
	overrides := newOverrides(set.config)
	for i, s := range set.Sources {
		switch {
		case errs[i] != nil:
		case s.MCP != nil:
			errs[i] = set.loadPlugin(s, overrides)
		case s.isHTTP():
			errs[i] = set.loadHTTP(s, overrides)
		default:
			errs[i] = set.loadCommands(s, overrides)
		}
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	if err := errors.Join(set.checkUsed(overrides), set.clashes()); err != nil {
		return err
	}
	return set.checkSteps(set.Sources...)
}

// checkUsed refuses overrides that match nothing, unless they may be for a source that is down.
func (set *Set) checkUsed(overrides *overrides) error {
	err := overrides.unused()
	if err == nil || !slices.ContainsFunc(set.Sources, func(s *Source) bool { return s.wasDown }) {
		return err
	}
	for _, unused := range unjoin(err) {
		set.Warnings = append(set.Warnings, unused.Error()+" (it may be for a source that is down)")
	}
	return nil
}

func (set *Set) warn(s *Source, format string, args ...any) {
	set.Warnings = append(set.Warnings, s.Name+": "+fmt.Sprintf(format, args...))
}

func (set *Set) tools() (tools []helve.Tool) {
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
