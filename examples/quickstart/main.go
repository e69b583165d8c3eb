// Quickstart prints the tools of a small CRM, and answers a file of model calls.
//
//	go run ./examples/quickstart [FILE]
//	go run ./examples/quickstart -mcp stdio|ADDRESS
//
// FILE holds calls as JSON, one after another or in an array. Without it, the
// calls in calls.jsonl are answered: good ones, sloppy ones and wrong ones.
//
// With -mcp, it serves the tools to MCP clients instead: on standard input and
// output, or at /mcp on an address such as 127.0.0.1:8484.
package main

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/helve/helve"
)

//go:embed calls.jsonl
var sampleCalls []byte

// user is whom every call is made for. A real program would authenticate them.
var user = helve.Principal{ID: "u17"}

func main() {
	log.SetFlags(0)
	address := flag.String("mcp", "", "serve MCP on `stdio` or on an address, such as 127.0.0.1:8484")
	flag.Parse()
	calls := sampleCalls
	var err error
	if flag.NArg() > 0 {
		calls, err = os.ReadFile(flag.Arg(0))
	}
	if *address != "" {
		err = serveMCP(*address)
	} else if err == nil {
		err = run(os.Stdout, calls)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// newRegistry returns the CRM's tools behind a gate that approves each call and prints it
// to out.
func newRegistry(out io.Writer) (*helve.Registry, error) {
	// A real program would ask a person here.
	confirm := helve.Confirm(func(_ context.Context, req *helve.Request) (bool, error) {
		fmt.Fprintf(out, "  confirmed: %s\n", req.MaskedArguments())
		return true, nil
	})
	reg := helve.NewRegistry(helve.WithGate(confirm))
	crm := &CRM{customers: []Customer{{1, "Acme Tools"}, {2, "Birch & Sons"}, {3, "Acme Foods"}}}
	return reg, reg.Add(crm.HelveTools()...)
}

func run(out io.Writer, file []byte) error {
	calls, err := readCalls(file)
	if err != nil {
		return err
	}
	reg, err := newRegistry(out)
	if err != nil {
		return err
	}

	ctx := helve.WithPrincipal(context.Background(), user)
	for _, def := range reg.Definitions(ctx) {
		fmt.Fprintf(out, "%s (%s): %s\n  %s\n", def.Name, def.Risk, def.Description, def.InputSchema)
	}
	for _, call := range calls {
		fmt.Fprintf(out, "\n> %s %s\n", call.Name, call.Arguments)
		result := reg.Call(ctx, call)
		for _, repair := range result.Repairs {
			fmt.Fprintf(out, "  repaired %s: %s\n", cmp.Or(repair.Path, "the text"), repair.Message)
		}
		fmt.Fprintln(out, result.Text())
	}
	return nil
}

func readCalls(file []byte) (calls []helve.Call, err error) {
	if file, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), file); err != nil {
		return nil, err
	}
	if bytes.HasPrefix(bytes.TrimSpace(file), []byte("[")) {
		err = json.Unmarshal(file, &calls)
		return calls, err
	}
	for decoder := json.NewDecoder(bytes.NewReader(file)); ; {
		var call helve.Call
		if err := decoder.Decode(&call); errors.Is(err, io.EOF) {
			return calls, nil
		} else if err != nil {
			return nil, fmt.Errorf("call %d: %w", len(calls)+1, err)
		}
		calls = append(calls, call)
	}
}
