package sources

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/config"
)

// Live keeps a registry in step with a configuration and its plugins.
type Live struct {
	registry *helve.Registry

	mu       sync.Mutex
	set      *Set
	unfollow context.CancelFunc
	retiring sync.WaitGroup
}

// NewLive returns a Live with no sources yet.
func NewLive(registry *helve.Registry) *Live {
	return &Live{registry: registry, set: new(Set), unfollow: func() {}}
}

// Set returns the sources in service.
func (l *Live) Set() *Set {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.set
}

func names(tools []helve.Tool) (names []string) {
	for _, tool := range tools {
		names = append(names, tool.Definition().Name)
	}
	return names
}

// Load puts a configuration's tools in the place of those in service, as one change, and
// returns its warnings. On an error nothing has changed. Calls in flight finish. ready is
// called just before the change. Load is not for concurrent use.
func (l *Live) Load(ctx context.Context, c *config.Config, ready func()) (warnings []string, _ error) {
	old := l.Set()
	set, err := load(ctx, c, old)
	if err != nil {
		return nil, err
	}
	ready()
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.registry.Replace(names(old.tools()), set.tools()...); err != nil {
		set.closePlugins(ctx, old)
		return nil, err
	}
	l.unfollow()
	following, unfollow := context.WithCancel(context.Background())
	l.set, l.unfollow = set, unfollow
	for _, s := range set.Sources {
		if s.plugin != nil {
			go l.follow(following, s, s.changed)
		}
	}
	if slices.ContainsFunc(old.Sources, func(s *Source) bool { return s.plugin != nil }) {
		l.retiring.Go(func() {
			time.Sleep(time.Second) // for a call that has found its tool and not yet reached the plugin
			old.closePlugins(context.Background(), set)
		})
	}
	return slices.Clone(set.Warnings), nil
}

func (l *Live) follow(ctx context.Context, s *Source, changed <-chan struct{}) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-changed:
		}
		l.mu.Lock()
		if ctx.Err() == nil {
			l.refresh(s)
		}
		changed = s.changed
		l.mu.Unlock()
	}
}

// refresh takes in a plugin's new list. A plugin never takes a name from another source.
func (l *Live) refresh(s *Source) {
	old, taken := names(s.Tools), map[string]bool{}
	for _, other := range l.set.Sources {
		for _, name := range names(other.Tools) {
			taken[name] = taken[name] || other != s
		}
	}
	l.set.Warnings = nil
	err := l.set.loadPlugin(s, newOverrides(l.set.config))
	s.Tools = slices.DeleteFunc(s.Tools, func(tool helve.Tool) bool {
		name := tool.Definition().Name
		if taken[name] {
			l.set.warn(s, "skipped %s, because another source has that name", name)
		}
		return taken[name]
	})
	if err == nil {
		err = l.registry.Replace(old, s.Tools...)
	}
	if err != nil { // the old definitions no longer describe what would run
		l.registry.Remove(old...)
		s.Tools = nil
		l.set.warn(s, "all its tools are withheld: %v", err)
	}
	for _, warning := range l.set.Warnings {
		slog.Warn("helve: a plugin's tools have changed", "warning", warning)
	}
}

// Close stops the plugins, after up to five seconds for their calls.
func (l *Live) Close() {
	l.mu.Lock()
	l.unfollow()
	l.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	l.Set().closePlugins(ctx, new(Set))
	l.retiring.Wait()
}
