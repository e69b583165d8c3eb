package compat

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

// TestHeadersHideNoStatement finds code such as `if save(); done {`, where a reader
// who looks for the condition misses the statement before it.
func TestHeadersHideNoStatement(t *testing.T) {
	files := token.NewFileSet()
	err := filepath.WalkDir("../..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			first, conditions := header(node)
			if first != nil && !isTested(first, conditions) {
				t.Errorf("%s: the condition does not test this statement; put it on a line of its own", files.Position(first.Pos()))
			}
		}
		return nil
	})
	expect.OK(t, err)
}

// header returns the statement at the start of an if or a switch, and what is then tested.
func header(node ast.Node) (first ast.Stmt, conditions []ast.Expr) {
	switch node := node.(type) {
	case *ast.IfStmt:
		return node.Init, []ast.Expr{node.Cond}
	case *ast.SwitchStmt:
		if node.Tag != nil {
			return node.Init, []ast.Expr{node.Tag}
		}
		for _, clause := range node.Body.List {
			conditions = append(conditions, clause.(*ast.CaseClause).List...)
		}
		return node.Init, conditions
	}
	return nil, nil
}

// isTested reports whether a statement only assigns, and the conditions read a result
// of each expression in it.
func isTested(statement ast.Stmt, conditions []ast.Expr) bool {
	assignment, ok := statement.(*ast.AssignStmt)
	if !ok {
		return false
	}
	read := map[string]bool{}
	for _, condition := range conditions {
		for node := range ast.Preorder(condition) {
			if expression, ok := node.(ast.Expr); ok {
				read[types.ExprString(expression)] = true
			}
		}
	}
	isRead := func(target ast.Expr) bool { return read[types.ExprString(target)] }
	if len(assignment.Rhs) == 1 {
		return slices.ContainsFunc(assignment.Lhs, isRead)
	}
	return !slices.ContainsFunc(assignment.Lhs, func(target ast.Expr) bool { return !isRead(target) })
}
