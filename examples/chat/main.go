// Chat is the backend of a chat whose model can refund an order. A refund waits for
// approval, across restarts too, and the conversation goes on once it has been decided.
//
// Start it with OPENAI_API_KEY set. It keeps its files in the working directory.
//
//	curl -N localhost:8080/chats/c1 -d 'Refund order 7.'
//	curl -X POST localhost:8080/operations/ID/approve
//	curl localhost:8080/chats/c1
package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/openai/openai-go/v3"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	c := &chat{model: openai.NewClient()}
	gov, err := govern.Open(ctx, "helve.db", govern.WithEnded(c.resume))
	if err != nil {
		return fmt.Errorf("opening the database: %w", err)
	}
	defer gov.Close()
	if err := c.start(gov); err != nil {
		return fmt.Errorf("adding the tools: %w", err)
	}

	listener, err := net.Listen("tcp", cmp.Or(os.Getenv("CHAT_ADDRESS"), "127.0.0.1:8080"))
	if err != nil {
		return err
	}
	fmt.Printf("http://%s\n", listener.Addr())
	server := &http.Server{Handler: c.routes(), ReadHeaderTimeout: 10 * time.Second}
	return server.Serve(listener)
}

// start gives the governor its registry. From then on it may call resume, for what
// ended while the process was down, so the lock is held until the tools are ready.
func (c *chat) start(gov *govern.Governor) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.gov = gov
	c.tools = helve.NewRegistry(helve.WithGate(gov))
	tool, err := helve.Func(helve.Definition{Name: "refund", Description: "Refunds an order.", Risk: helve.R3}, refund)
	if err != nil {
		return err
	}
	return c.tools.Add(tool)
}

type order struct {
	Number int `json:"order"`
}

func refund(_ context.Context, o order) (string, error) {
	return fmt.Sprintf("Order %d is refunded.", o.Number), nil
}
