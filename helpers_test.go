package helve_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

// echo returns a tool that answers with its arguments.
func echo(tb testing.TB, name, schema string) helve.Tool {
	tb.Helper()
	tool, err := helve.New(helve.Definition{Name: name, InputSchema: json.RawMessage(schema)},
		func(_ context.Context, args json.RawMessage) (any, error) { return args, nil })
	expect.OK(tb, err)
	return tool
}

// action returns a tool without arguments.
func action(def helve.Definition, run func(context.Context) (any, error)) helve.Tool {
	return expect.Must(helve.New(def, func(ctx context.Context, _ json.RawMessage) (any, error) { return run(ctx) }))
}

// named returns a tool that answers with its name.
func named(def helve.Definition) helve.Tool {
	return action(def, func(context.Context) (any, error) { return def.Name, nil })
}

func registry(tb testing.TB, tools ...helve.Tool) *helve.Registry {
	tb.Helper()
	reg := helve.NewRegistry()
	expect.OK(tb, reg.Add(tools...))
	return reg
}

func call(tb testing.TB, tools helve.Toolset, name, args string) helve.Result {
	return tools.Call(tb.Context(), helve.Call{ID: "c1", Name: name, Arguments: json.RawMessage(args)})
}

func code(result helve.Result) helve.Code {
	if result.Failure == nil {
		return ""
	}
	return result.Failure.Code
}

func names(definitions []helve.Definition) (names []string) {
	for _, def := range definitions {
		names = append(names, def.Name)
	}
	return names
}
