package sources

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/helve/helve/internal/panics"
)

// The wait before a description is read again doubles from the first of these to the last.
const (
	firstRetry = 500 * time.Millisecond
	lastRetry  = 30 * time.Second
)

// retry reads the description of a source that is down, until that gives tools or ctx ends.
func (l *Live) retry(ctx context.Context, set *Set, s *Source) {
	for wait := firstRetry; ; wait = min(2*wait, lastRetry) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		d, err := set.readDescription(ctx, s)
		if err == nil {
			err = panics.AsError(func() error { return l.takeDescription(ctx, s, d) })
		}
		if ctx.Err() != nil {
			return
		}
		if err == nil {
			slog.Info("helve: a source is up", "source", s.Name)
			return
		}
		l.mu.Lock()
		s.unreadable = err
		l.mu.Unlock()
		slog.Warn("helve: a source is down, and is tried again", "source", s.Name, "error", err)
	}
}

// takeDescription puts a description's tools in the place of a source's. On an error those stay.
func (l *Live) takeDescription(following context.Context, s *Source, d *described) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := following.Err(); err != nil {
		return err // a reload or Close got the lock first, so s is no longer in service
	}
	fresh := &Source{Source: s.Source, at: s.at, isOptional: true, described: d}
	set := *l.set
	set.Warnings = nil
	set.Sources = slices.Clone(set.Sources)
	set.Sources[slices.Index(set.Sources, s)] = fresh

	err := set.loadHTTP(fresh, newOverrides(set.config))
	if err == nil {
		err = set.clashes()
	}
	if err == nil {
		err = set.checkSteps(fresh)
	}
	if err == nil {
		err = l.registry.Replace(names(s.Tools), fresh.Tools...)
	}
	if err != nil {
		return err
	}
	l.set = &set
	l.publishPersonal()
	for _, warning := range set.Warnings {
		slog.Warn("helve: a source's tools have changed", "warning", warning)
	}
	return nil
}
