package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/auditlog"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/policy"
	"github.com/helve/helve/internal/printable"
	"github.com/helve/helve/internal/store"
)

func (a *cli) policyReplayCommand() *cobra.Command {
	var filter store.RecordFilter
	cmd := &cobra.Command{
		Use:   "replay",
		Short: "Show the recorded calls that the configuration would decide otherwise",
		Long: `Show the recorded calls that the configuration would decide otherwise. It calls no tool
and adds no record. A call is not judged if the answer depends on something that its
record lacks, such as a secret argument; those are counted by cause.`,
		Example: "  helve policy replay --config next.yaml",
		Args:    cobra.NoArgs,
		RunE: a.withGovernor(func(cmd *cobra.Command, gov *govern.Governor, _ []string) error {
			r, err := a.newReplay(cmd, gov)
			if err != nil {
				return err
			}
			ctx := cmd.Context()
			err = ledger.Of(gov).Log.Each(ctx, filter, func(record *store.Record) error { return r.visit(ctx, record) })
			if err != nil {
				return err
			}
			return r.printTotals()
		}),
	}
	cmd.Flags().StringVar(&filter.Principal, "principal", "", "only for this user")
	cmd.Flags().StringVar(&filter.Tool, "tool", "", "only of this tool")
	return cmd
}

// notJudged is why a recorded call cannot be judged.
type notJudged string

func (n notJudged) Error() string { return string(n) }

// replay judges records one by one, and keeps only counts of them.
type replay struct {
	*dryRun
	gov *govern.Governor
	out io.Writer
	// byActor has the principal of each token, by the name that it has in a record.
	byActor map[string]helve.Principal
	schemas map[string]*arguments.Schema

	changed, unchanged int
	unjudged           map[notJudged]int
}

func (a *cli) newReplay(cmd *cobra.Command, gov *govern.Governor) (*replay, error) {
	run, err := a.newDryRun(cmd)
	if err != nil {
		return nil, err
	}
	tokens, err := access.Tokens{Governor: gov}.List(cmd.Context())
	if err != nil {
		return nil, err
	}
	r := &replay{
		dryRun:   run,
		gov:      gov,
		out:      cmd.OutOrStdout(),
		byActor:  map[string]helve.Principal{},
		schemas:  map[string]*arguments.Schema{},
		unjudged: map[notJudged]int{},
	}
	for _, t := range tokens {
		by := access.Caller{ID: t.User, Role: t.Role, Via: t.ID, Groups: t.Groups, Attributes: t.Attributes}.Principal()
		r.byActor[ledger.Actor(by)] = by
	}
	return r, nil
}

func (r *replay) visit(ctx context.Context, record *store.Record) error {
	if govern.Kind(record.Kind) != govern.KindCall {
		return nil
	}
	then, now, err := r.compare(ctx, record)
	if cause, ok := errors.AsType[notJudged](err); ok {
		r.unjudged[cause]++
		return nil
	}
	if err != nil {
		return err
	}
	if isSameDecision(then, now) {
		r.unchanged++
		return nil
	}
	r.changed++
	at := time.UnixMicro(record.At).UTC().Format(time.RFC3339)
	call := strings.TrimSpace(fmt.Sprintf("%s for %q %s", record.Tool, record.Principal, record.Operation))
	_, err = fmt.Fprintln(r.out, printable.Text(fmt.Sprintf("record %d, %s, %s: was %s, now %s %s", record.Seq, at, call, then, now, now.cause())))
	return err
}

func isSameDecision(then, now decision) bool {
	switch then.kind {
	case needsApproval:
		return then.String() == now.String() // with the risk and the approvers
	case denied:
		return now.kind == denied || now.kind == hidden // a record does not tell these apart
	}
	return then.kind == now.kind
}

