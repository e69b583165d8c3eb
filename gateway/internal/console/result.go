package console

import (
	"html/template"
	"slices"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
)

// shownResult is a result as the tool's page shows it.
type shownResult struct {
	helve.Result
	Parts []shownPart
	// Structured is the JSON that a plugin has given beside its content, or "".
	Structured string
	// Unplaced are the failure's problems that belong to no input.
	Unplaced []helve.Problem
}

// shownPart is a part of a result. If it is an image, Text describes it.
type shownPart struct {
	Text  string
	Image template.URL
}

// showResult also puts the problems of a failure into the form.
func showResult(result helve.Result, form *toolForm) *shownResult {
	shown := &shownResult{Result: result}
	for _, part := range result.Content() {
		shown.Parts = append(shown.Parts, shownPart{part.String(), inlineImage(part)})
	}
	if result.Failure != nil {
		shown.Unplaced = form.place(result.Failure.Problems)
	} else if structured := accepted.BesideOf(result).Structured; structured != nil {
		shown.Structured = structured.String()
	}
	return shown
}

// HasMarkedFields reports whether some of the problems are shown in the form.
func (r *shownResult) HasMarkedFields() bool { return len(r.Unplaced) < len(r.Failure.Problems) }

func (r *shownResult) hasImage() bool {
	return slices.ContainsFunc(r.Parts, func(part shownPart) bool { return part.Image != "" })
}
