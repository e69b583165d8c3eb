package load

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"
)

// This file reads the ways to name a type that only swag has.

// parseType reads a Go type, or one whose fields swag replaces, as in Envelope{data=[]Item}.
func (r *reader) parseType(pos token.Pos, text string) (types.Type, error) {
	// With colons for its equals signs, that is a composite literal.
	expr, err := parser.ParseExpr(strings.ReplaceAll(text, "=", ":"))
	if err != nil {
		return nil, errNotAType
	}
	return r.resolve(pos, expr)
}

// composed returns a struct in which some fields have other types, or a slice or map of such.
func (r *reader) composed(pos token.Pos, outer ast.Expr, replacements []ast.Expr) (types.Type, error) {
	switch outer := outer.(type) {
	case *ast.ArrayType:
		elem, err := r.composed(pos, outer.Elt, replacements)
		return types.NewSlice(elem), err
	case *ast.MapType:
		elem, err := r.composed(pos, outer.Value, replacements)
		return types.NewMap(stringType, elem), err
	}
	base, err := r.resolve(pos, outer)
	if err != nil {
		return nil, err
	}
	if _, isStruct := base.Underlying().(*types.Struct); !isStruct {
		return nil, fmt.Errorf("%s is no struct, so it has no field to replace", r.show(base))
	}
	r.goType(base).note()
	// The base is embedded, so that a replacement hides its field of the same JSON name.
	fields := []*types.Var{types.NewField(pos, r.pkg.Types, "Base", base, true)}
	tags := []string{""}
	for i, replacement := range replacements {
		pair, _ := replacement.(*ast.KeyValueExpr)
		if pair == nil {
			return nil, errors.New("write each field as name=Type, as in Envelope{data=Item}")
		}
		t, err := r.resolve(pos, pair.Value)
		if err != nil {
			return nil, err
		}
		name := strings.ReplaceAll(types.ExprString(pair.Key), " ", "")
		fields = append(fields, types.NewField(pos, r.pkg.Types, fmt.Sprint("Field", i), t, false))
		tags = append(tags, tagOf(base.Underlying().(*types.Struct), name))
	}
	return types.NewStruct(fields, tags), nil
}

// tagOf returns the tag of a struct's field with some JSON name, or one that gives that name.
func tagOf(s *types.Struct, name string) string {
	for i := range s.NumFields() {
		if own, _, _ := strings.Cut(reflect.StructTag(s.Tag(i)).Get("json"), ","); own == name {
			return s.Tag(i)
		}
	}
	return fmt.Sprintf("json:%q", name)
}

// localType returns a type that is declared inside a function, or nil. With no function's
// name, it looks in the function whose comment is at pos.
func (r *reader) localType(pos token.Pos, function, name string) types.Object {
	for _, file := range r.pkg.Syntax {
		i := slices.IndexFunc(file.Decls, func(decl ast.Decl) bool {
			f, _ := decl.(*ast.FuncDecl)
			if f == nil || f.Body == nil {
				return false
			}
			isAtPos := f.Doc != nil && f.Doc.Pos() <= pos && pos <= f.Doc.End()
			return cmp.Or(function, f.Name.Name) == f.Name.Name && (isAtPos || function != "")
		})
		if i < 0 {
			continue
		}
		for node := range ast.Preorder(file.Decls[i]) {
			if spec, ok := node.(*ast.TypeSpec); ok && spec.Name.Name == name {
				return r.pkg.TypesInfo.Defs[spec.Name]
			}
		}
	}
	return nil
}
