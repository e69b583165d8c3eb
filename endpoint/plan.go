package endpoint

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/jsontree"
)

// subject is the thing that a write touches.
type subject struct {
	read *change.Read // nil if nothing reads it
	// get is the operation behind an inferred read.
	get *binding
	// isOwn says that it is at the write's own path.
	isOwn       bool
	isDeclared  bool
	mayBeAbsent bool
	note        string
}

// plan says how the operation's calls are previewed and undone, and sets its undo.
// It is nil for a read that states nothing.
func (b *binding) plan(siblings *routes) (*change.Plan, error) {
	op := b.op
	isRead := op.Risk().IsRead()
	if isRead && op.Before == "" && op.Undo == "" && len(op.Watch) == 0 {
		return nil, nil
	}
	infers := b.service.Infer && !isRead

	var s subject
	var err error
	switch {
	case op.Before == wordNone:
		s.note = "its before is set to none"
	case op.Before != "":
		if s, err = b.declaredSubject(siblings); err != nil {
			return nil, fmt.Errorf("the before %q: %w", op.Before, err)
		}
	case infers:
		s = b.inferSubject(siblings)
	default:
		s.note = "the tool declares no before"
	}
	if s.read == nil && len(op.Watch) > 0 {
		return nil, errors.New("a watch needs a before, and " + s.note)
	}
	plan := &change.Plan{Before: s.read, MayBeAbsent: s.mayBeAbsent, Watch: slices.Clone(op.Watch), BeforeNote: s.note}

	switch {
	case op.Undo == wordNone:
		plan.UndoNote = "its undo is set to none"
	case op.Undo != "":
		if err := b.declareUndo(plan, s, siblings); err != nil {
			return nil, fmt.Errorf("the undo %q: %w", op.Undo, err)
		}
	case infers:
		b.undo, plan.UndoNote = b.inferUndo(s, siblings)
	default:
		plan.UndoNote = "the tool declares no undo"
	}
	restorer, restores := b.undo.(*restore)
	switch {
	case op.Method == http.MethodPut && (s.isOwn || restores):
		plan.Fields = b.reachedFields
	case restores || isEdit(op.Method) && (s.isOwn || s.isDeclared):
		plan.Fields = b.fields
	}
	if restores {
		plan.Restores = true
		plan.Restored = restorer.restored
		plan.CheckRestore = restorer.checkChanged
	}
	if b.undo != nil {
		plan.CheckUndo = b.undo.check
	}
	return plan, nil
}

func (b *binding) declareUndo(plan *change.Plan, s subject, siblings *routes) error {
	plan.UndoNote = b.op.Undo
	if b.op.Undo == wordRestore {
		if !s.isOwn && !s.isDeclared {
			return errors.New("it needs a before that reads what the call edits, as in GET /notes/{args.id}")
		}
		if b.op.Body == nil || b.body == rawBody {
			return errors.New("the request has no fields in its body, so there is nothing to put back")
		}
		b.undo = newRestore(b)
		return nil
	}
	undo, err := b.parseRoute(b.op.Undo, siblings)
	if err != nil {
		return err
	}
	readsBefore := undo.reads(change.FromBefore) != nil
	if readsBefore && s.read == nil {
		return errors.New("it reads {before.…}, and " + s.note)
	}
	if undo.isEmptyEdit(siblings) {
		plan.UndoNote = fmt.Sprintf(`its undo, %s, would send no body and so take nothing back; give it a before and the undo "restore"`, b.op.Undo)
		return nil
	}
	plan.Restores = readsBefore
	plan.Restored = func(_, before *jsontree.Value) [][]string {
		return change.PathsIn(before, undo.reads(change.FromBefore))
	}
	b.undo = undo
	return nil
}

// canCreate reports whether a method may make the thing at its path.
func canCreate(method string) bool { return method == http.MethodPut || method == http.MethodPost }
