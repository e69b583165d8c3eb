// Crm runs a small CRM with its gateway, and shows governed writes from call to undo.
// It needs no model and no API key.
//
//	go run ./examples/crm          # you decide, in the console
//	go run ./examples/crm -play    # it decides for you, and exits
//
// The CRM's own REST API, which openapi.yaml describes, has no sign-in. Keep it on loopback.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/examples/crm/app"
	"github.com/helve/helve/gateway"
	"github.com/helve/helve/govern"
)

type settings struct {
	api, gateway, data string
	play               bool
}

func main() {
	var s settings
	flag.StringVar(&s.api, "listen", "127.0.0.1:8081", "the `address` of the CRM's REST API")
	flag.StringVar(&s.gateway, "gateway", "127.0.0.1:8484", "the `address` of the gateway")
	flag.StringVar(&s.data, "data", "", "a `folder` for the databases (default a temporary one)")
	flag.BoolVar(&s.play, "play", false, "approve and undo without waiting for you, and exit")
	flag.Parse()
	slog.SetLogLoggerLevel(slog.LevelWarn)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Stdout, s)
	stop()
	if err != nil && !errors.Is(err, context.Canceled) {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer, s settings) (err error) {
	if s.data == "" {
		if s.data, err = os.MkdirTemp("", "crm"); err != nil {
			return err
		}
		defer os.RemoveAll(s.data)
	}
	if err := os.MkdirAll(s.data, 0o700); err != nil {
		return fmt.Errorf("the folder for -data cannot be made: %w", err)
	}
	crm, err := app.New(ctx, filepath.Join(s.data, "crm.db"))
	if err != nil {
		return err
	}
	defer crm.Close()
	api := &http.Server{Addr: s.api, Handler: http.NewCrossOriginProtection().Handler(crm.Router), ReadHeaderTimeout: 10 * time.Second}
	defer api.Close()
	listener, err := net.Listen("tcp", s.gateway)
	if err != nil {
		return err
	}
	url := "http://" + listener.Addr().String()

	gov, err := govern.Open(ctx, filepath.Join(s.data, "helve.db"), gateway.Links(url))
	if err != nil {
		return err
	}
	defer gov.Close()
	reg := helve.NewRegistry(helve.WithGate(gov))
	if err := reg.Add(crm.Tools...); err != nil {
		return err
	}
	gw, err := gateway.New(gov, reg, gateway.Config{URL: url})
	if err != nil {
		return err
	}

	ctx, end := context.WithCancelCause(ctx)
	go func() { end(api.ListenAndServe()) }()
	go func() {
		if err := (tour{out: out, url: url, crm: crm.Router, gateway: gw, governor: gov, play: s.play}).run(ctx); err != nil || s.play {
			end(err)
		}
	}()
	return cmp.Or(gw.Serve(ctx, listener), context.Cause(ctx))
}
