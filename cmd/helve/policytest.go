package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/config"
	"github.com/helve/helve/cmd/helve/internal/sources"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/policy"
	"github.com/helve/helve/internal/printable"
	"github.com/helve/helve/internal/suggest"
)

func (a *cli) policyTestCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "test FILE",
		Short: "Check what the rules decide of each case in a file",
		Long: `Check what the rules decide of each case in a file of YAML or JSON. It needs no
database, and calls no tool. A case expects allow, approve, deny, blocked, hidden or
invalid, a risk such as R4, or {decision, risk, approvers, not_self}:

  - name: large refunds need a lead
    principal: {id: ann, roles: [agent]}
    tool: refund
    arguments: {amount: 500}
    expect: {decision: approve, approvers: payments-leads}`,
		Example: "  helve policy test cases.yaml --config helve.yaml",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := config.Read(args[0])
			if err != nil {
				return err
			}
			cases, err := readCases(file)
			if err != nil {
				return err
			}
			run, err := a.newDryRun(cmd)
			if err != nil {
				return err
			}
			return run.test(cmd.Context(), cmd.OutOrStdout(), file, cases)
		},
	}
}

// dryRun decides calls, one at a time. It is the gate of its registry, and lets none through.
type dryRun struct {
	rules    *policy.Policy
	registry *helve.Registry
	tools    map[string]helve.Definition
	// verdict is that on the current call, once it has reached the gate.
	verdict *policy.Verdict
}

func (a *cli) newDryRun(cmd *cobra.Command) (*dryRun, error) {
	c, err := a.policyConfig()
	if err != nil {
		return nil, err
	}
	r := &dryRun{rules: compileRules(c), tools: map[string]helve.Definition{}}
	// It has no middleware, so a case needs no one's credentials.
	r.registry = helve.NewRegistry(helve.WithGate(r))
	live := sources.NewLive(r.registry)
	if err := a.loadSources(cmd, c, live); err != nil {
		return nil, err
	}
	for _, def := range allTools(live.Set()) {
		r.tools[def.Name] = def
		r.tools[cmp.Or(def.FormerName, def.Name)] = def
	}
	return r, nil
}

// Install rates tools as a governor does.
func (r *dryRun) Install(*helve.Runner) helve.Installation {
	return helve.Installation{Rate: func(def helve.Definition) helve.Risk { return def.Risk.Effective() }}
}

// Pass notes the verdict, and does not run the call.
func (r *dryRun) Pass(ctx context.Context, req *helve.Request, _ helve.Next) helve.Result {
	by, _ := helve.PrincipalFrom(ctx)
	r.verdict = new(r.rules.Judge(req, accepted.From(ctx), by))
	return helve.Result{}
}

func (r *dryRun) decide(ctx context.Context, c policyCase) (decision, error) {
	def, ok := r.tools[c.Tool]
	if !ok {
		return decision{}, fmt.Errorf("there is no tool named %q%s", c.Tool, suggest.Hint(c.Tool, slices.Sorted(maps.Keys(r.tools))))
	}
	subject := policy.SubjectOf(def)
	subject.Principal = helve.Principal{ID: c.Principal.ID, Roles: c.Principal.Roles, Attributes: c.Principal.Attributes}
	if rule := r.rules.HiddenBy(subject); rule != 0 {
		return decision{hidden, policy.Verdict{Risk: subject.Risk, Rules: []int{rule}}}, nil
	}

	r.verdict = nil
	result := r.registry.Call(helve.WithPrincipal(ctx, subject.Principal), helve.Call{Name: c.Tool, Arguments: c.Arguments})
	switch {
	case r.verdict != nil:
		return decisionOf(*r.verdict), nil
	case result.Failure.Code == helve.CodeBlocked:
		return decision{blocked, policy.Verdict{Risk: helve.R5, Reason: "the tool is R5"}}, nil
	case result.Failure.Code == helve.CodeInvalidArguments:
		return decision{invalid, policy.Verdict{Risk: subject.Risk, Reason: result.Failure.Error()}}, nil
	}
	return decision{}, result.Failure
}

// test prints each case that fails, and returns an error if any does.
func (r *dryRun) test(ctx context.Context, out io.Writer, file *config.File, cases []policyCase) error {
	var errs []error
	failed := 0
	for _, c := range cases {
		got, err := r.decide(ctx, c)
		if err != nil {
			errs = append(errs, file.Errorf(c.At+"/tool", "%v", err))
			continue
		}
		if c.Expect.isMetBy(got) {
			continue
		}
		failed++
		name := cmp.Or(c.Name, c.Tool+" for "+c.Principal.ID)
		fmt.Fprintln(out, printable.Text(fmt.Sprintf("%s: %s: expected %s; got %s %s", file.Position(c.At), name, c.Expect, got, got.cause())))
	}
	if failed > 0 {
		errs = append(errs, fmt.Errorf("%d of %d cases failed", failed, len(cases)))
	}
	if errs != nil {
		return errors.Join(errs...)
	}
	_, err := fmt.Fprintf(out, "%d of %[1]d cases passed.\n", len(cases))
	return err
}
