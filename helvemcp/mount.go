package helvemcp

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os/exec"
	"sync"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/naming"
	"github.com/helve/helve/internal/plugin"
)

// Plugin is an MCP server whose tools are to be Helve's: a command, or a URL.
type Plugin struct {
	// Name is for logs, and is its tools' metadata key "source".
	Name string
	// Prefix goes before each tool's name.
	Prefix string

	// Command is started in Dir with PATH, HOME and Env, and no other variable.
	Command []string
	Env     map[string]string
	Dir     string
	// Confine, if set, makes the process in place of that, as a sandbox.Policy's Cmd does.
	// It alone then decides the environment and folder.
	Confine func(argv ...string) (*exec.Cmd, error)

	// URL is a server's streamable HTTP endpoint, and Header goes with each request to it.
	URL    string
	Header http.Header

	// Trusted believes the server when it says that a tool only reads or is idempotent.
	// Otherwise every tool is at least R3.
	Trusted bool
	// Pinned, unless nil, withholds each tool that is not exactly as in this list, which
	// is what an earlier mount's registry listed.
	Pinned []helve.Definition
	// Timeout limits a call: a minute by default.
	Timeout time.Duration
	// Logger gets the server's standard error, and warnings about restarts and withheld tools.
	Logger *slog.Logger
}

// Mount starts or dials a plugin, adds its tools to a registry, and follows changes to
// them. A plugin that crashes, hangs or floods is restarted, with growing waits. ctx
// limits only the start. unmount removes the tools, lets calls finish, and stops the plugin.
func Mount(ctx context.Context, reg *helve.Registry, p Plugin) (unmount func(), _ error) {
	settings := plugin.Settings{
		Name:    p.Name,
		Command: p.Command,
		Env:     p.Env,
		Dir:     p.Dir,
		URL:     p.URL,
		Header:  p.Header,
		Trusted: p.Trusted,
		Timeout: p.Timeout,
		Logger:  p.Logger,
	}
	if p.Confine != nil {
		settings.Confine = func(argv []string, _ map[string]string) (*exec.Cmd, error) { return p.Confine(argv...) }
	}
	running, err := plugin.Start(ctx, settings)
	if err != nil {
		return nil, fmt.Errorf("helvemcp: %w", err)
	}
	follower := plugin.NewFollower(running)
	rules := p.rules(running.Logger)
	if err := follower.Update(reg, rules); err != nil {
		running.Close(ctx)
		return nil, err
	}

	following, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		follower.Follow(following, func() {
			if err := follower.Update(reg, rules); err != nil {
				running.Logger.Warn("helve: a plugin's tools are withheld", "error", err)
			}
		})
	}()
	return sync.OnceFunc(func() {
		cancel()
		<-stopped
		reg.Remove(follower.Names()...)
		running.Close(context.Background())
	}), nil
}

// rules prefixes each tool, holds it to Pinned, and logs those that are withheld.
func (p Plugin) rules(logger *slog.Logger) plugin.Rules {
	prepare := func(o *plugin.Offered) (plugin.Verdict, error) {
		o.Name = naming.Fit(p.Prefix+o.Name, naming.MaxLength)
		if o.FormerName != "" {
			o.FormerName = naming.Fit(p.Prefix+o.FormerName, naming.MaxLength)
		}
		o.Metadata = helve.Metadata{"source": p.Name}
		if p.Pinned != nil && !o.HoldTo(p.Pinned) {
			return plugin.Unpinned, nil
		}
		return plugin.Accept, nil
	}
	report := func(w plugin.Withheld) {
		reason := w.Err
		switch {
		case w.Duplicate:
			reason = errors.New("an earlier tool has its name")
		case w.Unpinned:
			reason = errors.New("it is not as it was pinned")
		}
		logger.Warn("helve: a plugin's tool is withheld", "tool", w.Name, "error", reason)
	}
	warn := func(warning string) { logger.Warn("helve: some of a plugin's list is left out", "warning", warning) }
	return plugin.Rules{Prepare: prepare, Report: report, Warn: warn}
}
