package govern

import (
	"context"
	"errors"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/gotypes/reflected"
	"github.com/helve/helve/internal/gotypes/shape"
	"github.com/helve/helve/internal/ledger"
)

type outcomeRequest struct {
	ID   string `json:"id" helve:"description=The id of the operation."`
	Wait int    `json:"wait_seconds" helve:"default=0,min=0,max=50,description=How long to wait for it to end."`
}

type outcome struct {
	ID       string          `json:"id"`
	Tool     string          `json:"tool"`
	State    State           `json:"state"`
	Progress *helve.Progress `json:"progress,omitempty"`
	// SupersededBy is the operation that took its place when a person edited it.
	SupersededBy string `json:"supersededBy,omitempty"`
	Note         string `json:"note,omitempty"`
	// Result is the tool's JSON, or else its text.
	Result any `json:"result,omitempty"`
}

var undoNotes = map[State]string{
	Undoing: "It ran, and a person is now undoing it.", Undone: "It ran, and a person has since undone it.", UndoFailed: "It ran. A person tried to undo it, and that failed.",
}

// outcomeTool returns the tool with which a model follows an operation.
func (g *Governor) outcomeTool() helve.Tool {
	def := helve.Definition{
		Name:        outcomeName,
		Description: "Tells what has become of a call that was answered with an operation id: whether it still waits, was denied, or has run, and its result.",
		Risk:        helve.R0,
		Idempotent:  true,
		Metadata:    helve.Metadata{"priority": 1},
	}
	described, _ := reflected.Shape[outcome](shape.Output) // the type is fixed
	def.OutputSchema = shape.Schema(described, shape.Output).Append(nil)
	tool, err := helve.Func(def, g.outcome)
	if err != nil {
		panic(err) // the tool is fixed
	}
	return tool
}

// outcome returns an outcome, with any images and files of the result attached.
func (g *Governor) outcome(ctx context.Context, in outcomeRequest) (any, error) {
	op, err := g.loadForCaller(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	if in.Wait > 0 {
		op = g.waitAtMost(ctx, op, time.Duration(in.Wait)*time.Second, State.hasEnded)
	}

	out := outcome{ID: op.ID, Tool: op.Tool, State: op.State, Progress: op.Progress, SupersededBy: op.SupersededBy, Note: undoNotes[op.State]}
	result, notes := op.answer().SplitNotes()
	switch {
	case result.Failure != nil:
		out.Note = result.Failure.Error()
	case result.JSON() != nil:
		out.Result = result.JSON()
	default:
		out.Result = result.Text()
	}
	answer := accepted.Answer{Value: out, Notes: notes}
	for _, c := range result.Content() {
		if c.Data != nil {
			answer.Attachments = append(answer.Attachments, accepted.Part{Kind: string(c.Kind), Data: c.Data, MIMEType: c.MIMEType, URI: c.URI})
		}
	}
	return answer, nil
}

// loadForCaller returns one of the caller's own operations with its ending. Its errors are for a model.
func (g *Governor) loadForCaller(ctx context.Context, id string) (*operation, error) {
	op, err := g.load(ctx, id, partEnding)
	if errors.Is(err, ErrNotFound) || err == nil && !op.isKnownTo(ctx) {
		return nil, ErrNotFound
	}
	if err != nil {
		g.log.ErrorContext(ctx, "helve: an operation could not be read", "error", err)
		return nil, errors.New("the operation could not be read. Try again later")
	}
	return op, nil
}

// isKnownTo reports whether the context's caller may learn what became of the operation.
func (op *operation) isKnownTo(ctx context.Context) bool {
	by, _ := helve.PrincipalFrom(ctx)
	return op.Principal.ID == by.ID && op.isInTenantOf(by) && ledger.Reaches(ctx, op.Tool)
}
