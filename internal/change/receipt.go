package change

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/helve/helve/internal/jsontree"
)

// Receipt is what an undo needs. What Marshal returns is part of the storage format.
type Receipt struct {
	// Own is the receipt of the tool's own undo, or the result for an UndoCall.
	Own    *jsontree.Value
	Before *jsontree.Value
	// Left has what the write left in each field that it changed, or that its undo will
	// overwrite, by the field's JSON Pointer.
	Left []jsontree.Member
	// Unread is the status of the read after the write, if that found nothing, as after a delete.
	Unread Status
	// Guessed says that Left is all that differed after the write. Some of that, such as
	// a revision number, may never come back.
	Guessed bool

	noted map[string]bool // the keys of Left, while it is being made
}

// envelopeKey is the only key of a receipt that holds more than the tool's own.
const envelopeKey = "helve/change"

// Marshal returns the receipt as JSON.
func (r *Receipt) Marshal() []byte {
	if r.Before == nil && r.Own.Get(envelopeKey) == nil {
		return r.Own.Append(nil)
	}
	inner := jsontree.NewObject().Set("own", r.Own).Set("left", &jsontree.Value{Kind: jsontree.Object, Members: r.Left})
	if r.Before != nil {
		inner.Set("before", r.Before)
	}
	if r.Unread != "" {
		inner.Set("unread", jsontree.NewString(string(r.Unread)))
	}
	if r.Guessed {
		inner.Set("guessed", jsontree.NewBool(true))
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
	return Receipt{
		Own:     inner.Get("own"),
		Before:  inner.Get("before"),
		Left:    inner.Get("left").Fields(),
		Unread:  Status(inner.Get("unread").Str()),
		Guessed: inner.Get("guessed").IsTrue(),
	}, nil
}

// note adds what the write left at a path, unless that is known already.
func (r *Receipt) note(path []string, left *jsontree.Value) {
	if pointer := jsontree.Pointer(path...); !r.noted[pointer] {
		r.noted[pointer] = true
		r.Left = append(r.Left, jsontree.Member{Key: pointer, Value: cmp.Or(left, jsontree.NewNull())})
	}
}

func (r *Receipt) has(path []string) bool { return r.noted[jsontree.Pointer(path...)] }

// isUnchanged reports whether the write left a member of Left as it was.
func (r *Receipt) isUnchanged(left jsontree.Member) bool {
	return Equal(left.Value, r.Before.At(jsontree.SplitPointer(left.Key)...))
}

// changed returns the paths that the write changed.
func (r *Receipt) changed() (paths [][]string) {
	for _, m := range r.Left {
		if !r.isUnchanged(m) {
			paths = append(paths, jsontree.SplitPointer(m.Key))
		}
	}
	return paths
}

// Receipt returns what the undo of a write that has just succeeded will need, or why there
// can be none. It reads the subject again, since a service may not store what it was sent.
func (w *Write) Receipt(ctx context.Context, before Reading, own, result *jsontree.Value) (Receipt, error) {
	if why := w.noUndo(before); why != "" {
		return Receipt{}, errors.New(why)
	}
	r := Receipt{Own: own, noted: map[string]bool{}}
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
	if fields == nil && !w.Plan.Restores {
		return r, nil
	}

	after := w.ReadBefore(ctx)
	for _, f := range fields {
		if sent := w.Arguments.At(f.Argument...); sent != nil {
			r.note(f.Path, w.left(f.Path, sent, before, after, result))
		}
	}
	if w.Plan.Restores {
		if err := w.noteUnsent(&r, after); err != nil {
			return r, err
		}
	}
	if !w.Plan.Restores || w.Plan.CheckRestore != nil {
		r.Left = slices.DeleteFunc(r.Left, r.isUnchanged) // the undo leaves those alone
	}
	if w.Plan.CheckRestore != nil {
		return r, w.Plan.CheckRestore(w.Arguments, r.Before, r.changed())
	}
	return r, nil
}

// left returns what a write left in a field for which it sent a value.
func (w *Write) left(path []string, sent *jsontree.Value, before, after Reading, result *jsontree.Value) *jsontree.Value {
	old := before.Value.At(path...)
	answered := result.At(path...)
	read := after.Value.At(path...)
	switch {
	case after.Status == Found && Equal(read, sent):
		return sent
	case after.Status == Found && Equal(read, old) && !w.Plan.Restores:
		// The argument is only named like the field. For a restore it does set the field,
		// so there the read may be lagging.
		return old
	case answered != nil:
		return answered // which, unlike the read, cannot be someone else's edit
	case after.Status == Found && !Equal(read, old):
		return read
	}
	return sent
}

// noteUnsent adds the fields that a restore puts back, although no argument is named like them.
func (w *Write) noteUnsent(r *Receipt, after Reading) error {
	var unsent [][]string
	if w.Plan.Restored != nil {
		unsent = slices.DeleteFunc(w.Plan.Restored(w.Arguments, r.Before), r.has)
	} else if after.Status == Found {
		unsent = slices.DeleteFunc(differing(r.Before, after.Value), func(path []string) bool { return !w.hasSent(after.Value.At(path...)) })
	}

	isEdit := r.changed() != nil || w.Plan.CheckRestore != nil
	switch {
	case after.Status == Found:
	case isEdit && len(unsent) == 0:
		return nil
	case isEdit || after.Status == Forbidden:
		return errors.New("what it left could not be read: " + after.Problem)
	default:
		r.Unread = after.Status
	}
	for _, path := range unsent {
		r.note(path, after.Value.At(path...))
	}
	if w.Plan.Restored == nil && r.changed() == nil {
		for _, path := range differing(r.Before, after.Value) {
			r.Guessed = true
			r.note(path, after.Value.At(path...))
		}
	}
	return nil
}

// hasSent reports whether any argument has a value, as newName has that of the field name.
func (w *Write) hasSent(value *jsontree.Value) (found bool) {
	w.Arguments.Walk(func(sent *jsontree.Value) { found = found || value != nil && Equal(sent, value) })
	return found
}

// differing returns the paths of the fields in which two subjects differ.
func differing(a, b *jsontree.Value) (paths [][]string) {
	if !a.Is(jsontree.Object) && !Equal(a, b) {
		return [][]string{nil}
	}
	for _, m := range slices.Concat(a.Fields(), b.Fields()) {
		if !Equal(a.Get(m.Key), b.Get(m.Key)) {
			paths = append(paths, []string{m.Key})
		}
	}
	return paths
}
