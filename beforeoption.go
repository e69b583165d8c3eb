package helve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/naming"
)

// WithBefore says how to read the thing that a call changes. A gate then shows the approver
// each field of it that an argument of the same name changes, asks again if one of those
// moves before the call runs, and refuses an undo that would overwrite a later change.
//
// It must change nothing. It runs as the call's principal, and returns [ErrNotFound] if there
// is no such thing. Rules and records know it by the tool's name followed by "_before".
func WithBefore[In, Before any](read func(ctx context.Context, args In) (Before, error)) ToolOption {
	return ToolOption{func(def *Definition, binding any) error {
		b, ok := binding.(planned[In])
		if !ok {
			return fmt.Errorf("the before takes a %s, which is not the tool's argument type", reflect.TypeFor[In]())
		}
		encode, schema, err := beforeEncoder[Before](binding)
		if err != nil {
			return err
		}
		plan := b.editPlan()
		plan.Fields = declaredFields(schema)
		plan.BeforeNote = "a Go function"
		plan.Before = &change.Read{
			Tool:         naming.Fit(def.Name+"_before", naming.MaxLength),
			Arguments:    pickArguments(nil),
			OutputSchema: schema.Append(nil),
			Run: func(ctx context.Context, write *jsontree.Value) (any, error) {
				before, err := read(ctx, b.decodeArguments(write))
				if err != nil {
					return nil, err
				}
				if v := reflect.ValueOf(&before).Elem(); v.Kind() == reflect.Pointer && v.IsNil() {
					return nil, ErrNotFound
				}
				return Converted(&before, encode)
			},
		}
		return nil
	}}
}

// WithBeforeName follows [WithBefore], and gives the name by which rules and records know that
// read, and the arguments that they see. If a tool has that name, the read is made only for a
// caller who may use the tool.
func WithBeforeName(name string, arguments ...string) ToolOption {
	return ToolOption{func(_ *Definition, binding any) error {
		plan := binding.(planEditor).editPlan()
		if plan.Before == nil {
			return errors.New("WithBeforeName must follow WithBefore")
		}
		plan.BeforeNote = name
		plan.Before.Tool = name
		plan.Before.Arguments = pickArguments(arguments)
		return naming.Check(name)
	}}
}

// pickArguments returns the named arguments of a write.
func pickArguments(names []string) func(*jsontree.Value) (*jsontree.Value, error) {
	return func(write *jsontree.Value) (*jsontree.Value, error) {
		picked := jsontree.NewObject()
		for _, name := range names {
			if value := write.Get(name); value != nil {
				picked.Set(name, value)
			}
		}
		return picked, nil
	}
}

// WithWatch names further fields of what [WithBefore] reads, by dotted paths. An approved call
// does not run if one of them has moved, as when a commit is pushed before a merge.
func WithWatch(paths ...string) ToolOption {
	return ToolOption{func(_ *Definition, binding any) error {
		plan := binding.(planEditor).editPlan()
		plan.Watch = append(plan.Watch, paths...)
		return nil
	}}
}

// WithPreview words the preview of a tool that has [WithBefore]. Its subject and changes, if
// it gives any, take the place of Helve's own. They must hold no secret but the call's own,
// which Helve masks.
func WithPreview[In, Before any](word func(ctx context.Context, args In, before Before) (Preview, error)) ToolOption {
	return ToolOption{func(_ *Definition, binding any) error {
		b, ok := binding.(planned[In])
		if !ok {
			return fmt.Errorf("the preview takes a %s, which is not the tool's argument type", reflect.TypeFor[In]())
		}
		decode, err := beforeDecoder[Before](binding)
		b.editPlan().Word = func(ctx context.Context, write, stored *jsontree.Value) (_ Preview, err error) {
			defer func() {
				if recover() != nil {
					err = errors.New("it panicked")
				}
			}()
			before, err := decode(stored)
			if err != nil {
				return Preview{}, err
			}
			return word(ctx, b.decodeArguments(write), before)
		}
		return err
	}}
}

// WithRestore is [WithUndo] for an undo that also needs what [WithBefore] read just before the
// call ran. That is stored as JSON and read back. The call counts as undone only once the
// fields that it changed hold their earlier values again.
//
// Only JSON is kept: a field that is unexported or tagged `json:"-"` comes back as its zero value.
func WithRestore[In, Out, Before any](undo func(ctx context.Context, result Out, args In, before Before) error) ToolOption {
	return ToolOption{func(def *Definition, binding any) error {
		decode, err := beforeDecoder[Before](binding)
		if err != nil {
			return err
		}
		binding.(planEditor).editPlan().Restores = true
		return WithUndo(func(ctx context.Context, result Out, args In) error {
			before, err := decode(change.StateFrom(ctx).Before)
			if err != nil {
				return fmt.Errorf("what was read before the call no longer fits its Go type: %w", err)
			}
			return undo(ctx, result, args, before)
		}).apply(def, binding)
	}}
}

// planEditor is a binding, whatever its types are.
type planEditor interface {
	editPlan() *change.Plan
	// beforeForm points to a beforeForm, or to nil.
	beforeForm() *any
}

// planned is a binding whose arguments are an In.
type planned[In any] interface {
	planEditor
	decodeArguments(*jsontree.Value) In
}

var _ planned[any] = (*Binding[any, any])(nil)

func (b *Binding[In, Out]) editPlan() *change.Plan {
	if b.plan == nil {
		b.plan = new(change.Plan)
	}
	return b.plan
}

func (b *Binding[In, Out]) beforeForm() *any { return &b.before }

// decodeArguments returns a copy of its own of arguments that have been accepted.
func (b *Binding[In, Out]) decodeArguments(tree *jsontree.Value) In {
	f := frame[In, Out]{binding: b}
	f.review(tree.String())
	return f.in
}

// checkPlan refuses options that need a before, in a tool that has none.
func checkPlan(plan *change.Plan) error {
	if plan != nil && plan.Before == nil && (plan.Restores || plan.Word != nil || plan.Watch != nil) {
		return errors.New("a restore, a preview and a watch each need a before")
	}
	return nil
}

// setPlan gives a tool its plan, and says so in its definition.
func (t *tool) setPlan(plan *change.Plan) {
	t.plan = plan
	if plan == nil {
		return
	}
	t.def.Previewed = plan.Before != nil
	t.def.BeforeNote = plan.BeforeNote
	t.def.UndoNote = plan.UndoNote
	if plan.UndoCall != nil {
		t.def.Undoable = true
		t.def.Risk = t.def.Risk.Effective()
	}
}

func init() {
	change.Attach = func(made any, edit func(*change.Plan)) {
		t := made.(Tool).tool
		plan := cmp.Or(t.plan, new(change.Plan))
		edit(plan)
		t.setPlan(plan)
	}
}
