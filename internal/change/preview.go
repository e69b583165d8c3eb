package change

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/secret"
)

// Preview says what a write will change. Helve makes it, never the model. It holds no secret.
type Preview struct {
	// Subject names the action and what it acts on, as in "Edit an issue: Fix the login".
	Subject string `json:"subject"`
	// Changes has the fields that the write changes.
	Changes []Change `json:"changes,omitempty"`
	// Watched has other fields that must still be as they are now when the write runs.
	Watched []Change `json:"watched,omitempty"`
	// Note says what the preview lacks, as when the subject could not be read.
	Note string `json:"note,omitempty"`
	// NoUndo says why the write will have no undo. It is empty if one is expected.
	NoUndo string `json:"noUndo,omitempty"`
}

// Change is one field of what a write acts on.
type Change struct {
	// Path is a JSON Pointer.
	Path string `json:"path"`
	// Before is nil if the field has no value yet, or none is known.
	Before json.RawMessage `json:"before,omitempty"`
	After  json.RawMessage `json:"after,omitempty"`
	// Cut says that the values were too long to be shown whole.
	Cut bool `json:"cut,omitempty"`
}

func (w *Write) preview(ctx context.Context, before Reading) Preview {
	p := Preview{Subject: w.Action, NoUndo: w.noUndo(before)}
	var notes []string
	switch before.Status {
	case Found:
		if name := cmp.Or(nameOf(before.Shown), nameOf(w.Masked)); name != "" {
			p.Subject += ": " + name
		}
		p.Changes = w.changes(before)
		p.Watched, notes = w.watched(before)
		if slices.ContainsFunc(p.Changes, func(c Change) bool { return c.After == nil }) {
			notes = append(notes, "A field with no new value is left out of the call, so the service may clear it.")
		}
	case Absent:
		notes = append(notes, "It does not exist yet.")
	case Failed, Forbidden:
		notes = append(notes, "What it acts on could not be read, so no change is shown or checked: "+before.Problem)
	}
	if before.Status == Found && w.Plan.Word != nil {
		if worded, err := w.Plan.Word(ctx, w.Arguments, before.Value); err != nil {
			notes = append(notes, "The tool's own preview failed: "+err.Error())
		} else {
			p.Subject = cmp.Or(worded.Subject, p.Subject)
			p.NoUndo = cmp.Or(p.NoUndo, worded.NoUndo)
			notes = append(notes, worded.Note)
			if worded.Changes != nil {
				p.Changes = worded.Changes
			}
		}
	}
	p.Note = strings.TrimSpace(strings.Join(notes, " "))
	return w.scrubbed(p).bounded()
}

// scrubbed returns a preview without the call's secrets, which a tool's own words may quote.
func (w *Write) scrubbed(p Preview) Preview {
	p.Subject = w.Scrub(p.Subject)
	p.Note = w.Scrub(p.Note)
	p.NoUndo = w.Scrub(p.NoUndo)
	p.Changes = slices.Clone(p.Changes)
	for i := range p.Changes {
		for _, value := range []*json.RawMessage{&p.Changes[i].Before, &p.Changes[i].After} {
			if *value != nil {
				*value = json.RawMessage(w.Scrub(string(*value)))
			}
		}
	}
	return p
}

// nameKeys are the fields that name a thing, the best first.
var nameKeys = []string{
	"title", "subject", "full_name", "fullName", "display_name", "displayName", "path", "name",
	"login", "username", "email", "label", "summary", "slug", "filename",
}

// nameOf returns the name of a subject, which may be inside an envelope such as {"data":…}.
func nameOf(subject *jsontree.Value) string {
	for _, holder := range []*jsontree.Value{subject, subject.Get("data"), subject.Get("metadata")} {
		for _, key := range nameKeys {
			if name := strings.TrimSpace(holder.Get(key).Str()); name != "" && name != secret.Masked {
				return name
			}
		}
	}
	return ""
}

func (w *Write) changes(before Reading) (changes []Change) {
	for _, f := range w.fields(before.Value) {
		old := before.Value.At(f.Path...)
		sent := w.Arguments.At(f.Argument...)
		// A secret is listed whether it changes or not, or the preview would confirm a guess.
		hidden := isMasked(w.Masked, f.Argument) || isMasked(before.Shown, f.Path) || secret.IsField(f.Path[len(f.Path)-1])
		change := Change{Path: jsontree.Pointer(f.Path...)}
		switch {
		case sent == nil && (old == nil || old.Is(jsontree.Null) || old.Is(jsontree.String) && old.Text == ""):
			continue
		case hidden && sent == nil:
			change.Before = raw(jsontree.NewString(secret.Masked))
		case hidden:
			change.Before = raw(jsontree.NewString(secret.Masked))
			change.After = change.Before
		case Equal(old, sent):
			continue
		default:
			change.Before = raw(before.Shown.At(f.Path...))
			change.After = raw(w.Masked.At(f.Argument...))
		}
		changes = append(changes, change)
	}
	return changes
}

// isMasked reports whether a path ends at a masked value, or leads through one.
func isMasked(v *jsontree.Value, path []string) bool {
	for _, step := range path {
		if v = v.At(step); v.Str() == secret.Masked {
			return true
		}
	}
	return false
}

func (w *Write) watched(before Reading) (watched []Change, notes []string) {
	for _, path := range w.Plan.Watch {
		steps := splitPath(before.Value, path)
		if before.Value.At(steps...) == nil {
			notes = append(notes, fmt.Sprintf("It watches %s, which it does not have.", path))
			continue
		}
		watched = append(watched, Change{Path: jsontree.Pointer(steps...), Before: raw(before.Shown.At(steps...))})
	}
	return watched, notes
}

// raw returns a value as JSON, with the members that are named like secrets masked.
func raw(v *jsontree.Value) json.RawMessage {
	if v == nil {
		return nil
	}
	v = v.Clone()
	v.Walk(func(inner *jsontree.Value) {
		for i, m := range inner.Members {
			if secret.IsField(m.Key) {
				inner.Members[i].Value = jsontree.NewString(secret.Masked)
			}
		}
	})
	return v.Append(nil)
}

// noUndo says why a write will have no undo, or returns "".
func (w *Write) noUndo(before Reading) string {
	if !w.HasUndo {
		return cmp.Or(w.Plan.UndoNote, "the tool declares no undo")
	}
	if w.Plan.Restores && before.Status != Found {
		return "its undo puts back earlier values, and there are none to put back"
	}
	if w.Plan.UndoCall != nil {
		values := Values{Arguments: w.Arguments, Before: before.Value}
		for _, p := range w.Plan.UndoCall.Placeholders() {
			if _, err := values.Get(p); err != nil && p.Source == FromBefore {
				return "its undo cannot be made: " + err.Error()
			}
		}
	}
	if w.Plan.CheckUndo != nil {
		if err := w.Plan.CheckUndo(w.Arguments, before.Value); err != nil {
			return err.Error()
		}
	}
	return ""
}
