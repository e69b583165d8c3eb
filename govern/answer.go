package govern

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/helve/helve"
)

// outcomeName is the name of the tool with which a model follows an operation.
const outcomeName = "get_operation_outcome"

// answer tells a model where an operation stands.
func (g *Governor) answer(op *operation) (result helve.Result) {
	defer func() { result.Operation = op.ID }()
	const later = "Do not repeat the call; " + outcomeName + " gives its outcome."
	switch op.State {
	case Pending:
		who, where := "a person's approval", ""
		if op.Risk == helve.R4 {
			who = "the approval of two people"
		}
		if op.Link != "" {
			where = ", and that it is decided at " + op.Link + " "
		}
		return failure(helve.CodePending, "%s has not run yet. It waits for %s as operation %s. Tell the user so%s. %s", op.Tool, who, op.ID, where, later)
	case Approved, Running:
		return failure(helve.CodePending, "%s is under way as operation %s. %s", op.Tool, op.ID, later)
	case Unknown:
		return failure(helve.CodeOutcomeUnknown, "%s may or may not have taken effect. Do not repeat it; tell the user that a person must settle operation %s. Cause: %s", op.Tool, op.ID, op.Reason)
	case Denied:
		return failure(helve.CodeDenied, "%s did not run, and will not: %s. Do not repeat the call unless the user asks", op.Tool, op.Reason)
	case Expired:
		return failure(helve.CodeDenied, "%s did not run: no one approved it in time", op.Tool)
	}
	var end sealedEnd
	if err := g.keys.unseal(op, op.sealedEnd, &end); err != nil {
		return failure(helve.CodeInternal, "%s is %s, but %v. Do not repeat it", op.ID, op.State, err)
	}
	return end.result()
}

func ending(out helve.Outcome) sealedEnd {
	end := sealedEnd{Failure: out.Result.Failure, JSON: string(out.Result.JSON()), ReturnDirect: out.Result.ReturnDirect, Receipt: string(out.Receipt)}
	if end.Failure == nil && end.JSON == "" {
		end.Content = out.Result.Content()
	}
	return end
}

func (end sealedEnd) result() (result helve.Result) {
	// Neither can fail: both were results before.
	if end.JSON != "" {
		result, _ = helve.NewResult(json.RawMessage(end.JSON))
	} else if end.Content != nil {
		result, _ = helve.NewResult(end.Content)
	}
	result.Failure, result.ReturnDirect = end.Failure, end.ReturnDirect
	return result
}

type outcomeRequest struct {
	ID   string `json:"id" helve:"description=The id of the operation."`
	Wait int    `json:"wait_seconds" helve:"default=0,min=0,max=50,description=How long to wait for it to end."`
}

type outcome struct {
	ID       string          `json:"id"`
	Tool     string          `json:"tool"`
	State    State           `json:"state"`
	Progress *helve.Progress `json:"progress,omitempty"`
	Note     string          `json:"note,omitempty"`
	// Result is the tool's JSON, or else its text.
	Result any `json:"result,omitempty"`
}

var undoNotes = map[State]string{
	Undoing: "It ran, and a person is now undoing it.", Undone: "It ran, and a person has since undone it.", UndoFailed: "It ran. A person tried to undo it, and that failed.",
}

func (g *Governor) outcomeTool() helve.Tool {
	tool, err := helve.Func(helve.Definition{
		Name: outcomeName, Risk: helve.R0, Idempotent: true, Metadata: helve.Metadata{"priority": 1},
		Description: "Tells what has become of a call that was answered with an operation id: whether it still waits, was denied, or has run, and its result.",
	}, func(ctx context.Context, in outcomeRequest) (outcome, error) {
		by, _ := helve.PrincipalFrom(ctx)
		op, err := g.load(ctx, g.db, in.ID)
		if errors.Is(err, ErrNotFound) || err == nil && op.Principal.ID != by.ID {
			return outcome{}, ErrNotFound
		} else if err != nil {
			g.log.ErrorContext(ctx, "helve: an operation could not be read", "error", err)
			return outcome{}, errors.New("the operation could not be read. Try again later")
		}
		if in.Wait > 0 {
			op = g.waitFor(ctx, op, time.Duration(in.Wait)*time.Second)
		}
		out, result := outcome{ID: op.ID, Tool: op.Tool, State: op.State, Progress: op.Progress}, g.answer(op)
		out.Note = undoNotes[op.State]
		switch {
		case result.Failure != nil:
			out.Note = result.Failure.Error()
		case result.JSON() != nil:
			out.Result = result.JSON()
		default:
			out.Result = result.Text()
		}
		return out, nil
	})
	if err != nil {
		panic(err) // the tool is fixed
	}
	return tool
}
