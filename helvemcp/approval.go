package helvemcp

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/awaiting"
)

// This file puts a call that waits for a person to the one who sits at the client: as a link
// to its page, or, given WithConfirmation, as a question.

// instructions tells a model once what each answer of a governed toolset would have to repeat.
const instructions = "Some calls wait for a person's approval. Such a call is answered with \"Pending\" and an operation id, and has not run yet. " +
	"Tell the user, with the link if there is one, and do not repeat the call. " +
	awaiting.OutcomeTool + " tells what has become of it, and can wait for it to end. " +
	"Never report a pending call as done. If a call's outcome is unknown, do not repeat it either: a person must check."

// outcomeWait is how long a call waits for its operation. Many clients give up after a minute.
const outcomeWait = 50 * time.Second

// approvalKey names our one input request.
const approvalKey = "approval"

func canOpenLinks(c *mcp.ClientCapabilities) bool {
	return c != nil && c.Elicitation != nil && c.Elicitation.URL != nil
}

// canShowForms also holds for a client that declares elicitation and names no mode.
func canShowForms(c *mcp.ClientCapabilities) bool {
	return c != nil && c.Elicitation != nil && (c.Elicitation.Form != nil || c.Elicitation.URL == nil)
}

// prompt is what a client is asked about one operation.
type prompt struct {
	operation string
	// ticket is empty for a link, to which no answer decides anything.
	ticket string
	params *mcp.ElicitParams
}

// promptFor returns what this client can be asked about a result, or nil.
func (o *outlet) promptFor(ctx context.Context, in *incoming, result helve.Result) *prompt {
	if !isPending(result) || in.capabilities == nil {
		return nil
	}
	capabilities := in.capabilities()
	mayConfirm := o.confirms && canShowForms(capabilities)
	if !mayConfirm && !canOpenLinks(capabilities) {
		return nil
	}
	inquiry := awaiting.Inquiry{Operation: result.Operation}
	inquiry.Ask(ctx, o.tools)
	switch offer := inquiry.Offer; {
	case mayConfirm && offer.Ticket != "":
		noFields := json.RawMessage(`{"type":"object","properties":{}}`)
		params := &mcp.ElicitParams{Mode: "form", Message: offer.Question, RequestedSchema: noFields}
		return &prompt{operation: result.Operation, ticket: offer.Ticket, params: params}
	case canOpenLinks(capabilities) && offer.Link != "":
		params := &mcp.ElicitParams{Mode: "url", Message: "This waits for approval: " + offer.Subject, URL: offer.Link}
		return &prompt{operation: result.Operation, params: params}
	}
	return nil
}

// inquiry returns what to ask the governor, once the client has answered. A nil answer is none.
func (o *outlet) inquiry(p *prompt, answer *mcp.ElicitResult) *awaiting.Inquiry {
	inquiry := &awaiting.Inquiry{Operation: p.operation}
	if answer == nil {
		return inquiry
	}
	accepted := answer.Action == "accept"
	if accepted {
		inquiry.Wait = outcomeWait
	}
	// Closing the dialog is "cancel", which leaves the operation to be decided elsewhere.
	if o.confirms && p.ticket != "" && (accepted || answer.Action == "decline") {
		inquiry.Decision = &awaiting.Decision{Ticket: p.ticket, Approved: accepted}
	}
	return inquiry
}

// inputRequired asks a client of 2026-07-28, which then repeats its call with the answer.
func (p *prompt) inputRequired() *mcp.CallToolResult {
	result := new(inputRequiredResult())
	result.Content = []mcp.Content{}
	result.InputRequests = mcp.InputRequestMap{approvalKey: p.params}
	result.RequestState = strings.TrimSpace(p.operation + " " + p.ticket)
	return result
}

// resume answers that repeated call, and never runs it again. The client can forge the state,
// so the governor checks that the operation is the caller's, and that it signed the ticket.
func (o *outlet) resume(ctx context.Context, in *incoming) (helve.Result, error) {
	var p prompt
	p.operation, p.ticket, _ = strings.Cut(in.state, " ")
	answer, _ := in.responses[approvalKey].(*mcp.ElicitResult)
	result, found := o.inquiry(&p, answer).Ask(ctx, o.tools)
	if !found {
		return result, &jsonrpc.Error{
			Code:    jsonrpc.CodeInvalidParams,
			Message: "the operation in requestState was not found or could not be read; do not repeat the call, but ask " + awaiting.OutcomeTool,
		}
	}
	return result, nil
}

// ask asks an older client while its call waits, and returns what the operation has come to.
func (o *outlet) ask(ctx context.Context, in *incoming, p *prompt) (helve.Result, bool) {
	if p.ticket == "" {
		return o.offerLink(ctx, in, p)
	}
	asking, stop := until(in.wire, ctx)
	defer stop()
	answer, err := in.peer.Elicit(asking, p.params)
	if err != nil {
		answer = nil
	}
	return o.inquiry(p, answer).Ask(ctx, o.tools)
}

// offerLink waits for the operation while the client shows its link. It does not need the
// client's answer, which may go to another replica, but it stops waiting if that is a no.
func (o *outlet) offerLink(ctx context.Context, in *incoming, p *prompt) (helve.Result, bool) {
	p.params.ElicitationID = p.operation
	following, stopFollowing := until(ctx, o.lifetime)
	asking, stopAsking := until(in.wire, following)
	defer stopAsking()
	var asked sync.WaitGroup
	asked.Go(func() {
		answer, err := in.peer.Elicit(asking, p.params)
		if err != nil || answer.Action != "accept" {
			stopFollowing()
		}
	})
	inquiry := awaiting.Inquiry{Operation: p.operation, Wait: outcomeWait}
	result, found := inquiry.Ask(following, o.tools)
	stopFollowing()
	asked.Wait()
	if found && !isPending(result) {
		_ = in.peer.NotifyElicitationComplete(in.wire, &mcp.ElicitationCompleteParams{ElicitationID: p.operation}) // it only closes a dialog
	}
	return result, found
}

func isPending(result helve.Result) bool {
	return result.Failure != nil && result.Failure.Code == helve.CodePending
}
