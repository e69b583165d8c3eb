package change

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/secret"
)

// ErrChecked is in the error of an undo that a check has stopped or found wanting. Trying
// again would not help, so a person must look.
var ErrChecked = errors.New("a check of the subject failed")

type checkedError struct{ error }

func (checkedError) Is(target error) bool { return target == ErrChecked }

// Checked returns an error that is [ErrChecked].
func Checked(format string, args ...any) error { return checkedError{fmt.Errorf(format, args...)} }

// Receipt is what an undo needs. What Marshal returns is part of the storage format.
type Receipt struct {
	// Own is the receipt of the tool's own undo, or the result for an UndoCall.
	Own    *jsontree.Value
	Before *jsontree.Value
	// Left has what the write left in each field that it changed, by the field's JSON Pointer.
	Left []jsontree.Member
}

// envelopeKey is the only key of a receipt that holds more than the tool's own.
const envelopeKey = "helve/change"

// Marshal returns the receipt as JSON.
func (r Receipt) Marshal() []byte {
	if r.Before == nil && r.Own.Get(envelopeKey) == nil {
		return r.Own.Append(nil)
	}
	inner := jsontree.NewObject().Set("own", r.Own).Set("left", &jsontree.Value{Kind: jsontree.Object, Members: r.Left})
	if r.Before != nil {
		inner.Set("before", r.Before)
	}
	return jsontree.NewObject().Set(envelopeKey, inner).Append(nil)
}

// ParseReceipt reads what Marshal returned.
func ParseReceipt(text []byte) (Receipt, error) {
	tree, err := jsontree.Parse(string(text))
	inner := tree.Get(envelopeKey)
	if err != nil || inner == nil {
		return Receipt{Own: tree}, err
	}
	return Receipt{Own: inner.Get("own"), Before: inner.Get("before"), Left: inner.Get("left").Fields()}, nil
}

// Receipt returns what the undo of a write that has just succeeded will need, or why there
// can be none. It reads the subject again, since a service may not store what it was sent.
func (w *Write) Receipt(ctx context.Context, before Reading, own, result *jsontree.Value) (Receipt, error) {
	if why := w.noUndo(before); why != "" {
		return Receipt{}, errors.New(why)
	}
	r := Receipt{Own: own}
	if w.Plan.UndoCall != nil {
		if _, err := w.Plan.UndoCall.Fill(Values{w.Arguments, own, before.Value}); err != nil {
			return r, fmt.Errorf("its undo cannot be made: %w", err)
		}
	}
	if before.Status != Found {
		return r, nil
	}
	r.Before = before.Value
	fields := w.fields(before.Value)
	if fields == nil {
		return r, nil
	}
	after := w.ReadBefore(ctx)
	for _, f := range fields {
		old := before.Value.At(f.Path...)
		if left, changed := w.left(f, old, after, result); changed {
			r.Left = append(r.Left, jsontree.Member{Key: jsontree.Pointer(f.Path...), Value: left})
		}
	}
	return r, nil
}

// left returns what a write left in a field, and whether that is a change.
func (w *Write) left(f Field, old *jsontree.Value, after Reading, result *jsontree.Value) (left *jsontree.Value, changed bool) {
	sent := w.Arguments.At(f.Argument...)
	answered := result.At(f.Path...)
	read := after.Value.At(f.Path...)
	switch {
	case after.Status == Found && Equal(read, sent):
		left = sent
	case after.Status == Found && Equal(read, old) && !w.Plan.Restores:
		// The argument is only named like the field. For a restore it does set the field,
		// so there the read may be lagging.
		return nil, false
	case answered != nil:
		left = answered // which, unlike the read, cannot be someone else's edit
	case after.Status == Found && !Equal(read, old):
		left = cmp.Or(read, jsontree.NewNull())
	default:
		left = sent
	}
	return left, !Equal(left, old)
}

