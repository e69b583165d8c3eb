// Helvegen turns annotated Go functions into tools for language models.
//
// Usage:
//
//	go tool helvegen [-check] [-no-test] [-tags a,b] [packages]
//
// For each package that has //helve: directives, by default the one in the
// current directory, it writes helve_gen.go, and a file beside it for each
// build that has other tools. It also writes helve_gen_test.go, which fails
// when those are stale. Add it to a module with
//
//	go get -tool github.com/helve/helve/cmd/helvegen
//
// and run it from a //go:generate line. It reports every mistake in one run,
// and then writes nothing.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/helve/helve/internal/gen"
	"github.com/helve/helve/internal/gen/load"
)

func main() {
	check := flag.Bool("check", false, "write nothing, and fail if a generated file is stale")
	noTest := flag.Bool("no-test", false, "do not write helve_gen_test.go, which fails when the code is stale")
	tags := flag.String("tags", "", "build tags, joined by commas")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "Usage: go tool helvegen [-check] [-no-test] [-tags a,b] [packages]\n\nWrites helve_gen.go for each package that has //helve: directives.")
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := run(load.Config{Patterns: flag.Args(), Tags: *tags}, gen.Options{NoTest: *noTest}, *check); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(config load.Config, options gen.Options, check bool) (err error) {
	if config.Dir, err = os.Getwd(); err != nil {
		return err
	}
	plan, err := gen.Prepare(context.Background(), config, options)
	if err != nil {
		return err
	}
	for _, warning := range plan.Warnings {
		fmt.Fprintln(os.Stderr, warning)
	}
	if plan.Tools == 0 {
		fmt.Fprintln(os.Stderr, "helvegen: no tools found; put //helve:tool in the doc comment of a function, method or type")
	}
	for _, change := range plan.Changes {
		if check {
			err = errors.Join(err, fmt.Errorf("%s is stale; run go generate", change.Path))
		} else {
			err = errors.Join(err, change.Apply(config.Dir))
		}
	}
	return err
}
