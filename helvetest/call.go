// Package helvetest helps to test tools: it calls, previews or undoes one in a line, stands
// in for the person who approves, and keeps a golden file of a toolset's contract.
package helvetest

import (
	"context"
	"testing"

	"github.com/helve/helve"
)

// User is the ID of the principal that calls are made for.
const User = "test-user"

// Registry returns a registry of the tools that approves every call.
func Registry(tb testing.TB, tools ...helve.Tool) *helve.Registry {
	tb.Helper()
	reg := helve.NewRegistry(helve.WithGate(new(Approver)), helve.WithExperimental())
	if err := reg.Add(tools...); err != nil {
		tb.Fatal(err)
	}
	return reg
}

// Call calls a tool for [User], with arguments as a model would write them, and
// returns its result as a T: a string gets the text, and any other type is read
// from the JSON. A failure ends the test.
func Call[T any](tb testing.TB, tools helve.Toolset, name, arguments string) (out T) {
	tb.Helper()
	result := call(tb.Context(), tools, name, arguments)
	if result.Failure != nil {
		tb.Fatalf("%s failed: %s", name, result.Text())
	}
	switch out := any(&out).(type) {
	case *string:
		*out = result.Text()
	case *[]helve.Content:
		*out = result.Content()
	default:
		if err := decode(result.JSON(), out.(*T)); err != nil {
			tb.Fatalf("%s gave %.200q, which does not fit a %T: %v", name, result.Text(), out, err)
		}
	}
	return out
}

// Fail is [Call] for a call that must fail with the code, and returns what the model
// reads. Anything else ends the test.
func Fail(tb testing.TB, tools helve.Toolset, name, arguments string, code helve.Code) string {
	tb.Helper()
	result := call(tb.Context(), tools, name, arguments)
	if result.Failure == nil || result.Failure.Code != code {
		tb.Fatalf("%s should fail with %s, but gave: %s", name, code, result.Text())
	}
	return result.Text()
}

func call(ctx context.Context, tools helve.Toolset, name, arguments string) helve.Result {
	ctx = helve.WithPrincipal(ctx, helve.Principal{ID: User})
	return tools.Call(ctx, helve.Call{ID: "test-call", Name: name, Arguments: []byte(arguments)})
}
