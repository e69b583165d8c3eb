package govern

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/policy"
)

// This file says who may decide an operation, and whose approval it still needs.

// MayDecide reports whether someone may deny, edit, cancel, settle and undo the operation.
// Within its tenant, those are its principal, the admins, and the members of its Approvers.
// If it names none, anyone with [RoleApprover] may.
func (op Operation) MayDecide(by helve.Principal) bool {
	switch {
	case !isPlain(by.ID), slices.Contains(by.Roles, RoleAgent), !op.isInTenantOf(by):
		return false
	case by.ID == op.Principal.ID, slices.Contains(by.Roles, RoleAdmin):
		return true
	case len(op.Approvers) > 0:
		return op.groupsAmong(by.Roles) != ""
	}
	return slices.Contains(by.Roles, RoleApprover)
}

// MayApprove reports whether someone's approval would count. They must be able to decide
// the operation, be a member of its Approvers if it names any, and not be barred by NotSelf.
func (op Operation) MayApprove(by helve.Principal) bool {
	return op.MayDecide(by) && op.admits(by.ID, by.Roles)
}

func (op Operation) isInTenantOf(p helve.Principal) bool {
	return ledger.TenantOf(p, op.tenantAttribute) == op.Tenant
}

// admits reports whether the operation's rules let a person with these roles approve it.
func (op Operation) admits(person string, roles []string) bool {
	if op.NotSelf && person == op.Principal.ID {
		return false
	}
	return len(op.Approvers) == 0 || op.groupsAmong(roles) != ""
}

// groups returns every group that the operation names, sorted.
func (op Operation) groups() []string {
	if len(op.Approvers) == 0 {
		return nil
	}
	return policy.Groups(strings.Join(op.Approvers, ","))
}

// groupsAmong returns those of the operation's groups that are among the roles, joined by commas.
func (op Operation) groupsAmong(roles []string) string {
	among := slices.DeleteFunc(op.groups(), func(group string) bool { return !slices.Contains(roles, group) })
	return strings.Join(among, ",")
}

// Awaited returns the entries of Approvers for which no member has approved yet. It is
// empty if the operation's risk needs no approval.
func (op Operation) Awaited() (entries []string) {
	if op.Risk < helve.R3 {
		return nil
	}
	var signed []string
	for _, a := range op.Approvals {
		signed = append(signed, strings.Split(a.Groups, ",")...)
	}
	for _, entry := range op.Approvers {
		if !overlap(strings.Split(entry, ","), signed) {
			entries = append(entries, entry)
		}
	}
	return entries
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(s string) bool { return slices.Contains(b, s) })
}

// Missing returns how many more people must approve, at the least.
func (op Operation) Missing() int {
	forRisk := int(op.Risk) - int(helve.R2) - len(op.Approvals)
	forGroups := min(len(op.Awaited()), 1)
	return max(forRisk, forGroups)
}

// require adds what a verdict asks of approvers to what the operation already asks. Like
// its risk, that never falls while it is open.
func (op *operation) require(v policy.Verdict) {
	op.NotSelf = op.NotSelf || v.NotSelf
	op.Approvers = slices.Concat(op.Approvers, v.Approvers)
	slices.Sort(op.Approvers)
	op.Approvers = slices.Compact(op.Approvers)
}

// members words entries of Approvers, as in "a member of leads or owners, and a member of security".
func members(entries []string) string {
	var each []string
	for _, entry := range entries {
		each = append(each, "a member of "+strings.ReplaceAll(entry, ",", " or "))
	}
	return strings.Join(each, ", and ")
}

// forbidden is [ErrForbidden] with a reason of its own.
type forbidden string

func (f forbidden) Error() string      { return string(f) }
func (forbidden) Is(target error) bool { return target == ErrForbidden }

// whyNotDecider returns the error for someone who may not decide the operation. It names
// groups only to an approver, who can see them anyway.
func (op Operation) whyNotDecider(by helve.Principal) error {
	withoutGroups := op
	withoutGroups.Approvers = nil
	if !withoutGroups.MayDecide(by) {
		return ErrForbidden
	}
	return forbidden(fmt.Sprintf("only its user, an admin or a member of %s can decide this operation", strings.Join(op.groups(), " or ")))
}

// whyNotApprover returns the error for someone who may decide the operation, but not approve it.
func (op Operation) whyNotApprover(by helve.Principal) error {
	if op.NotSelf && by.ID == op.Principal.ID {
		return forbidden("this operation cannot be approved by the person for whom it was made")
	}
	return forbidden(fmt.Sprintf("only a member of %s can approve this operation", strings.Join(op.groups(), " or ")))
}
