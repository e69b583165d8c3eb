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

// ErrNotSent is in the error of a try that could not read its subject, and so sent nothing.
var ErrNotSent = errors.New("nothing was sent")

// Undo calls undo, if the fields in the receipt still hold what the write left. If the
// undo restores them, it then makes sure that the earlier values are back.
func (w *Write) Undo(ctx context.Context, r Receipt, how Undoing, undo func(context.Context) error) error {
	if w.Plan.Restores && r.Before == nil {
		return Checked("its undo puts back earlier values, and none were read before it ran")
	}
	state := &State{Before: r.Before, Read: w.Read, Changed: r.changed(), Undoing: how}
	if r.Left == nil && r.Unread == "" {
		return undo(WithState(ctx, state))
	}
	if w.Plan.Before == nil && !how.Force {
		return Checked("the tool no longer reads what it acts on, so later changes cannot be seen. Nothing was sent")
	}

	now := w.ReadBefore(ctx)
	state.Now = now.Value
	// Any other restore may have more to do than Helve can see, so it is called all the same.
	isDoneIfBack := w.Plan.CheckRestore != nil || how.Retry && !w.Plan.Restores
	if isDoneIfBack && now.Status == Found && r.isBack(now) {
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
	switch {
	case now.Status == r.Unread:
		return nil
	case now.Status == Failed:
		return fmt.Errorf("what it acts on could not be read, so %w: %s", ErrNotSent, now.Problem)
	case now.Status != Found:
		return Checked("what it acts on could not be read, so nothing was sent: %s", now.Problem)
	case r.Unread != "" && !r.isBack(now):
		return Checked("what it acts on was gone or unreadable after the call and is there now, so nothing was sent. Look at it, and force this undo if it may be overwritten")
	case r.Unread != "":
		return nil
	}
	var moved []string
	for _, m := range r.Left {
		path := jsontree.SplitPointer(m.Key)
		value := now.Value.At(path...)
		isBack := w.Plan.Restores && Equal(value, r.Before.At(path...))
		if !isBack && !Equal(value, m.Value) {
			moved = append(moved, fmt.Sprintf("%s is now %s, where this call left %s", nameAt(path), w.quote(now, path, now.Shown.At(path...)), w.quote(now, path, m.Value)))
		}
	}
	if moved == nil {
		return nil
	}
	return Checked("it has changed since, so nothing was sent: %s. Undo the later change first, or force this undo", shorten(strings.Join(moved, "; "), 2000))
}

// nameAt names a field in a message.
func nameAt(path []string) string { return cmp.Or(strings.Join(path, "."), "its value") }

// quote returns a field's value for a message, unless the field is a secret.
func (w *Write) quote(now Reading, path []string, value *jsontree.Value) string {
	hidden := isMasked(now.Shown, path) || secret.IsField(nameAt(path))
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
		switch {
		case now.Status == Found && r.isRestored(now):
			return nil
		case now.Status == Found:
			err = Checked("the undo was sent, but the earlier value is not back in %s", r.notBack(now))
		case now.Status == Failed && r.Unread == "":
			err = errors.New("the undo was sent, and its effect could not be read: " + now.Problem)
		default: // another try might make it anew a second time
			err = Checked("the undo was sent, but what it acts on is not to be found where it was: %s", now.Problem)
		}
	}
	return err
}

// isRestored is isBack, except that one field will do if they were guessed.
func (r *Receipt) isRestored(now Reading) bool {
	isBack := func(path []string) bool { return Equal(r.Before.At(path...), now.Value.At(path...)) }
	return r.isBack(now) || r.Guessed && slices.ContainsFunc(r.changed(), isBack)
}

func (r *Receipt) isBack(now Reading) bool { return r.notBack(now) == "" }

// notBack lists the fields that do not hold their earlier values.
func (r *Receipt) notBack(now Reading) string {
	var fields []string
	for _, m := range r.Left {
		path := jsontree.SplitPointer(m.Key)
		if !Equal(r.Before.At(path...), now.Value.At(path...)) {
			fields = append(fields, nameAt(path))
		}
	}
	return shorten(strings.Join(fields, ", "), 500)
}
