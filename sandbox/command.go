package sandbox

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
)

// Command describes a tool that runs a program. Its result has exit_code, stdout
// and stderr, and is a success whatever the exit code. But a write that is killed with
// SIGKILL has an unknown outcome.
type Command struct {
	// Definition names and rates the tool, which is R3 if unrated. Its schemas and
	// Target are made from the other fields.
	Definition helve.Definition
	// Run is the program and its arguments. {name} stands for a parameter, and {{
	// and }} for braces. A list fills a whole argument, and gives one for each item.
	// A value may start an argument with "-" only if "--" comes before it, with no
	// fixed argument in between.
	Run    []string
	Params []Param
	Policy Policy
}

// Param is one argument of a command's tool.
type Param struct {
	Name string
	// Schema is the JSON Schema of a string, number, boolean or list of those: a
	// string by default. The parameter is required unless the schema has a default.
	Schema json.RawMessage
}

// Shell returns run_shell_command, which runs a script with sh. Only the policy
// limits what a script does.
func Shell(p Policy) Command {
	description := "Run a POSIX shell script and return its exit code, stdout and stderr."
	if !p.Unconfined {
		description += " It runs in a sandbox, with a /tmp that is emptied after each call."
		if len(p.Read) > 0 {
			description += " It can read " + strings.Join(p.Read, ", ") + "."
		}
		if len(p.Write) > 0 {
			description += " It can read and write " + strings.Join(p.Write, ", ") + "."
		}
		if !p.Network {
			description += " There is no network."
		}
	}
	return Command{
		Definition: helve.Definition{Name: "run_shell_command", Description: description},
		Run:        []string{"/bin/sh", "-c", "--", "{command}"},
		Params:     []Param{{"command", json.RawMessage(`{"type":"string","description":"The script to run.","minLength":1}`)}},
		Policy:     p,
	}
}

// Tool checks the command and makes its tool. Where commands cannot be confined it
// still succeeds, and each call is refused with the reason.
func (c Command) Tool() (helve.Tool, error) {
	tool, err := c.tool()
	if err != nil {
		return helve.Tool{}, fmt.Errorf("sandbox: the command %q: %w", c.Definition.Name, err)
	}
	return tool, nil
}

func (c Command) tool() (helve.Tool, error) {
	t, err := parseTemplate(c.Run)
	if err != nil {
		return helve.Tool{}, err
	}
	def := c.Definition
	if def.InputSchema, err = inputSchema(c.Params, t); err != nil {
		return helve.Tool{}, err
	}
	c.Policy.Timeout = cmp.Or(c.Policy.Timeout, def.Timeout)
	p, err := c.Policy.plan()
	if err != nil {
		return helve.Tool{}, err
	}
	identity, err := json.Marshal([]any{c.Run, p})
	if err != nil {
		return helve.Tool{}, err
	}
	def.Target = fmt.Sprintf("%s %.16x", c.Run[0], sha256.Sum256(identity))
	def.OutputSchema = json.RawMessage(outputSchema)
	def.LeaveDefaults = false
	def.Risk = cmp.Or(def.Risk, helve.R3)
	// The registry waits longer than the policy, so a call returns after its processes are gone.
	def.Timeout = cmp.Or(def.Timeout, p.Timeout+5*time.Second)

	return helve.New(def, func(ctx context.Context, _ json.RawMessage) (any, error) {
		argv, problems := t.expand(accepted.From(ctx).Tree)
		if len(problems) > 0 {
			return nil, &helve.Failure{Code: helve.CodeInvalidArguments, Message: "the command did not run", Problems: slices.Compact(problems)}
		}
		return p.run(ctx, argv)
	})
}
