package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"sort"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/helve/helve/internal/gen/redact"
)

// source leads from types back to their syntax, in every package that was loaded.
type source struct {
	fset       *token.FileSet
	files      map[*token.File]sourceFile
	packages   map[*types.Package]*packages.Package
	interned   typeutil.Map
	declaredIn map[*packages.Package]*declaredIn
	fieldDocs  map[*types.Var]string
	redacted   map[*ast.File]redact.Fields
}

type sourceFile struct {
	syntax *ast.File
	pkg    *packages.Package
}

func newSource(fset *token.FileSet, roots []*packages.Package) *source {
	s := &source{fset: fset, files: map[*token.File]sourceFile{}, packages: map[*types.Package]*packages.Package{}}
	s.declaredIn = map[*packages.Package]*declaredIn{}
	s.fieldDocs = map[*types.Var]string{}
	s.redacted = map[*ast.File]redact.Fields{}
	for pkg := range packages.Postorder(roots) {
		s.packages[pkg.Types] = pkg
		for _, file := range pkg.Syntax {
			s.files[fset.File(file.FileStart)] = sourceFile{file, pkg}
		}
	}
	return s
}

func (s *source) fileAt(pos token.Pos) sourceFile { return s.files[s.fset.File(pos)] }

// intern returns the same value for identical types.
func (s *source) intern(t types.Type) types.Type {
	if known, ok := s.interned.At(t).(types.Type); ok {
		return known
	}
	s.interned.Set(t, t)
	return t
}

// enclosing returns the innermost node of type N around pos.
func enclosing[N ast.Node](s *source, pos token.Pos) (node N, found bool) {
	file := s.fileAt(pos).syntax
	if file == nil {
		return node, false
	}
	// A generated file can have thousands of declarations, so the right one is searched for.
	i := sort.Search(len(file.Decls), func(i int) bool { return file.Decls[i].End() > pos })
	if i == len(file.Decls) {
		return node, false
	}
	ast.Inspect(file.Decls[i], func(n ast.Node) bool {
		isAround := n != nil && n.Pos() <= pos && pos < n.End()
		if wanted, ok := n.(N); ok && isAround {
			node, found = wanted, true
		}
		return isAround
	})
	return node, found
}
