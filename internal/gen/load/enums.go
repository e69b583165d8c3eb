package load

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math/big"
	"slices"

	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/naming"
)

// Constants returns the values of a string or integer type's constants, in
// source order, if they are all the values that it is meant to have.
func (g goType) Constants() []*jsontree.Value {
	named, ok := types.Unalias(g.t).(*types.Named)
	basic, _ := g.t.Underlying().(*types.Basic)
	if !ok || basic == nil || basic.Info()&(types.IsString|types.IsInteger) == 0 {
		return nil
	}
	constants := g.r.constantsOf(named)
	var values []*jsontree.Value
	for _, c := range constants {
		v := jsontree.NewNumber(c.Val().ExactString())
		if c.Val().Kind() == constant.String {
			v = jsontree.NewString(constant.StringVal(c.Val()))
		}
		if !slices.ContainsFunc(values, func(known *jsontree.Value) bool { return known.Text == v.Text }) {
			values = append(values, v)
		}
	}
	// A lone constant is a special value, such as NoID, and not the only one.
	if len(values) < 2 || basic.Info()&types.IsInteger != 0 && (g.r.computed(constants) || areMultiples(values)) {
		return nil
	}
	return values
}

// constantsOf lists the constants that stand for members. Beside exported ones,
// unexported ones are the package's own markers, such as a count.
func (r *reader) constantsOf(t *types.Named) []*types.Const {
	var constants []*types.Const
	scope := t.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		if c, ok := scope.Lookup(name).(*types.Const); ok && types.Identical(c.Type(), t) && c.Val().Kind() != constant.Unknown && !isBound(c, t) {
			constants = append(constants, c)
		}
	}
	if slices.ContainsFunc(constants, (*types.Const).Exported) {
		constants = slices.DeleteFunc(constants, func(c *types.Const) bool { return !c.Exported() && c.Val().Kind() != constant.String })
	}
	// Files are parsed in no fixed order, so positions alone would not do.
	slices.SortFunc(constants, func(a, b *types.Const) int {
		return cmp.Or(cmp.Compare(r.fset.File(a.Pos()).Name(), r.fset.File(b.Pos()).Name()), cmp.Compare(a.Pos(), b.Pos()))
	})
	return constants
}

// isBound reports a number such as MaxPort or DefaultLimit, which says nothing
// about the values in between. LevelMax, named after its type, is a member.
func isBound(c *types.Const, t *types.Named) bool {
	words := naming.Words(naming.Snake(c.Name()))
	return c.Val().Kind() != constant.String && len(words) > 1 && words[0] != naming.Snake(t.Obj().Name()) &&
		slices.Contains([]string{"min", "max", "minimum", "maximum", "default", "num"}, words[0])
}

// computed reports constants that are shifted or joined, as flags are, or are
// products of each other, as units are.
func (r *reader) computed(constants []*types.Const) (found bool) {
	for _, c := range constants {
		spec, ok := enclosing[*ast.ValueSpec](r.source, c.Pos())
		if !ok {
			continue
		}
		decl, _ := enclosing[*ast.GenDecl](r.source, c.Pos())
		for i := slices.Index(decl.Specs, ast.Spec(spec)); len(spec.Values) == 0 && i > 0; i-- {
			spec = decl.Specs[i-1].(*ast.ValueSpec) // whose expression it repeats
		}
		info := r.fileAt(c.Pos()).pkg.TypesInfo
		isSibling := func(e ast.Expr) bool {
			name, _ := e.(*ast.Ident)
			sibling, _ := info.Uses[name].(*types.Const)
			return slices.Contains(constants, sibling)
		}
		for node := range ast.Preorder(spec) {
			if e, ok := node.(*ast.BinaryExpr); ok {
				found = found || e.Op == token.SHL || e.Op == token.OR || e.Op == token.MUL && (isSibling(e.X) || isSibling(e.Y))
			}
		}
	}
	return found
}

// areMultiples reports flags and units that are written out: each value is a
// multiple of the one before, and they are powers of two or far apart.
func areMultiples(values []*jsontree.Value) bool {
	var sizes []*big.Int
	for _, v := range values {
		if n := jsontree.Rat(v.Text).Num(); n.Sign() != 0 {
			sizes = append(sizes, n)
		}
	}
	slices.SortFunc(sizes, (*big.Int).Cmp)
	powersOfTwo, farApart := len(sizes) >= 3, false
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
