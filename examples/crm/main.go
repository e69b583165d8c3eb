// Crm serves the REST API of a small CRM, whose handlers are also tools.
//
//	go run ./examples/crm [-listen 127.0.0.1:8081] [-db FILE]
//
// openapi.yaml describes the API. It has no sign-in, so keep it on loopback.
package main

import (
	"context"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/helve/helve/examples/crm/app"
)

func main() {
	log.SetFlags(0)
	address := flag.String("listen", "127.0.0.1:8081", "the `address` to serve on")
	database := flag.String("db", ":memory:", "the SQLite `file`, which is made and seeded if it is new")
	flag.Parse()
	if err := run(*address, *database); err != nil {
		log.Fatal(err)
	}
}

func run(address, database string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	crm, err := app.New(ctx, database)
	if err != nil {
		return err
	}
	defer crm.Close()
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	log.Printf("serving the CRM at http://%s", listener.Addr())
	server := &http.Server{Handler: http.NewCrossOriginProtection().Handler(crm.Router), ReadHeaderTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		stop() // a second signal ends the wait for open requests
		return server.Shutdown(context.Background())
	}
}
