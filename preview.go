package helve

import (
	"cmp"
	"context"
	"strings"

	"github.com/helve/helve/internal/change"
)

// Preview says what a write will change. Helve makes it, never the model. It is bounded in
// size, and holds no secret.
//
// Its Subject names the action and what it acts on, and Changes has a [Change] for each field
// that gets another value. Watched has further fields that must not move before the write
// runs. Note says what the preview lacks, and NoUndo why the write will have no undo.
type Preview = change.Preview

// Change is one field of what a write acts on. Its Path is a JSON Pointer, and Before and
// After are JSON. Cut says that they were too long to be shown whole.
type Change = change.Change

// ErrNotFound is what a before function returns, or wraps, if there is no such thing as a
// call wants to change. The model is then told so, and no one is asked.
var ErrNotFound = change.ErrNotFound

// Preview reads what the call acts on, and says what the call will change. It is for a gate
// that asks a person, such as [Confirm], and takes the context that the gate was given.
//
// For a tool that has no before, the preview only names the tool. The error is a *Failure
// for the model, and says that what the call acts on does not exist.
func (r *Request) Preview(ctx context.Context) (Preview, error) {
	if r.text == "" {
		return Preview{}, failed(CodeInvalidArguments, "%s has no preview, since its arguments were refused", r.name()).Failure
	}
	w := r.write()
	look := r.look.Load()
	if look == nil {
		look = new(w.Look(ctx))
		r.look.Store(look)
	}
	if w.IsPointless(look.Before) {
		return look.Preview, r.noSubject(look.Before).Failure
	}
	return look.Preview, nil
}

func (r *Request) noSubject(before change.Reading) Result {
	return failed(CodeToolError, "%s did not run: what it acts on does not exist (%s)", r.name(), before.Problem)
}

// hasMoved reports whether the subject is no longer as Preview showed it, and if so keeps
// the new preview.
func (r *Request) hasMoved(ctx context.Context) bool {
	seen := r.look.Load()
	if seen == nil {
		return false
	}
	w := r.write()
	now := w.Look(ctx)
	if w.Moved(seen.Before, now.Before) == "" {
		return false
	}
	r.look.Store(&now)
	return true
}

// write binds the tool's plan to the call.
func (r *Request) write() *change.Write {
	arguments := r.arguments().Tree
	return &change.Write{
		Plan:      cmp.Or(r.entry.tool.plan, &change.Plan{}),
		Action:    actionOf(&r.entry.def),
		Arguments: arguments,
		Masked:    r.maskedTree(),
		HasUndo:   r.entry.def.Undoable,
		Read:      r.readSubject,
		Scrub:     r.Scrub,
	}
}

// actionOf says in a few words what a tool does: the start of its title or else of its
// description, if that is short, and otherwise its name.
func actionOf(def *Definition) string {
	const longest = 80
	for _, text := range []string{def.Title, def.Description} {
		first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
		first, _, _ = strings.Cut(first, ". ")
		if first != "" && len(first) <= longest {
			return strings.TrimSuffix(first, ".")
		}
	}
	name := strings.NewReplacer("_", " ", "-", " ").Replace(def.Name)
	return strings.ToUpper(name[:1]) + name[1:]
}
