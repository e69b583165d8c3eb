// Helve lists, calls, checks and serves the tools that a configuration names, and governs their writes.
// Run "helve help" for its commands.
package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/helve/helve/internal/printable"
	"github.com/spf13/cobra"
)

// version is set when a release is built.
var version string

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	a := new(cli)
	defer func() {
		if a.plugins != nil {
			a.plugins.Close()
		}
	}()
	slog.SetLogLoggerLevel(slog.LevelWarn)
	if err := a.root().ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "helve:", printable.Text(err.Error()))
		return 1
	}
	return 0
}

func (a *cli) root() *cobra.Command {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = info.Main.Version
	}
	root := &cobra.Command{
		Use:     "helve",
		Short:   "Give the operations of an API to language models, as governed tools",
		Version: version,
		Example: `  helve init --openapi api.yaml
  helve list --openapi api.yaml
  helve call list_customers '{"keyword":"acme"}' --config helve.yaml
  helve serve --config helve.yaml`,
		SilenceErrors: true, SilenceUsage: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	flags := root.PersistentFlags()
	flags.StringVar(&a.configFile, "config", "", "the configuration `file` (default helve.yaml, if there is one)")
	flags.StringVar(&a.openAPI, "openapi", "", "an OpenAPI description, as a `file` or URL, in place of a configuration")
	flags.StringVar(&a.baseURL, "base-url", "", "with --openapi, the `URL` at which the API is")
	flags.StringVar(&a.database, "database", "", "a SQLite `file` or postgres:// URL, in place of the configuration's")
	root.AddCommand(a.initCommand(), a.listCommand(), a.callCommand(), a.searchCommand(), a.lintCommand(), diffCommand(),
		a.serveCommand(), a.tokenCommand(), a.sessionCommand(), a.operationsCommand(), a.auditCommand(), a.keysCommand(),
		a.policyCommand(), a.pluginsCommand(), readyCommand())
	return root
}
