// Governed serves five CRM tools to an MCP client, with approval, undo, an audit log
// and a filter. This file and the directives in crm.go are all the plumbing it takes.
//
// Have the client start it with CRM_USER set to the user's id and, to filter, CRM_TOOLS
// to a selector such as "risk<=R3". A write waits until someone decides:
//
//	helve operations approve ID --database helve.db --user u17
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/helvemcp"
)

//go:generate go tool helvegen

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	// Over standard input and output there is one caller, so every call is made for this user.
	ctx = helve.WithPrincipal(ctx, helve.Principal{ID: os.Getenv("CRM_USER")})

	gov, err := govern.Open(ctx, "helve.db")
	if err != nil {
		return fmt.Errorf("opening the database: %w", err)
	}
	defer gov.Close()

	reg := helve.NewRegistry(helve.WithGate(gov))
	if err := reg.Add(NewCRM().HelveTools()...); err != nil {
		return fmt.Errorf("adding the tools: %w", err)
	}

	view, err := helve.Select(reg, os.Getenv("CRM_TOOLS"))
	if err != nil {
		return fmt.Errorf("reading CRM_TOOLS: %w", err)
	}
	return helvemcp.ServeStdio(ctx, view)
}
