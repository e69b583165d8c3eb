package load

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/helve/helve/internal/gen/model"
	"github.com/helve/helve/internal/gotypes/shape"
)

// builder returns the builder of one direction for the tool that is being read.
func (r *reader) builder(direction shape.Direction) *shape.Builder {
	if direction == shape.Input && r.current.isPromoted {
		return r.promotedInput
	}
	return r.shapes[direction]
}

// shape returns the JSON shape of a parameter or result.
func (r *reader) shape(direction shape.Direction, v *types.Var) *shape.Type {
	t := r.builder(direction).Type(shape.GoField{Type: r.goType(v.Type()), Pos: v.Pos()})
	r.checkShape(direction, t, v.Pos())
	return t
}

// checkShape reports the mistakes in a type that has just been built. Those in code that the
// author cannot change are reported at the tool, with the path that leads to them.
func (r *reader) checkShape(direction shape.Direction, t *shape.Type, use token.Pos) {
	mistakes := r.builder(direction).Mistakes()
	if !direction.IsRequest() { // no decoder or encoder is generated for a request
		mistakes = append(mistakes, unreachable(t, shape.GoField{Pos: use}, r.reached)...)
	}
	if r.current.isPromoted {
		use = r.current.pos
	}
	const most = 3 // a type that was never meant for JSON has dozens
	reported := 0
	for _, m := range mistakes {
		if r.isEditable(m.Field.Pos) {
			r.mistake(m.Field.Pos, "%s", m.Message)
			continue
		}
		reported++
		if reported <= most {
			r.mistake(use, "%s: %s", r.whereIs(m, direction), m.Message)
		}
	}
}

// isEditable reports whether a position is in code that the author has written.
func (r *reader) isEditable(pos token.Pos) bool {
	file := r.fileAt(pos)
	isOwn := file.pkg == r.pkg || file.pkg != nil && file.pkg.Module != nil && file.pkg.Module.Main
	return isOwn && !ast.IsGenerated(file.syntax)
}

func (r *reader) whereIs(m shape.Mistake, direction shape.Direction) string {
	where := "the arguments"
	if direction == shape.Output || direction == shape.Stored {
		where = "the result"
	}
	if r.currentName != "" {
		where += " of " + r.currentName
	}
	if path := cmp.Or(m.Path, m.Field.Name); path != "" {
		where += ", at " + path
	}
	return where
}

// warnings returns the first of each kind of warning about the package's types.
func (r *reader) warnings() (warnings []model.Mistake) {
	all := slices.Concat(r.shapes[shape.Input].Warnings(), r.promotedInput.Warnings(), r.shapes[shape.Output].Warnings(), r.shapes[shape.Body].Warnings(), r.shapes[shape.Form].Warnings())
	counts := map[string]int{}
	for _, w := range all {
		counts[w.Topic]++
	}
	for _, w := range all {
		count := counts[w.Topic]
		if count == 0 {
			continue
		}
		message := w.Message
		if w.Path != "" {
			message = w.Path + ": " + message
		}
		if count > 1 {
			message += fmt.Sprintf(" (and %d more like it)", count-1)
		}
		warnings = append(warnings, model.Mistake{Position: r.fset.Position(w.Field.Pos), Message: message})
		delete(counts, w.Topic)
	}
	return warnings
}
