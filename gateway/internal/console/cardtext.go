package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/jsontree"
)

const (
	noUndoDeclared = "the tool declares no undo"
	// noUndoPrefix starts the Reason of a write that has run and left no undo.
	noUndoPrefix = "it cannot be undone: "
)

// aboutTool returns a tool's description on one line, less any paragraph that only repeats
// the card's title or another paragraph.
func aboutTool(description, title string) string {
	action, _, _ := strings.Cut(title, ": ") // what follows is the subject
	said := []string{title, action}
	var kept []string
	for paragraph := range strings.SplitSeq(description, "\n\n") {
		isRepeat := slices.ContainsFunc(said, func(text string) bool { return strings.EqualFold(sentence(text), sentence(paragraph)) })
		if paragraph != "" && !isRepeat {
			said = append(said, paragraph)
			kept = append(kept, paragraph)
		}
	}
	return strings.Join(kept, " · ")
}

// Digest returns the start of the arguments, for a row.
func (k card) Digest() string {
	const most = 160
	arguments, err := jsontree.Parse(string(k.Arguments))
	if err != nil {
		return ""
	}
	var parts []string
	for _, m := range arguments.Members {
		parts = append(parts, m.Key+": "+m.Value.String())
	}
	whole := strings.Join(parts, ", ")
	if start := fmt.Sprintf("%.*s", most, whole); start != whole {
		return start + "…"
	}
	return whole
}

func (k card) whyNoUndo(def helve.Definition) string {
	switch {
	case k.Undoable || !k.MayStand():
		return ""
	case k.Is(govern.Succeeded) && strings.HasPrefix(k.Reason, "settled by "):
		return "it was settled by a person, so nothing is known of its result"
	case strings.HasPrefix(k.Reason, noUndoPrefix):
		return strings.TrimPrefix(k.Reason, noUndoPrefix)
	case k.Preview != nil && k.Preview.NoUndo != "":
		return k.Preview.NoUndo
	case def.Undoable:
		return "its tool had no undo when it was called"
	}
	return cmp.Or(def.UndoNote, noUndoDeclared)
}

// OtherReason returns the operation's Reason, unless WhyNoUndo already says the same.
func (k card) OtherReason() string {
	if k.Reason == noUndoPrefix+k.WhyNoUndo {
		return ""
	}
	return forPeople(k.Reason)
}
