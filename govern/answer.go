package govern

import (
	"github.com/helve/helve"
	"github.com/helve/helve/internal/awaiting"
)

// outcomeName is the name of the tool with which a model follows an operation.
const outcomeName = awaiting.OutcomeTool

// answer tells a model where an operation stands.
// The operation must have been loaded with its ending.
func (op *operation) answer() (result helve.Result) {
	defer func() { result.Operation = op.ID }()
	const later = "Do not repeat the call; " + outcomeName + " gives its outcome."
	switch op.State {
	case Pending:
		where := ""
		if op.Link != "" {
			where = ", and that it is decided at " + op.Link + " "
		}
		return failure(helve.CodePending, "%s has not run yet. It waits for %s as operation %s. Tell the user so%s. %s", op.Tool, op.whoseApproval(), op.ID, where, later)
	case Approved, Running:
		return failure(helve.CodePending, "%s is under way as operation %s. %s", op.Tool, op.ID, later)
	case Unknown:
		return failure(helve.CodeOutcomeUnknown, "%s may or may not have taken effect. Do not repeat it; tell the user that a person must settle operation %s. Cause: %s", op.Tool, op.ID, op.Reason)
	case Denied:
		if op.SupersededBy != "" {
			return failure(helve.CodeDenied, "%s did not run as it was called: %s. It goes on as operation %s. %s", op.Tool, op.Reason, op.SupersededBy, later)
		}
		return failure(helve.CodeDenied, "%s did not run, and will not: %s. Do not repeat the call unless the user asks", op.Tool, op.Reason)
	case Expired:
		return failure(helve.CodeDenied, "%s did not run: no one approved it in time", op.Tool)
	}
	end, err := op.ending()
	if err != nil {
		return failure(helve.CodeInternal, "%s is %s, but %v. Do not repeat it", op.ID, op.State, err)
	}
	return end.result()
}

// whoseApproval words what a pending operation waits for.
func (op *operation) whoseApproval() string {
	words := "a person's approval"
	if op.Risk == helve.R4 {
		words = "the approval of two people"
	}
	switch {
	case len(op.Approvers) > 0:
		words += " (" + members(op.Approvers) + ")"
	case op.NotSelf:
		words += " (not the user's own)"
	}
	return words
}
