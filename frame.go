package helve

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/helve/helve/codec"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/gotypes/reflected"
	"github.com/helve/helve/internal/gotypes/shape"
	"github.com/helve/helve/internal/jsontree"
)

// execution is the typed side of one run: its arguments and its result.
type execution interface {
	// request returns room for the Request, to save the hot path an allocation.
	request() *Request
	// recycle gives the frame, and its request, back to the tool.
	recycle()

	// decode is the fast path, and review the end of the careful one.
	decode(text string, maxDepth int) bool
	review(text string) []arguments.Rejection
	// clearArguments removes what a decode that gave up has left.
	clearArguments()

	// run calls the tool. Only a stream gives output here, even when it fails.
	run(context.Context, *Request) (*collector, error)
	// show returns what run produced, or why that cannot be shown. With noteSecrets, the
	// output also has what MaskedResult needs.
	show(noteSecrets bool) (output, error)
	// resultSecrets returns the fields of the result that are tagged secret.
	resultSecrets() []jsontree.Member

	// receipt returns what undo will need, or why the call cannot be undone.
	receipt(context.Context, *Request) (json.RawMessage, error)
	// restoreArguments decodes stored arguments for undo, or says why they no longer fit.
	restoreArguments(schema *arguments.Schema, stored *jsontree.Value) error
	undo(ctx context.Context, req *Request, receipt *jsontree.Value) error
}

// frame holds the decoded arguments and the result of one run. Frames are pooled.
type frame[In, Out any] struct {
	binding *Binding[In, Out]
	req     Request
	scope   *scope
	in      In
	out     Out
}

func (f *frame[In, Out]) request() *Request { return &f.req }

func (f *frame[In, Out]) recycle() {
	t := f.req.entry.tool
	*f = frame[In, Out]{binding: f.binding}
	t.frames.Put(f)
}

func (f *frame[In, Out]) decode(text string, maxDepth int) bool {
	return codec.Decode(text, maxDepth, &f.in, f.binding.Decode)
}

func (f *frame[In, Out]) clearArguments() { f.in = *new(In) }

func (f *frame[In, Out]) review(text string) []arguments.Rejection {
	if f.binding.takeText != nil {
		f.binding.takeText(text, &f.in)
		return nil
	}
	f.clearArguments()
	return arguments.Review(text, &f.in, f.binding.Decode)
}

func (f *frame[In, Out]) run(ctx context.Context, req *Request) (_ *collector, err error) {
	f.scope = req.newScope(ctx)
	if f.binding.Stream != nil {
		return f.stream(req.registry.limits.ResultBytes, req.isWatched())
	}
	f.out, err = f.binding.Run(f.scope, &f.in)
	return nil, err
}

func (f *frame[In, Out]) stream(limit int, noteSecrets bool) (*collector, error) {
	items := f.binding.Stream(f.scope, &f.in)
	c := &collector{limit: max(limit, maxCollected)}
	if items == nil {
		return c, nil
	}
	for item, err := range items {
		if err != nil {
			return c, err
		}
		f.out = item
		if out, err := f.show(noteSecrets); err != nil {
			c.unshown = err // the tool's work goes on all the same
		} else {
			c.add(out)
			f.scope.emit(Event{Item: &Result{output: out, limit: limit}})
		}
		if err := f.scope.Err(); err != nil {
			return c, err
		}
	}
	return c, nil
}

func (f *frame[In, Out]) show(noteSecrets bool) (output, error) {
	switch {
	case f.binding.Convert != nil:
		return f.showConverted(noteSecrets)
	case noteSecrets:
		out, err := f.binding.present(&f.out)
		return out.withSecrets(f.resultSecrets()), err
	}
	return f.binding.present(&f.out)
}

func (f *frame[In, Out]) resultSecrets() []jsontree.Member { return reflected.SecretsAt(&f.out) }

func (f *frame[In, Out]) showConverted(noteSecrets bool) (output, error) {
	shown, err := f.binding.Convert(f.scope, f.out)
	if err != nil {
		return output{}, err
	}
	c, encoded := shown.(converted)
	if !encoded {
		c.value = shown
		c.output, err = outputOf(shown)
	}
	if err != nil || !noteSecrets {
		return c.output, err
	}
	return c.output.withSecrets(reflected.Secrets(c.value)).withSecrets(secretsOfConverted(f.out)), nil
}

func (f *frame[In, Out]) receipt(ctx context.Context, req *Request) (receipt json.RawMessage, err error) {
	b := f.binding
	text := "null"
	if b.Undo == nil {
		return nil, errors.New("the tool declares no undo")
	}
	if answer, ok := any(f.out).(accepted.Answer); ok && answer.Receipt != nil {
		return answer.Receipt(ctx)
	}
	if b.Encode != nil {
		if text, err = codec.Encode(&f.out, b.Encode); err != nil {
			return nil, fmt.Errorf("its result could not be stored: %w", err)
		}
	}
	if b.undoCheck != nil {
		if err := b.undoCheck(json.RawMessage(text), req.Arguments()); err != nil {
			return nil, err
		}
	}
	return json.RawMessage(text), nil
}

func (f *frame[In, Out]) restoreArguments(schema *arguments.Schema, stored *jsontree.Value) error {
	if f.binding.takeText != nil {
		f.binding.takeText(stored.String(), &f.in)
		return nil
	}
	return arguments.Restore(schema, stored, &f.in, f.binding.Decode)
}

func (f *frame[In, Out]) restoreResult(receipt *jsontree.Value) error {
	if f.binding.Restore == nil {
		return nil
	}
	// The tool's output schema will not do: it may describe what a converter returns.
	t, mistakes := reflected.Shape[Out](shape.Output)
	layout := shape.Schema(t, shape.Output)
	if mistakes != nil {
		layout = jsontree.NewObject() // only directives describe the type, so only its decoder can judge
	}
	schema, err := arguments.Compile(layout)
	if err != nil {
		return err
	}
	return arguments.Restore(schema, receipt, &f.out, f.binding.Restore)
}

func (f *frame[In, Out]) undo(ctx context.Context, req *Request, receipt *jsontree.Value) error {
	if err := f.restoreResult(receipt); err != nil {
		return fmt.Errorf("the stored result no longer fits its Go type: %w", err)
	}
	f.scope = req.newScope(ctx)
	return f.binding.Undo(f.scope, f.out, &f.in)
}
