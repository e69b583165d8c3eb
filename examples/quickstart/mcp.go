package main

import (
	"context"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/helvemcp"
)

func serveMCP(address string) error {
	// Write to standard error, because standard output may carry the protocol.
	reg, err := newRegistry(os.Stderr)
	if err != nil {
		return err
	}
	ctx := helve.WithPrincipal(context.Background(), user)
	if address == "stdio" {
		return helvemcp.ServeStdio(ctx, reg, helvemcp.WithImplementation("crm", "1.0.0"))
	}

	handler, err := helvemcp.NewHandler(reg, helvemcp.WithImplementation("crm", "1.0.0"))
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	log.Printf("serving MCP at http://%s/mcp", listener.Addr())
	mux := http.NewServeMux()
	mux.Handle("/mcp", handler)
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second, BaseContext: func(net.Listener) context.Context { return ctx }}
	return server.Serve(listener)
}
