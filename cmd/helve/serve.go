package main

import (
	"github.com/spf13/cobra"

	"github.com/helve/helve"
	"github.com/helve/helve/helvemcp"
)

func (a *cli) serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "serve --stdio", Short: "Serve the tools to an MCP client", Args: cobra.NoArgs,
		RunE: a.withTools(func(cmd *cobra.Command, w *workspace, _ []string) error {
			return helvemcp.ServeStdio(helve.WithPrincipal(cmd.Context(), a.principal()), w.tools, helvemcp.WithImplementation("helve", version))
		}),
	}
	cmd.Flags().Bool("stdio", false, "serve one MCP client on standard input and output")
	_ = cmd.MarkFlagRequired("stdio")
	return a.userFlag(a.selectFlag(cmd))
}
