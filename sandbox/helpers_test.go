package sandbox

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

func registry(t testing.TB, c Command) *helve.Registry {
	t.Helper()
	tool, err := c.Tool()
	expect.OK(t, err)
	reg := helve.NewRegistry(helve.WithGate(helve.Confirm(func(context.Context, *helve.Request) (bool, error) { return true, nil })))
	expect.OK(t, reg.Add(tool))
	return reg
}

func scriptCall(script string) helve.Call {
	return helve.Call{Name: "run_shell_command", Arguments: expect.Must(json.Marshal(map[string]string{"command": script}))}
}

func call(t testing.TB, p Policy, script string) helve.Result {
	t.Helper()
	return registry(t, Shell(p)).Call(t.Context(), scriptCall(script))
}

func decode(t testing.TB, res helve.Result) (r result) {
	t.Helper()
	if res.Failure != nil {
		t.Fatal(res.Text())
	}
	expect.OK(t, json.Unmarshal([]byte(res.Text()), &r))
	return r
}

func failure(t testing.TB, res helve.Result, code helve.Code, parts ...string) {
	t.Helper()
	if res.Failure == nil || res.Failure.Code != code {
		t.Fatalf("got %s, want %s", res.Text(), code)
	}
	expect.Contains(t, res.Text(), parts...)
}

func needConfinement(t testing.TB, programs ...string) {
	t.Helper()
	err := available()
	expect.Available(t, err == nil, fmt.Sprint("confinement: ", err))
	for _, name := range programs {
		_, err := lookPath(name, standardPath, "")
		expect.Available(t, err == nil, name)
	}
}

// sh runs a script in a sandbox.
func sh(t testing.TB, p Policy, script string) result {
	t.Helper()
	needConfinement(t)
	return decode(t, call(t, p, script))
}

func python(t testing.TB, p Policy, program string) result {
	t.Helper()
	needConfinement(t, "python3")
	return sh(t, p, "exec python3 - <<'END'\n"+program+"\nEND")
}
