package console

import (
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
)

func isSignedBy(op govern.Operation, person string) bool {
	return slices.ContainsFunc(op.Approvals, func(a govern.Approval) bool { return a.By == person })
}

// isDecidedWithOthers reports whether an operation's risk is low enough for that.
func isDecidedWithOthers(op govern.Operation) bool { return op.Risk.Effective() < helve.R4 }

// isLastNeeded reports whether someone's approval would make an operation run.
func isLastNeeded(op govern.Operation, by helve.Principal) bool {
	op.Approvals = append(slices.Clone(op.Approvals), govern.Approval{Groups: strings.Join(by.Roles, ",")})
	return op.Missing() == 0
}

// ApproveLabel says what the button will do.
func (k card) ApproveLabel() string {
	switch {
	case k.isLastNeeded:
		return "Approve and run"
	case k.Risk == helve.R4 && len(k.Approvals) == 0:
		return "Approve, 1 of 2"
	}
	return "Approve; another must too"
}

// Needs says whose approval a pending operation waits for.
func (k card) Needs() string {
	needs := "Needs one approval"
	switch {
	case k.Missing() > 1:
		needs = "Needs two different people"
	case len(k.Approvals) == 1:
		needs = "Needs a second person"
	case len(k.Approvals) > 1:
		needs = "Needs another person"
	case len(k.Approvers) > 1:
		needs = "Needs approval"
	}
	groups := strings.Join(k.Awaited(), " and from ")
	if groups == "" { // each rule is met, so a member of any group will do
		groups = strings.Join(k.Approvers, ",")
	}
	if groups != "" {
		needs += " from " + strings.ReplaceAll(groups, ",", " or ")
	}
	if k.NotSelf {
		needs += ", and not " + k.Principal.ID
	}
	return needs
}
