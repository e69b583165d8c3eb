package helve

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/helve/helve/codec"
	"github.com/helve/helve/internal/gotypes/reflected"
	"github.com/helve/helve/internal/gotypes/shape"
	"github.com/helve/helve/internal/toolschema"
)

// ToolOption adds to a tool made by [Func] or [New] what a directive adds to a
// generated one.
type ToolOption struct {
	// apply gets the tool's *Binding, whose type arguments only the tool knows.
	apply func(def *Definition, binding any) error
}

// WithConverter makes a model see convert's result in place of the tool's. Out
// is the tool's result type, which for [New] is any.
func WithConverter[Out, Shown any](convert func(context.Context, Out) (Shown, error)) ToolOption {
	return ToolOption{func(def *Definition, binding any) (err error) {
		b, ok := binding.(convertible[Out])
		if !ok {
			return fmt.Errorf("the converter takes a %s, which is not the tool's result type", reflect.TypeFor[Out]())
		}
		var encode func(*codec.Writer, *Shown)
		encode, def.OutputSchema, err = reflectResult[Shown]()
		present := presenter(encode)
		b.setConvert(func(ctx context.Context, result Out) (any, error) {
			shown, err := convert(ctx, result)
			if err != nil {
				return nil, err
			}
			out, err := present(&shown)
			return converted{out, &shown}, err
		})
		return err
	}}
}

// convertible is a binding whose result is an Out, whatever its arguments are.
type convertible[Out any] interface {
	setConvert(func(context.Context, Out) (any, error))
}

var _ = (*Binding[any, any]).setConvert // linters see no use through a generic interface

func (b *Binding[In, Out]) setConvert(convert func(context.Context, Out) (any, error)) {
	b.Convert = convert
}

// WithUndo says how a durable gate can take a call back, given its result and
// arguments. The result is stored as JSON and read back. For [New], In is
// json.RawMessage and Out is any.
//
// Only JSON is kept. A field that is unexported or tagged `json:"-"` comes back as its zero
// value, and nothing warns of that. Read what the undo needs with [WithBefore] instead.
//
// An undo is retried until it succeeds, so repeating it must be harmless.
func WithUndo[In, Out any](undo func(ctx context.Context, result Out, args In) error) ToolOption {
	return ToolOption{func(_ *Definition, binding any) error {
		b, ok := binding.(*Binding[In, Out])
		if !ok {
			return fmt.Errorf("the undo takes a %s and a %s, which are not the tool's result and argument types",
				reflect.TypeFor[Out](), reflect.TypeFor[In]())
		}
		b.Undo = func(ctx context.Context, out Out, in *In) error { return undo(ctx, out, *in) }
		if b.Encode == nil || b.Restore != nil { // generated code brings its own
			return nil
		}
		stored, err := reflected.Shape[Out](shape.Stored)
		b.Restore = reflected.Decoder[Out](stored)
		return err
	}}
}

// WithUndoCheck lets a tool say that one of its calls cannot be undone, as when
// the result lacks the id that the undo needs. It gets both as JSON.
func WithUndoCheck(check func(result, args json.RawMessage) error) ToolOption {
	return ToolOption{func(_ *Definition, binding any) error {
		binding.(interface {
			setUndoCheck(func(result, args json.RawMessage) error)
		}).setUndoCheck(check)
		return nil
	}}
}

func (b *Binding[In, Out]) setUndoCheck(check func(result, args json.RawMessage) error) {
	b.undoCheck = check
}

// WithUndoTarget says what a tool acts on, for one whose [Definition.Target] also covers
// details that an undo can do without. A call can be undone while this target is the same.
func WithUndoTarget(target string) ToolOption {
	return ToolOption{func(_ *Definition, binding any) error {
		binding.(interface{ setUndoTarget(string) }).setUndoTarget(target)
		return nil
	}}
}

func (b *Binding[In, Out]) setUndoTarget(target string) { b.undoTarget = target }

func init() {
	toolschema.Option = func(hints toolschema.Hints) any {
		return ToolOption{func(_ *Definition, binding any) error {
			binding.(*Binding[json.RawMessage, any]).schemaHints = hints
			return nil
		}}
	}
}
