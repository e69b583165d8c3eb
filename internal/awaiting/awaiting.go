// Package awaiting lets an outlet follow a call that waits for a person, though it holds
// only a toolset and not the governor behind it.
//
// An inquiry travels in the context of a call to the governor's own tool, which no view
// hides. So the caller learns no more than that tool would tell them.
package awaiting

import (
	"context"
	"slices"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsontree"
)

// OutcomeTool is the name of the tool with which a model follows an operation.
const OutcomeTool = "get_operation_outcome"

// Inquiry asks where an operation stands.
type Inquiry struct {
	Operation string
	// Wait is how long to wait for it to end.
	Wait time.Duration
	// Decision, if set, is taken first.
	Decision *Decision

	// Offer is filled in by the governor, if the operation still waits for a person.
	Offer Offer
}

// Decision is what the caller's own client says that they answered to an offer's question.
type Decision struct {
	Ticket   string
	Approved bool
}

// Offer has the ways in which a person can be asked.
type Offer struct {
	// Link is the operation's page, if there is one.
	Link string
	// Subject says in one line what the operation does.
	Subject string
	// Question shows the whole operation in plain text, and Ticket stands for the version
	// that it shows. Both are empty unless the caller's own word is enough to run it.
	Question, Ticket string
}

type inquiryKey struct{}

// Ask returns what the operation's own call would be answered now. It returns false if the
// toolset has no governor, or the operation is none of this caller's.
func (q *Inquiry) Ask(ctx context.Context, tools helve.Toolset) (helve.Result, bool) {
	arguments := jsontree.NewObject().Set("id", jsontree.NewString(q.Operation))
	result := tools.Call(context.WithValue(ctx, inquiryKey{}, q), helve.Call{Name: OutcomeTool, Arguments: arguments.Append(nil)})
	return result, result.Operation != "" && result.Operation == q.Operation
}

// From returns the inquiry that a call to the governor's tool carries, or nil.
func From(ctx context.Context) *Inquiry {
	q, _ := ctx.Value(inquiryKey{}).(*Inquiry)
	return q
}

// IsGoverned reports whether a catalog is that of a toolset whose calls can wait for a person.
func IsGoverned(catalog []helve.Definition) bool {
	return slices.ContainsFunc(catalog, func(def helve.Definition) bool { return def.Builtin && def.Name == OutcomeTool })
}
