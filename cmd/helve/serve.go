package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"

	"github.com/spf13/cobra"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/config"
	"github.com/helve/helve/gateway"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/helvemcp"
	"github.com/helve/helve/internal/hosted"
	"github.com/helve/helve/search"
)

func (a *cli) serveCommand() *cobra.Command {
	var stdio, confirm bool
	var listen string
	level := slog.LevelInfo
	cmd := &cobra.Command{
		Use: "serve", Short: "Run the gateway, or serve one MCP client", Args: cobra.NoArgs,
		Example: "  helve serve --openapi api.yaml --base-url http://127.0.0.1:8081\n  helve serve --stdio --config helve.yaml --user u17",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if confirm && !stdio {
				return errors.New("--confirm goes with --stdio; the gateway never takes a client's word for an approval")
			}
			c, err := a.config()
			if err != nil {
				return err
			}
			slog.SetDefault(slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: level})))
			c.Listen = cmp.Or(listen, c.Listen)
			tracing, flush := startTracing(cmd.Context())
			defer flush()
			if stdio {
				return a.serveStdio(cmd, c, confirm, tracing)
			}
			return a.serveGateway(cmd, c, tracing)
		},
	}
	cmd.Flags().BoolVar(&stdio, "stdio", false, "serve one MCP client on standard input and output")
	cmd.Flags().BoolVar(&confirm, "confirm", false, "with --stdio, ask for R3 calls in the client, and trust its answer")
	cmd.Flags().StringVar(&listen, "listen", "", "the `address` to serve on, in place of the configuration's")
	cmd.Flags().TextVar(&level, "log-level", level, "debug, info, warn or error")
	return a.userFlag(a.selectFlag(cmd))
}

func (a *cli) serveStdio(cmd *cobra.Command, c *config.Config, confirm bool, tracing []helve.Option) error {
	var gov *govern.Governor
	if confirm || a.isGoverned(c) {
		var err error
		if gov, err = a.governor(cmd, c); err != nil {
			return err
		}
		defer gov.Close()
	}
	w, err := a.open(cmd, c, gov, tracing...)
	if err != nil {
		return err
	}
	stopReloading := a.keepCurrent(cmd.Context(), w, gov)
	defer stopReloading()
	tools := w.tools
	if c.Disclose != nil {
		tools = search.New(tools, c.Search.Options()...).Disclose(c.Disclose.Pinned...)
	}
	ctx := helve.WithPrincipal(cmd.Context(), a.principal())
	options := []helvemcp.Option{helvemcp.WithImplementation("helve", version)}
	if confirm {
		options = append(options, helvemcp.WithConfirmation())
	}
	err = helvemcp.ServeStdio(ctx, tools, options...)
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

func (a *cli) serveGateway(cmd *cobra.Command, c *config.Config, tracing []helve.Option) error {
	ctx := cmd.Context()
	listener, err := listen(ctx, c)
	if err != nil {
		return err
	}
	defer listener.Close()
	gov, err := a.governor(cmd, c)
	if err != nil {
		return err
	}
	defer gov.Close()
	w, err := a.open(cmd, c, gov, tracing...)
	if err != nil {
		return err
	}
	stopReloading := a.keepCurrent(ctx, w, gov)
	defer stopReloading()
	if c.Tenant != "" && c.OIDC != nil && c.OIDC.Attributes[c.Tenant] == "" {
		slog.Warn("no one from the identity provider has a tenant, so they are not kept apart; give its claim in oidc.attributes", "tenant", c.Tenant)
	}
	settings := gateway.Config{URL: c.URL, OIDC: c.OIDC, SessionLifetime: c.SessionLifetime}
	settings.Search = c.Search.Options()
	if c.Disclose != nil {
		settings.Disclose = true
		settings.Pinned = c.Disclose.Pinned
	}
	gw, err := gateway.New(gov, hosted.Tools{Toolset: w.tools, Connections: w.connections, Status: w.status}, settings)
	if err == nil {
		err = gw.Welcome(ctx, cmd.OutOrStdout())
	}
	if err != nil {
		return err
	}
	slog.Info("serving", "url", c.URL, "address", listener.Addr().String(), "tools", len(w.tools.Definitions(ctx)))
	return gw.Serve(ctx, listener)
}

// listen opens the gateway's port, and fills in its URL if the configuration has none.
func listen(ctx context.Context, c *config.Config) (net.Listener, error) {
	var secure *tls.Config
	if c.TLS != nil {
		certificate, err := tls.LoadX509KeyPair(c.Path(c.TLS.CertFile), c.Path(c.TLS.KeyFile))
		if err != nil {
			return nil, c.Errorf("/tls", "%v", err)
		}
		secure = &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12, NextProtos: []string{"h2", "http/1.1"}}
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Listen)
	if err != nil {
		return nil, c.Errorf("/listen", "%v", err)
	}
	address := listener.Addr().(*net.TCPAddr)
	scheme := "http://"
	if secure != nil {
		listener = tls.NewListener(listener, secure)
		scheme = "https://"
	} else if !address.IP.IsLoopback() && c.URL == "" {
		slog.Warn("tokens will cross the network unencrypted; set tls, or url if a proxy ends TLS")
	}
	host := address.String()
	if address.IP.IsUnspecified() {
		host = fmt.Sprint("localhost:", address.Port)
	}
	c.URL = cmp.Or(c.URL, scheme+host)
	return listener, nil
}
