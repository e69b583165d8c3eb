package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"syscall"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/config"
	"github.com/helve/helve/cmd/helve/internal/sources"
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
			report := a.tryReload(ctx, w, gov)
			w.lastReload.Store(&report)
			if gov != nil && ctx.Err() == nil {
				a.recordReload(ctx, gov, w, report)
			}
		}
	}()
	return func() {
		cancel()
		<-done
	}
}

// tryReload reloads, and returns what admins are told of it.
func (a *cli) tryReload(ctx context.Context, w *workspace, gov *govern.Governor) hosted.Reload {
	report := hosted.Reload{At: time.Now().UTC()}
	var c *config.Config
	err := panics.AsError(func() (err error) {
		c, err = a.config()
		if err != nil {
			return err
		}
		report.Warnings, err = a.reload(ctx, w, gov, c)
		return err
	})
	for i, warning := range report.Warnings {
		report.Warnings[i] = sources.Scrub(c, warning)
	}
	if err != nil {
		report.Error = sources.Scrub(c, err.Error())
		w.reloadFailures.Add(1)
		slog.Error("not reloaded; the old tools and rules stay in service", "error", report.Error)
	} else {
		slog.Info("reloaded", "warnings", report.Warnings)
	}
	return report
}

// recordReload puts a reload in the audit log, which then shows from when a rule was in force.
// It leaves out an error's words. They can quote a secret of a broken file, and a record stays.
func (a *cli) recordReload(ctx context.Context, gov *govern.Governor, w *workspace, report hosted.Reload) {
	outcome := "reloaded"
	detail := fmt.Sprintf("the configuration was read again: sources %d, rules %d", len(w.config.Sources), len(w.config.Rules))
	if report.Error != "" {
		outcome = "not_reloaded"
		detail = "the old configuration stays in force, since the new one could not be loaded"
	}
	name := cmp.Or(a.configFile, defaultConfig)
	place := regexp.MustCompile(`^` + regexp.QuoteMeta(name) + `:(?: line )?(\d+): `).FindStringSubmatch(report.Error)
	if place != nil {
		detail += ": see " + name + ":" + place[1]
	}
	if err := ledger.Of(gov).Note(ctx, helve.Principal{}, outcome, detail); err != nil {
		slog.Error("a reload could not be recorded", "error", err)
	}
}

func (a *cli) reload(ctx context.Context, w *workspace, gov *govern.Governor, c *config.Config) (warnings []string, _ error) {
	switch {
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
	ofSources, err := w.live.Load(ctx, c, func() { setRules(slices.Concat(c.Rules, w.config.Rules)...) })
	if err != nil {
		setRules(w.config.Rules...)
		return nil, err
	}
	setRules(c.Rules...)
	// These are only logged. Some cease to be true when a source comes up, and a report stays.
	for _, warning := range ofSources {
		slog.Warn("reloaded with a warning", "warning", sources.Scrub(c, warning))
	}
	w.stamps.AddSet(w.live.Set())
	for _, key := range c.Differs(w.started) {
		if !slices.Contains([]string{"sources", "tools", "rules", "lock", "key", "key_file", "previous_keys"}, key) {
			warnings = append(warnings, "the change to "+key+" takes effect at the next start")
		}
	}
	warnings = append(warnings, ruleWarnings(c, w.live.Set())...)
	w.config = c
	return warnings, nil
}
