package sources

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/config"
	"github.com/helve/helve/internal/connection"
	"github.com/helve/helve/internal/panics"
)

// Live keeps a registry in step with a configuration and its plugins.
type Live struct {
	registry    *helve.Registry
	connections *connection.Manager
	// servesWhatIsUp says that a source which is down does not fail a load, unless it is required.
	servesWhatIsUp bool
	// personal has the credentials of the tools that act as each person, by the tool's name.
	personal atomic.Pointer[map[string]*credentials]

	mu       sync.Mutex
	set      *Set
	unfollow context.CancelFunc
	retiring sync.WaitGroup
}

// NewLive returns a Live with no sources yet.
func NewLive(registry *helve.Registry) *Live {
	return &Live{registry: registry, set: new(Set), unfollow: func() {}}
}

// ServeWhatIsUp has a load go on without the sources that are down, and keep trying those.
// Call it before Load.
func (l *Live) ServeWhatIsUp() { l.servesWhatIsUp = true }

// Set returns a copy of the sources in service, since a plugin's tools can change at any time.
func (l *Live) Set() *Set {
	l.mu.Lock()
	defer l.mu.Unlock()
	set := *l.set
	set.Sources = make([]*Source, len(l.set.Sources))
	for i, s := range l.set.Sources {
		set.Sources[i] = new(*s)
	}
	return &set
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
	set, err := l.load(ctx, c, old)
	if err != nil {
		return nil, err
	}
	ready()
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.registry.Replace(names(l.set.tools()), set.tools()...); err != nil {
		set.closePlugins(ctx, old)
		return nil, err
	}
	l.unfollow()
	following, unfollow := context.WithCancel(context.Background())
	l.set = set
	l.publishPersonal()
	l.unfollow = unfollow
	for _, s := range set.Sources {
		if s.plugin != nil {
			go s.follower.Follow(following, func() { l.refresh(following, s) })
		}
		if s.unreadable != nil {
			go l.retry(following, set, s)
		}
	}
	if slices.ContainsFunc(old.Sources, func(s *Source) bool { return s.plugin != nil }) {
		l.retiring.Go(func() {
			// A call may have looked up an old tool and not yet reached its plugin. Give it time.
			time.Sleep(time.Second)
			old.closePlugins(context.Background(), set)
		})
	}
	return slices.Clone(set.Warnings), nil
}

// refresh takes in a plugin's new list. A plugin never takes a name from another source.
func (l *Live) refresh(following context.Context, s *Source) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if following.Err() != nil {
		return // a reload or Close got the lock first, so s is no longer in service
	}
	rules := l.set.pluginRules(s, newOverrides(l.set.config))
	rules.Reserved = map[string]bool{}
	for _, other := range l.set.Sources {
		if other == s {
			continue
		}
		for _, tool := range other.Tools {
			def := tool.Definition()
			rules.Reserved[def.Name] = true
			rules.Reserved[cmp.Or(def.FormerName, def.Name)] = true
		}
	}
	l.set.Warnings = nil
	err := s.follower.Update(l.registry, rules)
	s.Tools = s.follower.Tools()
	s.withheld = err
	l.publishPersonal()
	if err != nil {
		l.set.warn(s, "all its tools are withheld: %v", err)
	}
	// The tools stay. A call whose before or undo no longer fits says so in its preview, or when it is undone.
	err = panics.AsError(func() error { return l.set.checkSteps(s) })
	if err != nil {
		l.set.warn(s, "%v", err)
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
