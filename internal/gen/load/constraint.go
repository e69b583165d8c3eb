package load

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/token"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// sharedConstraint returns the build constraint under which the declarations at
// the positions exist. One generated file cannot serve two different ones.
func (r *reader) sharedConstraint(positions []token.Pos) string {
	if len(positions) == 0 {
		return ""
	}
	shared := r.constraintAt(positions[0])
	if i := slices.IndexFunc(positions, func(pos token.Pos) bool { return r.constraintAt(pos) != shared }); i >= 0 {
		r.mistake(positions[i], "this tool is built under other conditions than the one at %s; "+
			"declare tools in files with the same build constraint, and let them call the code that varies", r.brief(positions[0]))
	}
	return shared
}

func (r *reader) constraintAt(pos token.Pos) string {
	return text(constraintOf(r.fileAt(pos).syntax, r.fset.Position(pos).Filename))
}

// constraintOf joins a file's //go:build line with what its name implies.
func constraintOf(file *ast.File, name string) (all constraint.Expr) {
	for _, group := range file.Comments {
		for _, c := range group.List {
			if e, err := constraint.Parse(c.Text); err == nil && c.Pos() < file.Package && constraint.IsGoBuild(c.Text) {
				all = and(all, e)
			}
		}
	}
	for _, tag := range tagsInName(filepath.Base(name)) {
		all = and(all, &constraint.TagExpr{Tag: tag})
	}
	return all
}

// and joins two constraints, of which the first may be nil.
func and(x, y constraint.Expr) constraint.Expr {
	if x == nil {
		return y
	}
	return &constraint.AndExpr{X: x, Y: y}
}

func not(e constraint.Expr) constraint.Expr {
	if negation, ok := e.(*constraint.NotExpr); ok {
		return negation.X
	}
	return &constraint.NotExpr{X: e}
}

func text(e constraint.Expr) string {
	if e == nil {
		return ""
	}
	return e.String()
}

func tagsOf(e constraint.Expr) (tags []string) {
	if e != nil {
		e.Eval(func(tag string) bool { // which visits them all
			tags = append(tags, tag)
			return true
		})
	}
	return tags
}

// tagsInName returns the system and architecture that a file's name ends in. Package
// go/build does not export its lists of those, so this asks it whether the name matches a
// build.
func tagsInName(name string) []string {
	builds := func(tags ...string) bool {
		ctx := build.Context{BuildTags: tags, OpenFile: func(string) (io.ReadCloser, error) {
			return io.NopCloser(strings.NewReader("package p")), nil
		}}
		ok, _ := ctx.MatchFile("", name)
		return ok
	}
	stem, _, _ := strings.Cut(name, ".")
	words := strings.Split(stem, "_")
	for n := range min(len(words), 3) {
		if tags := words[len(words)-n:]; builds(tags...) {
			return tags
		}
	}
	return nil
}

// brief returns a position as file:line, for use inside a message.
func (r *reader) brief(pos token.Pos) string {
	p := r.fset.Position(pos)
	p.Filename = filepath.Base(p.Filename)
	p.Column = 0
	return p.String()
}
