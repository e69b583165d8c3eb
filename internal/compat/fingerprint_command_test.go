package compat

// This file has the pinned tools that run commands. Add new ones, and edit none.
//
// A command's target has a hash of its policy as JSON. So a new field in sandbox.Policy
// changes every fingerprint here, unless it is left out of that JSON when it is not set.

import (
	"encoding/json"
	"runtime"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/sandbox"
)

func addCommandTools(t *testing.T, reg *helve.Registry) {
	commands := []sandbox.Command{
		sandbox.Shell(sandbox.Policy{}),
		{
			Definition: helve.Definition{Name: "no_arguments", Timeout: time.Minute},
			Run:        []string{"date"},
			Policy:     sandbox.Policy{Unconfined: true},
		},
		{
			Definition: helve.Definition{Name: "search"},
			Run:        []string{"grep", "--max-count={limit}", "--label={{<&>}}", "--", "{pattern}", "{files}"},
			Params: []sandbox.Param{
				{Name: "pattern"},
				{Name: "limit", Schema: json.RawMessage(`{"type":"integer","default":10}`)},
				{Name: "files", Schema: json.RawMessage(`{"type":"array","items":{"type":"string"}}`)},
			},
			Policy: sandbox.Policy{
				Network:        true,
				Env:            map[string]string{"TZ": "UTC", "LANG": "C"},
				Timeout:        5 * time.Second,
				MaxOutputBytes: 1000,
				MaxProcesses:   8,
				MaxFileBytes:   1 << 20,
				MaxMemoryBytes: 1 << 28,
			},
		},
	}
	for _, command := range commands {
		expect.OK(t, reg.Add(expect.Must(command.Tool())))
	}
}

func addCommandToolsWithPaths(t *testing.T, reg *helve.Registry) {
	if runtime.GOOS != "linux" {
		t.Skip("the policy's paths must exist, and must not be symbolic links")
	}
	command := sandbox.Command{
		Definition: helve.Definition{Name: "list"},
		Run:        []string{"ls"},
		Policy:     sandbox.Policy{Read: []string{"/usr/"}, Write: []string{"/tmp"}, Dir: "/usr"},
	}
	expect.OK(t, reg.Add(expect.Must(command.Tool())))
}