// compare returns what was decided of a call, and what would be now.
func (r *replay) compare(ctx context.Context, record *store.Record) (then, now decision, err error) {
	call, err := r.recall(ctx, record)
	if err != nil {
		return then, now, err
	}
	def, ok := r.tools[record.Tool]
	if !ok {
		return then, now, notJudged("the tool is not one of the configuration's")
	}
	subject := policy.SubjectOf(def)
	subject.Principal = call.principal
	if subject.Arguments, err = r.withDefaults(def, call.arguments); err != nil {
		return then, now, err
	}

	replayed := r.rules.Replay(subject, call.knowsPrincipal)
	switch {
	case replayed.Hidden:
		return call.decision, decision{hidden, replayed.Verdict}, nil
	case !replayed.Undecided:
		return call.decision, decisionOf(replayed.Verdict), nil
	case !call.knowsPrincipal && !r.rules.Replay(subject, true).Undecided:
		return then, now, notJudged("a rule reads roles or attributes that were not recorded")
	}
	return then, now, notJudged("a rule reads arguments that were masked, cut or not recorded")
}

// withDefaults returns recorded arguments as rules see them, or nil if they are cut or absent.
func (r *replay) withDefaults(def helve.Definition, recorded string) (_ *jsontree.Value, err error) {
	tree, _ := jsontree.Parse(recorded)
	if !tree.Is(jsontree.Object) {
		return nil, nil
	}
	if r.schemas[def.Name] == nil {
		if r.schemas[def.Name], err = arguments.Compile(jsontree.MustParse(string(def.InputSchema))); err != nil {
			return nil, err
		}
	}
	return r.schemas[def.Name].Complete(tree), nil
}

// ruleDenial is in the record of a call that a rule denied, and in that of no other denial.
const ruleDenial = ". Do not repeat the call"

// recordedCall is what is still known of a call.
type recordedCall struct {
	decision  decision
	arguments string
	principal helve.Principal
	// knowsPrincipal says that principal has its roles and attributes too.
	knowsPrincipal bool
}

func (r *replay) recall(ctx context.Context, record *store.Record) (recordedCall, error) {
	call := recordedCall{arguments: record.Arguments, principal: helve.Principal{ID: record.Principal}}
	if by, ok := r.byActor[record.Actor]; ok && by.ID == record.Principal {
		call.principal = by
		call.knowsPrincipal = true
	}
	var was policy.Verdict
	_ = was.Risk.UnmarshalText([]byte(record.Risk)) // a call to an unknown tool has none

	switch {
	case record.Principal == auditlog.Erased:
		return call, notJudged("the user was erased")
	case record.Outcome == "repeated":
		return call, notJudged("the call repeated an operation, which is judged once")
	case record.Operation != "":
		op, err := r.gov.Operation(ctx, record.Operation)
		if errors.Is(err, govern.ErrNotFound) {
			return call, notJudged("the operation is no longer stored")
		}
		if err != nil {
			return call, err
		}
		call = recordedCall{arguments: string(op.Arguments), principal: op.Principal, knowsPrincipal: true}
		was.Approvers = op.Approvers
		was.NotSelf = op.NotSelf
	case record.Duration > 0: // a read that ran, whatever its tool then answered
	case record.Outcome == string(helve.CodeBlocked):
		was.Refusal = helve.CodeBlocked
	case record.Outcome == string(helve.CodeDenied) && strings.Contains(record.Detail, ruleDenial):
		was.Refusal = helve.CodeDenied
	default:
		return call, notJudged("the call was refused for another cause, such as an unknown tool or invalid arguments")
	}
	call.decision = decisionOf(was)
	return call, nil
}

func (r *replay) printTotals() error {
	unjudged := 0
	var causes strings.Builder
	for _, cause := range slices.Sorted(maps.Keys(r.unjudged)) {
		unjudged += r.unjudged[cause]
		fmt.Fprintf(&causes, "  %d: %s\n", r.unjudged[cause], cause)
	}
	const totals = "Calls: %d. Decided otherwise: %d. Unchanged: %d. Could not be judged: %d.\n%s"
	_, err := fmt.Fprintf(r.out, totals, r.changed+r.unchanged+unjudged, r.changed, r.unchanged, unjudged, &causes)
	return err
}
