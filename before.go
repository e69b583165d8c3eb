package helve

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/rpcstatus"
)

// This file reads the subject of a write. Such a read is a call like any other: the views
// of the write's caller must show its tool, and it passes the gate, which records it.

// subjectTimeout bounds such a read, since a write waits for it.
const subjectTimeout = 15 * time.Second

// readSubject makes a read on behalf of a write.
func (r *Request) readSubject(ctx context.Context, read *change.Read) change.Reading {
	e, refusal := r.readerFor(read)
	if e == nil {
		return refusal
	}
	// A read that has a function of its own needs its arguments only for rules and records.
	arguments := r.arguments().Tree
	if read.Run != nil {
		arguments = r.maskedTree()
	}
	arguments, err := read.Arguments(arguments)
	if err != nil {
		return change.Reading{Status: change.Failed, Problem: r.Scrub(err.Error())}
	}
	if r.storedFor != nil && !r.isPrepared {
		var failure *Failure
		if ctx, failure = r.prepare(ctx); failure != nil {
			return change.Reading{Status: change.Failed, Problem: failure.Message}
		}
	}
	ctx, cancel := context.WithTimeout(context.WithValue(ctx, listenerKey{}, nil), subjectTimeout)
	defer cancel()

	req := r.registry.newRequest(e, &Call{Name: e.def.Name, Conversation: r.Call().Conversation})
	req.onBehalfOf = r
	var result Result
	req.dispatch(ctx, arguments.Append(nil), &result)
	reading := r.readingOf(req, result)
	if r.storedFor != nil && result.Failure != nil && errors.Is(result.Failure, change.ErrNotConnected) {
		r.notConnected = result.Failure
		reading.FailsWrite = true
	}
	return reading
}

// readerFor returns the tool that makes a read, or nil and the reason.
func (r *Request) readerFor(read *change.Read) (*entry, change.Reading) {
	forbidden := change.Reading{Status: change.Forbidden, Problem: "this caller may not use the tool that reads it"}
	e := r.registry.find(read.Tool)
	switch {
	case e != nil && (e.def.Risk == R5 || r.visible != nil && !r.visible.shows(&e.def)):
		return nil, forbidden
	case e != nil && !e.def.Risk.IsRead() && (read.Run == nil || e.def.Risk != Unrated):
		forbidden.Problem = fmt.Sprintf("%s is rated %s, and only a read can be made unasked", read.Tool, e.def.Risk.Effective())
		return nil, forbidden
	case read.Run == nil && e == nil:
		return nil, change.Reading{Status: change.Failed, Problem: "there is no tool named " + read.Tool}
	case read.Run == nil:
		return e, change.Reading{}
	}

	// Rules see the tool of that name if there is one, and otherwise the write's metadata.
	def := Definition{Name: read.Tool, Risk: R1, Metadata: r.entry.def.Metadata, Timeout: subjectTimeout}
	if e != nil {
		def.Name = e.def.Name
		def.FormerName = e.def.FormerName
		def.Metadata = e.def.Metadata
	}
	def.InputSchema = json.RawMessage(`{"type":"object"}`)
	own := bind(def, Binding[json.RawMessage, any]{
		takeText: func(string, *json.RawMessage) {},
		Run:      func(ctx context.Context, _ *json.RawMessage) (any, error) { return read.Run(ctx, r.arguments().Tree) },
		Convert:  func(_ context.Context, out any) (any, error) { return out, nil },
	})
	own.tool.schema = anyObject
	own.tool.secretOutput = func() (*arguments.Schema, error) { return compileIfSecret(read.OutputSchema) }
	return &entry{tool: own.tool, def: own.tool.def}, change.Reading{}
}

var anyObject = sync.OnceValues(func() (*arguments.Schema, error) { return compile(json.RawMessage(`{"type":"object"}`)) })

// passingCodes do not say that a caller may not make a read, although it was not made.
var passingCodes = []Code{CodeInvalidArguments, CodeInternal, CodeTimeout, CodeCanceled, CodeRateLimited}

// readingOf returns what a read's result says of the subject.
func (r *Request) readingOf(read *Request, result Result) change.Reading {
	if failure := result.Failure; failure != nil {
		reading := change.Reading{Status: change.Failed, Problem: fmt.Sprintf("%.500s", r.Scrub(failure.Error()))}
		hasRun := read.used.Load()
		if errors.Is(failure, change.ErrNotFound) || hasRun && rpcstatus.IsNotFound(failure) {
			reading.Status = change.Absent
		} else if !hasRun && !slices.Contains(passingCodes, failure.Code) {
			// Middleware or the gate has refused it.
			reading.Status = change.Forbidden
		}
		return reading
	}
	if result.extras != nil && result.extras.unfit != "" {
		return change.Reading{Status: change.Failed, Problem: result.extras.unfit}
	}
	result.limit = 0
	if structured := result.beside().Structured; structured != nil {
		result.output = output{text: structured.String(), isJSON: true}
	}
	value := result.subject(result.text)
	shown := result.subject(read.MaskedResult(result)).Clone()
	shown.Walk(func(v *jsontree.Value) {
		if v.Is(jsontree.String) {
			v.Text = r.Scrub(v.Text)
		}
	})
	return change.Reading{Status: change.Found, Value: value, Shown: shown}
}

// subject returns the text of an output, masked or not, as templates and previews read it.
// Plain text is the field "content".
func (o output) subject(text string) *jsontree.Value {
	if value, err := jsontree.Parse(text); err == nil && o.isJSON {
		return value
	}
	return jsontree.NewObject().Set("content", jsontree.NewString(text))
}
