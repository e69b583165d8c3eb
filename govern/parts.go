package govern

import (
	"encoding/json"
	"slices"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/keyring"
	"github.com/helve/helve/internal/store"
)

// The parts of an operation. Each is sealed and stored by itself, so that a change of state
// rewrites none of them, and a list loads only the one that it shows.
const (
	// partArguments has the arguments with their secrets masked.
	partArguments = "arguments"
	// partSecrets has them as they run, if that differs. It goes once nothing can need it.
	partSecrets = "secrets"
	// partBefore has the subject as it was last read, until the outcome is certain.
	partBefore = "before"
	// partEnding has an ending.
	partEnding = "ending"
	// partNotification, followed by an id, has the operation as it was at some change,
	// until a listener has been told.
	partNotification = "notification:"
)

// setPart changes a part when the operation is next saved. Nil deletes it.
func (op *operation) setPart(name string, data []byte) {
	if op.parts == nil {
		op.parts = map[string][]byte{}
	}
	op.parts[name] = data
	if !slices.Contains(op.changed, name) {
		op.changed = append(op.changed, name)
	}
}

func (t *txn) saveParts(op *operation) {
	for _, name := range op.changed {
		if op.parts[name] == nil {
			t.DeletePart(op.ID, name)
			continue
		}
		part := store.Part{Operation: op.ID, Name: name}
		part.Sealed = t.Ring.Seal(part.Binding(), op.parts[name])
		t.PutPart(part)
	}
	op.changed = nil
}

// mayBeCalled reports whether the operation's tool may yet be called for it, to run or to undo.
func (op *operation) mayBeCalled() bool { return op.State.takesRepeats() || op.Undoable }

// storedCall returns the call of an operation that was loaded with its arguments and
// secrets. Its idempotency key is the operation's id, the same at each try.
func (op *operation) storedCall() (helve.StoredCall, error) {
	arguments := op.parts[partArguments]
	if op.HasSecrets {
		arguments = op.parts[partSecrets]
	}
	if arguments == nil {
		return helve.StoredCall{}, keyring.ErrNotAuthentic
	}
	return helve.StoredCall{
		Call:        helve.Call{ID: op.CallID, Name: op.Tool, Arguments: arguments, Conversation: op.Conversation, IdempotencyKey: op.ID},
		Fingerprint: op.Fingerprint,
		Target:      op.Target,
		TrustTarget: op.Forced,
		Principal:   op.Principal,
	}, nil
}

// ending is what came of an operation. Its JSON is part of the storage format.
type ending struct {
	Failure      *helve.Failure  `json:"failure,omitempty"`
	JSON         string          `json:"json,omitempty"`
	Content      []helve.Content `json:"content,omitempty"`
	Notes        []string        `json:"notes,omitempty"`
	ReturnDirect bool            `json:"returnDirect,omitempty"`
	Receipt      string          `json:"receipt,omitempty"`
	// These are those of an accepted.Beside.
	Structured string          `json:"structured,omitempty"`
	Meta       json.RawMessage `json:"meta,omitempty"`
	OnText     json.RawMessage `json:"onText,omitempty"`
}

func endingOf(out helve.Outcome) ending {
	result, notes := out.Result.SplitNotes()
	end := ending{
		Failure:      result.Failure,
		JSON:         string(result.JSON()),
		Notes:        notes,
		ReturnDirect: result.ReturnDirect,
		Receipt:      string(out.Receipt),
	}
	if end.Failure == nil && end.JSON == "" {
		end.Content = result.Content()
	}
	beside := accepted.BesideOf(result)
	end.Meta = beside.Meta
	end.OnText = beside.OnText
	if beside.Structured != nil {
		end.Structured = beside.Structured.String()
	}
	return end
}

func (op *operation) setEnding(end ending) { op.setPart(partEnding, marshal(end)) }

func (op *operation) ending() (end ending, _ error) {
	if op.parts[partEnding] == nil {
		return end, keyring.ErrNotAuthentic
	}
	err := json.Unmarshal(op.parts[partEnding], &end)
	return end, err
}

func (end ending) result() (result helve.Result) {
	answer := accepted.Answer{Value: end.Content, Notes: end.Notes, Beside: accepted.Beside{Meta: end.Meta, OnText: end.OnText}}
	if end.Structured != "" {
		answer.Structured = jsontree.MustParse(end.Structured)
	}
	if end.JSON != "" {
		answer.Value = json.RawMessage(end.JSON)
	}
	if end.JSON != "" || end.Content != nil {
		result, _ = helve.NewResult(answer) // it was a result before
	}
	result.Failure = end.Failure
	result.ReturnDirect = end.ReturnDirect
	return result
}
