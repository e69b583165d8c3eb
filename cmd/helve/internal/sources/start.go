package sources

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/helve/helve/internal/hosted"
	"github.com/helve/helve/internal/panics"
	"github.com/helve/helve/internal/plugin"
)

// patience is how long a server waits for a source that it can do without, before it serves the others.
const patience = 10 * time.Second

// start starts the plugins and reads the descriptions, all at once. It returns an error
// for each source that the set cannot do without.
func (set *Set) start(ctx context.Context, earlier *Set) []error {
	errs := make([]error, len(set.Sources))
	var starting sync.WaitGroup
	for i, s := range set.Sources {
		starting.Go(func() {
			errs[i] = panics.AsError(func() error { return set.startSource(ctx, s, earlier) })
		})
	}
	starting.Wait()
	for _, s := range set.Sources {
		if s.wasDown {
			set.warn(s, "it is down, and will be tried again: %v", cmp.Or(s.failure(), plugin.ErrStarting))
		}
	}
	return errs
}

func (set *Set) startSource(ctx context.Context, s *Source, earlier *Set) error {
	if s.isOptional {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	switch {
	case s.MCP != nil:
		if err := set.launchPlugin(s, earlier); err != nil {
			return err
		}
		err := s.plugin.AwaitStart(ctx)
		if err != nil && !s.isOptional {
			return set.config.Errorf(s.at, "%s: %v", s.Name, err)
		}
		s.wasDown = err != nil
	case s.isHTTP():
		var err error
		s.described, err = set.readDescription(ctx, s)
		if err == nil || !s.isOptional {
			return err
		}
		s.wasDown = true
		s.unreadable = err
		s.described = cmp.Or(earlier.lastDescription(s), new(described))
	}
	return nil
}

// failure returns why a source is down, or nil if it is up.
func (s *Source) failure() error {
	if s.plugin != nil {
		return s.plugin.Err()
	}
	return s.unreadable
}

// Status returns the state of each source in service.
func (l *Live) Status() (states []hosted.Source) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, s := range l.set.Sources {
		state := hosted.Source{Name: s.Name, State: hosted.Up, Tools: len(s.Tools)}
		if err := cmp.Or(s.failure(), s.withheld); err != nil {
			state.State = hosted.Down
			state.Error = Scrub(l.set.config, err.Error())
			if errors.Is(err, plugin.ErrStarting) {
				state.State = hosted.Starting
			}
		}
		states = append(states, state)
	}
	return states
}
