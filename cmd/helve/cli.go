package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/user"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/config"
	"github.com/helve/helve/cmd/helve/internal/sources"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/connection"
	"github.com/helve/helve/internal/hosted"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/printable"
)

const defaultConfig = "helve.yaml"

var errNoTools = errors.New("say where the tools are, with --config FILE or --openapi FILE")

// cli holds what commands share.
type cli struct {
	configFile, openAPI, baseURL string
	database, selector, user     string
	groups                       []string

	plugins *sources.Live // closed last, since operations may still be using them
}

func (a *cli) selectFlag(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().StringVar(&a.selector, "select", "", "only the tools that a `selector` picks, such as 'category=crm,risk<=R1'")
	return cmd
}

func (a *cli) userFlag(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().StringVar(&a.user, "user", "", "the `ID` of the person who acts (default the account's name)")
	return cmd
}

func (a *cli) principal() helve.Principal {
	if account, err := user.Current(); err == nil && a.user == "" {
		return helve.Principal{ID: account.Username}
	}
	return helve.Principal{ID: a.user}
}

// config reads the configuration, without the sections that a command does not need.
func (a *cli) config(without ...string) (*config.Config, error) {
	switch {
	case a.configFile != "" && a.openAPI != "":
		return nil, errors.New("give --config or --openapi, not both")
	case a.openAPI != "":
		return config.ForOpenAPI(a.openAPI, a.baseURL), nil
	case a.baseURL != "":
		return nil, errors.New("--base-url goes with --openapi; in a configuration it is base_url")
	case a.configFile != "":
		return config.Load(a.configFile, without...)
	}
	if _, err := os.Stat(defaultConfig); err == nil {
		return config.Load(defaultConfig, without...)
	}
	if without != nil {
		return config.ForOpenAPI("", ""), nil
	}
	return nil, errNoTools
}

// workspace is the tools that the flags name.
type workspace struct {
	config   *config.Config
	started  *config.File
	live     *sources.Live
	stamps   sources.Stamps
	registry *helve.Registry
	// connections is nil if there is no database.
	connections    *connection.Manager
	tools          helve.Toolset // those that --select picks
	lastReload     atomic.Pointer[hosted.Reload]
	reloadFailures atomic.Int64
}

func (w *workspace) status() hosted.Status {
	return hosted.Status{Sources: w.live.Status(), Reload: w.lastReload.Load(), ReloadFailures: w.reloadFailures.Load()}
}

// open loads the tools into a registry with the options. gov is its gate, unless that is nil.
func (a *cli) open(cmd *cobra.Command, c *config.Config, gov *govern.Governor, options ...helve.Option) (w *workspace, err error) {
	for _, quota := range c.Quotas {
		options = append(options, helve.WithMiddleware(helve.Throttle(helve.Quota(quota))))
	}
	options = append(options, helve.WithMiddleware(func(ctx context.Context, req *helve.Request, next helve.Next) helve.Result {
		return w.live.RequireCredentials(ctx, req, next)
	}))
	if gov != nil {
		options = append(options, helve.WithGate(gov))
	}
	w = &workspace{config: c, started: c.File, stamps: sources.Stamps{}, registry: helve.NewRegistry(options...)}
	if w.tools, err = helve.Select(w.registry, a.selector); err != nil {
		return nil, err
	}
	w.stamps.AddConfig(c)
	w.live = sources.NewLive(w.registry)
	if cmd.Name() == "serve" {
		w.live.ServeWhatIsUp()
	}
	if gov != nil {
		w.connections = connection.NewManager(ledger.Of(gov), gatewayURL(c))
		w.live.UseConnections(w.connections)
	}
	if err := a.loadSources(cmd, c, w.live); err != nil {
		return nil, err
	}
	w.stamps.AddSet(w.live.Set())
	return w, nil
}

// loadSources loads the tools for the first time, and prints the warnings about them.
func (a *cli) loadSources(cmd *cobra.Command, c *config.Config, live *sources.Live) error {
	warnings, err := live.Load(cmd.Context(), c, func() {})
	if err != nil {
		return err
	}
	a.plugins = live
	if cmd.Name() != "lint" { // it reports them as findings
		warnings = append(warnings, ruleWarnings(c, live.Set())...)
	}
	warn(cmd, warnings...)
	return nil
}

// gatewayURL returns where people reach the gateway, which may be another process.
func gatewayURL(c *config.Config) string {
	switch {
	case c.URL != "":
		return c.URL
	case c.TLS != nil:
		return "https://" + c.Listen
	}
	return "http://" + c.Listen
}

// withTools makes a command of a function that only reads the list of tools.
func (a *cli) withTools(run func(*cobra.Command, *workspace, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		c, err := a.config()
		if err != nil {
			return err
		}
		w, err := a.open(cmd, c, nil)
		if err != nil {
			return err
		}
		return run(cmd, w, args)
	}
}

func warn(cmd *cobra.Command, warnings ...string) {
	for _, warning := range warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", printable.Text(warning))
	}
}
