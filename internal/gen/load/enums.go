package load

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math/big"
	"slices"
	"strings"

	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/naming"
)

// What //helve:enum can say of a type's constants.
const (
	openEnum     = "open"     // it has other values too
	closedEnum   = "closed"   // they are all its values
	exportedEnum = "exported" // the exported ones are all that a model may send
)

func (g goType) enumWord() string {
	if a, ok := g.typeDirective("enum"); ok && len(a.tokens) > 0 {
		return a.tokens[0].Key
	}
	return ""
}

// Constants returns the values of a string or integer type's constants, in
// source order, if they are all the values that it is meant to have.
func (g goType) Constants() (values []*jsontree.Value) {
	for _, c := range g.members() {
		values = append(values, valueOf(c))
	}
	return values
}

// ConstantNames leaves out the name of the type, with which constants often start.
func (g goType) ConstantNames() (names []string) {
	for _, c := range g.members() {
		short := strings.TrimLeft(strings.TrimPrefix(c.Name(), g.object().Name()), "_")
		names = append(names, cmp.Or(short, c.Name()))
	}
	return names
}

func (g goType) EnumDoubt() string {
	members := g.members()
	if g.enumWord() != "" || !g.r.isInModule(g.object()) || !g.r.isEditable(g.object().Pos()) {
		return "" // the advice would be to edit the type
	}
	isUnexported := func(c *types.Const) bool { return !c.Exported() }
	if i := slices.IndexFunc(members, isUnexported); i >= 0 && slices.ContainsFunc(members, (*types.Const).Exported) {
		return fmt.Sprintf("the unexported %s is offered as a value of %s; put //helve:enum exported on the type to leave it out, or //helve:enum closed to keep it", members[i].Name(), g)
	}
	words := naming.Words(naming.Snake(g.object().Name()))
	isID := slices.Contains([]string{"id", "key", "ref"}, words[len(words)-1])
	if isID || len(members) == 2 && members[0].Val().Kind() != constant.String && !g.r.usesIota(members[0]) {
		return fmt.Sprintf("only the %d constants of %s are accepted; put //helve:enum open on the type if it has other values, or //helve:enum closed if not", len(members), g)
	}
	return ""
}

func (r *reader) usesIota(c *types.Const) bool {
	decl, _ := enclosing[*ast.GenDecl](r.source, c.Pos())
	for node := range ast.Preorder(decl) {
		if name, ok := node.(*ast.Ident); ok && name.Name == "iota" {
			return true
		}
	}
	return false
}

func valueOf(c *types.Const) *jsontree.Value {
	if c.Val().Kind() == constant.String {
		return jsontree.NewString(constant.StringVal(c.Val()))
	}
	return jsontree.NewNumber(c.Val().ExactString())
}

// members returns the first constant with each of an enum's values, or nil for any other type.
func (g goType) members() (members []*types.Const) {
	named, ok := types.Unalias(g.t).(*types.Named)
	basic, _ := g.t.Underlying().(*types.Basic)
	if !ok || basic == nil || basic.Info()&(types.IsString|types.IsInteger) == 0 {
		return nil
	}
	word := g.enumWord()
	constants := g.r.constantsOf(named)
	var values []*jsontree.Value
	for _, c := range constants {
		g.r.notePartsOf(c)
		v := valueOf(c)
		isNew := !slices.ContainsFunc(values, func(known *jsontree.Value) bool { return known.Text == v.Text })
		if isNew && (c.Exported() || word != exportedEnum) {
			values = append(values, v)
			members = append(members, c)
		}
	}
	switch {
	case word == openEnum:
		return nil
	case word != "":
		return members
	case len(values) < 2:
		return nil // a lone constant is a special value, such as NoID, and not the only one
	case basic.Info()&types.IsInteger != 0 && (g.r.computed(constants) || areMultiples(values)):
		return nil // flags and units are combined, so their type has more values than its constants
	}
	return members
}