// Undo calls undo, if the fields that the write changed still hold what it left. If the
// undo restores them, it then makes sure that the earlier values are back.
func (w *Write) Undo(ctx context.Context, r Receipt, how Undoing, undo func(context.Context) error) error {
	state := &State{Before: r.Before, Read: w.Read, Undoing: how}
	if w.Plan.Restores && r.Before == nil {
		return Checked("its undo puts back earlier values, and none were read before it ran")
	}
	for _, m := range r.Left {
		state.Changed = append(state.Changed, jsontree.SplitPointer(m.Key))
	}
	if r.Left == nil {
		return undo(WithState(ctx, state))
	}
	if w.Plan.Before == nil && !how.Force {
		return Checked("the tool no longer reads what it acts on, so later changes cannot be seen. Nothing was sent")
	}

	now := w.ReadBefore(ctx)
	state.Now = now.Value
	if now.Status == Found && (how.Retry || w.Plan.Restores) && r.notBack(now) == "" {
		return nil
	}
	if !how.Force {
		if err := w.checkUnchanged(r, now); err != nil {
			return err
		}
	}
	if err := undo(WithState(ctx, state)); err != nil || !w.Plan.Restores {
		return err
	}
	return w.checkRestored(ctx, r)
}

func (w *Write) checkUnchanged(r Receipt, now Reading) error {
	switch now.Status {
	case Failed:
		return errors.New("what it acts on could not be read, so nothing was sent: " + now.Problem)
	case Absent, Forbidden:
		return Checked("what it acts on could not be read, so nothing was sent: %s", now.Problem)
	}
	var moved []string
	for _, m := range r.Left {
		path := jsontree.SplitPointer(m.Key)
		if !Equal(m.Value, now.Value.At(path...)) {
			moved = append(moved, fmt.Sprintf("%s is now %s, where this call left %s", strings.Join(path, "."), w.quote(now, path, now.Shown.At(path...)), w.quote(now, path, m.Value)))
		}
	}
	if moved == nil {
		return nil
	}
	return Checked("it has changed since, so nothing was sent: %s. Undo the later change first, or force this undo", shorten(strings.Join(moved, "; "), 2000))
}

// quote returns a field's value for a message, unless the field is a secret.
func (w *Write) quote(now Reading, path []string, value *jsontree.Value) string {
	hidden := isMasked(now.Shown, path) || secret.IsField(path[len(path)-1])
	hidden = hidden || !Equal(now.Shown.At(path...), now.Value.At(path...))
	for _, f := range w.fields(now.Value) {
		if slices.Equal(f.Path, path) && !Equal(w.Masked.At(f.Argument...), w.Arguments.At(f.Argument...)) {
			hidden = true
		}
	}
	switch {
	case hidden:
		return secret.Masked
	case value == nil:
		return "absent"
	}
	return shorten(string(raw(value)), 200)
}

// restorePatience is how long a service may take to show a restore, in steps.
var restorePatience = []time.Duration{0, 200 * time.Millisecond, time.Second}

func (w *Write) checkRestored(ctx context.Context, r Receipt) (err error) {
	for _, wait := range restorePatience {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
		now := w.ReadBefore(ctx)
		if now.Status != Found {
			err = errors.New("the undo was sent, and its effect could not be read: " + now.Problem)
			continue
		}
		fields := r.notBack(now)
		if fields == "" {
			return nil
		}
		err = Checked("the undo was sent, but the earlier value is not back in %s", fields)
	}
	return err
}

// notBack lists the changed fields that do not hold their earlier values.
func (r Receipt) notBack(now Reading) string {
	var fields []string
	for _, m := range r.Left {
		path := jsontree.SplitPointer(m.Key)
		if !Equal(r.Before.At(path...), now.Value.At(path...)) {
			fields = append(fields, strings.Join(path, "."))
		}
	}
	return shorten(strings.Join(fields, ", "), 500)
}
