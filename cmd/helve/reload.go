package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/hosted"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/panics"
)

// keepCurrent reloads the tools and rules on SIGHUP and when a file changes, until stop
// is called. gov is nil if there is no database.
func (a *cli) keepCurrent(ctx context.Context, w *workspace, gov *govern.Governor) (stop func()) {
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for w.stamps.Wait(ctx, hangups) {
			report := hosted.Reload{At: time.Now().UTC()}
			err := panics.AsError(func() (err error) {
				report.Warnings, err = a.reload(ctx, w, gov)
				return err
			})
			if err != nil {
				report.Error = err.Error()
				w.reloadFailures.Add(1)
				slog.Error("not reloaded; the old tools and rules stay in service", "error", err)
			}
			w.lastReload.Store(&report)
			if gov != nil && ctx.Err() == nil {
				recordReload(ctx, gov, w, report)
			}
		}
	}()
	return func() {
		cancel()
		<-done
	}
}

// recordReload puts a reload in the audit log, which then shows from when a rule was in force.
func recordReload(ctx context.Context, gov *govern.Governor, w *workspace, report hosted.Reload) {
	outcome := "reloaded"
	detail := fmt.Sprintf("the configuration was read again: sources %d, rules %d", len(w.config.Sources), len(w.config.Rules))
	if report.Error != "" {
		outcome = "not_reloaded"
		detail = "the old configuration stays in force: " + report.Error
	}
	if err := ledger.Of(gov).Note(ctx, helve.Principal{}, outcome, detail); err != nil {
		slog.Error("a reload could not be recorded", "error", err)
	}
}

func (a *cli) reload(ctx context.Context, w *workspace, gov *govern.Governor) (warnings []string, _ error) {
	c, err := a.config()
	switch {
	case err != nil:
		return nil, err
	case len(c.Sources) == 0 && len(w.config.Sources) > 0:
		return nil, errors.New("the configuration has no sources, as if it were cut off")
	case gov == nil && len(c.Rules) > 0:
		return nil, errors.New("rules need a database, and so a restart")
	}
	if gov != nil { // ahead of the rest, so that a source that is down cannot hold up a rotation
		ledger.Of(gov).Keys.SetSource(a.keySource(c))
	}
	setRules := func(rules ...govern.Rule) {
		if gov != nil {
			_ = gov.SetRules(rules...) // the configuration has checked them
		}
	}
	w.stamps.AddConfig(c)
	// The old and the new rules both apply while the tools are swapped. Otherwise a call
	// could reach a new tool under the old rules, or an old tool under the new ones.
	warnings, err = w.live.Load(ctx, c, func() { setRules(slices.Concat(c.Rules, w.config.Rules)...) })
	if err != nil {
		setRules(w.config.Rules...)
		return nil, err
	}
	setRules(c.Rules...)
	w.stamps.AddSet(w.live.Set())
	for _, key := range c.Differs(w.started) {
		if !slices.Contains([]string{"sources", "tools", "rules", "lock", "key", "key_file", "previous_keys"}, key) {
			warnings = append(warnings, "the change to "+key+" takes effect at the next start")
		}
	}
	warnings = append(warnings, ruleWarnings(c, w.live.Set())...)
	w.config = c
	slog.Info("reloaded", "warnings", warnings)
	return warnings, nil
}