// constantsOf lists the constants of t that are enum members. If any is exported, the
// unexported numbers are left out, because they are usually markers such as a count.
func (r *reader) constantsOf(t *types.Named) []*types.Const {
	var constants []*types.Const
	scope := t.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		c, ok := scope.Lookup(name).(*types.Const)
		if ok && types.Identical(c.Type(), t) && c.Val().Kind() != constant.Unknown && !isBound(c, t) {
			constants = append(constants, c)
		}
	}
	if slices.ContainsFunc(constants, (*types.Const).Exported) {
		constants = slices.DeleteFunc(constants, func(c *types.Const) bool {
			return !c.Exported() && c.Val().Kind() != constant.String
		})
	}
	// Files are parsed in no fixed order, so positions alone would not do.
	slices.SortFunc(constants, func(a, b *types.Const) int {
		return cmp.Or(cmp.Compare(r.fset.File(a.Pos()).Name(), r.fset.File(b.Pos()).Name()), cmp.Compare(a.Pos(), b.Pos()))
	})
	return constants
}

// isBound reports whether c is a limit or default, such as MaxPort or DefaultLimit, rather
// than an enum member. A name that starts with its type, such as LevelMax, is a member.
func isBound(c *types.Const, t *types.Named) bool {
	words := naming.Words(naming.Snake(c.Name()))
	return c.Val().Kind() != constant.String && len(words) > 1 && words[0] != naming.Snake(t.Obj().Name()) &&
		slices.Contains([]string{"min", "max", "minimum", "maximum", "default", "num"}, words[0])
}

// computed reports whether any constant is declared with << or |, as flags are, or as a
// multiple of another, as units are.
func (r *reader) computed(constants []*types.Const) bool {
	for _, c := range constants {
		spec, ok := enclosing[*ast.ValueSpec](r.source, c.Pos())
		if !ok {
			continue
		}
		decl, _ := enclosing[*ast.GenDecl](r.source, c.Pos())
		// A constant without an expression repeats the last one before it.
		for i := slices.Index(decl.Specs, ast.Spec(spec)); len(spec.Values) == 0 && i > 0; i-- {
			spec = decl.Specs[i-1].(*ast.ValueSpec)
		}
		info := r.fileAt(c.Pos()).pkg.TypesInfo
		isSibling := func(e ast.Expr) bool {
			name, _ := e.(*ast.Ident)
			sibling, _ := info.Uses[name].(*types.Const)
			return slices.Contains(constants, sibling)
		}
		for node := range ast.Preorder(spec) {
			e, ok := node.(*ast.BinaryExpr)
			if !ok {
				continue
			}
			isFlag := e.Op == token.SHL || e.Op == token.OR
			isUnit := e.Op == token.MUL && (isSibling(e.X) || isSibling(e.Y))
			if isFlag || isUnit {
				return true
			}
		}
	}
	return false
}

// areMultiples reports whether literal values look like flags or units: each value is a
// multiple of the one before, and they are powers of two or far apart.
func areMultiples(values []*jsontree.Value) bool {
	var sizes []*big.Int
	for _, v := range values {
		if n := jsontree.Rat(v.Text).Num(); n.Sign() != 0 {
			sizes = append(sizes, n)
		}
	}
	slices.SortFunc(sizes, (*big.Int).Cmp)
	powersOfTwo := len(sizes) >= 3
	farApart := false
	for i, n := range sizes {
		powersOfTwo = powersOfTwo && n.Sign() > 0 && n.TrailingZeroBits()+1 == uint(n.BitLen())
		if i > 0 {
			ratio, rest := new(big.Int).QuoRem(n, sizes[i-1], new(big.Int))
			if rest.Sign() != 0 {
				return false
			}
			farApart = farApart || ratio.Cmp(big.NewInt(10)) >= 0
		}
	}
	return powersOfTwo || farApart
}
