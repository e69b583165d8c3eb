package govern

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/awaiting"
	"github.com/helve/helve/internal/printable"
)

// This file answers an MCP outlet that puts a waiting call to its client.

// viaClient stands in the log where a credential would, for a decision that rests on the
// word of the caller's own MCP client.
const viaClient = "confirmation in the MCP client"

// maxQuestion is the most that a client's dialog is asked to show. A longer call is not cut
// to fit, since a person must see all that they approve.
const maxQuestion = 16 << 10

// answerInquiry returns what the call behind an operation would be answered now.
func (g *Governor) answerInquiry(ctx context.Context, q *awaiting.Inquiry) helve.Result {
	op, err := g.loadForCaller(ctx, q.Operation)
	if err != nil {
		return failure(helve.CodeToolError, "%v", err)
	}
	by, _ := helve.PrincipalFrom(ctx)
	done := State.hasEnded
	if q.Decision != nil {
		g.takeClientsWord(ctx, op.ID, by, *q.Decision)
		op, err = g.loadForCaller(ctx, op.ID)
		if err != nil {
			return failure(helve.CodeToolError, "%v", err)
		}
		done = State.isAtRest // if it is pending still or again, no one else is about to decide
	}
	if q.Wait > 0 {
		op = g.waitAtMost(ctx, op, q.Wait, done)
	}
	if op.State == Pending {
		q.Offer = g.offer(ctx, op.ID, by)
	}
	return op.answer()
}

func (g *Governor) offer(ctx context.Context, id string, by helve.Principal) awaiting.Offer {
	op, err := g.Operation(ctx, id)
	if err != nil || op.State != Pending {
		return awaiting.Offer{}
	}
	offer := awaiting.Offer{Link: op.Link, Subject: printable.Line(op.subject())}
	if question := op.question(); op.mayBeConfirmed(by) && len(question) <= maxQuestion {
		version := strconv.FormatInt(op.Version, 10)
		offer.Question = question
		offer.Ticket = version + " " + g.ledger.Keys.Ring().Sign(viaClient, op.ID, version)
	}
	return offer
}

// mayBeConfirmed reports whether a client's word for its own user is enough to run the operation.
func (op Operation) mayBeConfirmed(by helve.Principal) bool {
	return op.Risk == helve.R3 && len(op.Approvers) == 0 && op.MayApprove(by)
}

// takeClientsWord approves or denies an operation, if it is still as the ticket's question
// showed it. Otherwise it stays as it is, which the caller then reads.
func (g *Governor) takeClientsWord(ctx context.Context, id string, by helve.Principal, d awaiting.Decision) {
	version, signature, _ := strings.Cut(d.Ticket, " ")
	shown, err := strconv.ParseInt(version, 10, 64)
	if err != nil || !g.ledger.Keys.Ring().HasSigned(signature, viaClient, id, version) {
		return
	}
	by.Attributes = maps.Clone(by.Attributes)
	if by.Attributes == nil {
		by.Attributes = map[string]string{}
	}
	by.Attributes[Via] = viaClient

	ctx = IfVersion(ctx, shown)
	if d.Approved {
		_, err = g.Approve(ctx, id, by)
	} else {
		_, err = g.Deny(ctx, id, by, "")
	}
	if err != nil && !errors.Is(err, ErrConflict) {
		g.log.ErrorContext(ctx, "helve: a client's confirmation was not taken", "operation", id, "error", err)
	}
}

func (op Operation) subject() string {
	if op.Preview == nil {
		return op.Tool
	}
	return op.Preview.Subject
}

// question shows an operation in plain text. Whatever a model or a service wrote stays on one line.
func (op Operation) question() string {
	lines := []string{"Approve this call?", "", printable.Line(op.subject())}
	preview := cmp.Or(op.Preview, &helve.Preview{})
	for _, c := range preview.Changes {
		line := fmt.Sprintf("  %s: %s → %s", printable.Line(c.Path), valueOrNone(c.Before), valueOrNone(c.After))
		if c.Cut {
			line += " (shortened)"
		}
		lines = append(lines, line)
	}
	if preview.Note != "" {
		lines = append(lines, printable.Line(preview.Note))
	}
	lines = append(lines, "", "It runs "+op.Tool+" with "+printable.Text(string(op.Arguments)))
	undo := "It can be undone."
	if !op.Undoable {
		undo = "It cannot be undone: " + printable.Line(cmp.Or(preview.NoUndo, "the tool declares no undo"))
	}
	return strings.Join(append(lines, undo), "\n")
}

func valueOrNone(value json.RawMessage) string {
	return cmp.Or(printable.Text(string(value)), "(none)")
}
