package policy

import (
	"slices"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
)

// This file reads what a condition says, without running it.

func descendants(root ast.NavigableExpr) []ast.NavigableExpr {
	return ast.MatchDescendants(root, ast.AllMatcher())
}

func isCallOf(e ast.Expr, functions ...string) bool {
	return e.Kind() == ast.CallKind && slices.Contains(functions, e.AsCall().FunctionName())
}

func isVariable(e ast.Expr, name string) bool {
	return e.Kind() == ast.IdentKind && e.AsIdent() == name
}

// text returns the value of a string literal.
func text(e ast.Expr) (string, bool) {
	if e.Kind() != ast.LiteralKind {
		return "", false
	}
	value, ok := e.AsLiteral().Value().(string)
	return value, ok
}

// field takes x.name, x.?name or x["name"] apart.
func field(e ast.Expr) (of ast.Expr, name string, ok bool) {
	if e.Kind() == ast.SelectKind {
		return e.AsSelect().Operand(), e.AsSelect().FieldName(), true
	}
	if !isCallOf(e, operators.Index, operators.OptIndex, operators.OptSelect) {
		return nil, "", false
	}
	args := e.AsCall().Args()
	name, ok = text(args[1])
	return args[0], name, ok
}

// operands returns the names of the fields that a condition does more with than to test
// their presence or their equality.
func operands(root ast.NavigableExpr) map[string]bool {
	names := map[string]bool{}
	for _, e := range descendants(root) {
		_, name, isField := field(e)
		if !isField || e.Kind() == ast.SelectKind && e.AsSelect().IsTestOnly() {
			continue
		}
		parent, hasParent := e.Parent()
		if !hasParent || !isCallOf(parent, operators.Equals, operators.NotEquals) {
			names[name] = true
		}
	}
	return names
}

// argumentPath returns a, b for args.a.b, and false for what is no such chain.
func argumentPath(e ast.Expr) ([]string, bool) {
	if isVariable(e, "args") {
		return nil, true
	}
	of, name, ok := field(e)
	if !ok {
		return nil, false
	}
	path, ok := argumentPath(of)
	return append(path, name), ok
}

// argumentPaths returns the arguments that a condition names.
func argumentPaths(root ast.NavigableExpr) (paths [][]string) {
	for _, e := range descendants(root) {
		path, ok := argumentPath(e)
		if isCallOf(e, operators.In) { // "name" in args
			name, isText := text(e.AsCall().Args()[0])
			path, ok = argumentPath(e.AsCall().Args()[1])
			path = append(path, name)
			ok = ok && isText
		}
		if ok && len(path) > 0 {
			paths = append(paths, path)
		}
	}
	return paths
}

// toolNames returns the texts that a condition compares tool.name with.
func toolNames(root ast.NavigableExpr) (names []string) {
	for _, e := range descendants(root) {
		if !isCallOf(e, operators.Equals, operators.NotEquals, operators.In) {
			continue
		}
		sides := e.AsCall().Args()
		if !isVariable(sides[0], "tool.name") && !isVariable(sides[1], "tool.name") {
			continue
		}
		if sides[1].Kind() == ast.ListKind {
			sides = sides[1].AsList().Elements()
		}
		for _, side := range sides {
			if name, ok := text(side); ok {
				names = append(names, name)
			}
		}
	}
	return names
}

// toolPrefixes returns the texts that a condition gives to tool.name.startsWith.
func toolPrefixes(root ast.NavigableExpr) (prefixes []string) {
	for _, e := range descendants(root) {
		if !isCallOf(e, "startsWith") || !isVariable(e.AsCall().Target(), "tool.name") {
			continue
		}
		if prefix, ok := text(e.AsCall().Args()[0]); ok {
			prefixes = append(prefixes, prefix)
		}
	}
	return prefixes
}
