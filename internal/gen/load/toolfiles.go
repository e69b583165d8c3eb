package load

import (
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/helve/helve/internal/gen/model"
)

// toolFiles maps the paths of files that declare tools to their build
// constraints, which are nil for none.
type toolFiles map[string]constraint.Expr

// findToolFiles goes by syntax alone, so that it covers every build of a package.
func findToolFiles(pkg *packages.Package) toolFiles {
	parsed := map[string]*ast.File{}
	toolTypes := map[string]bool{}
	for _, name := range slices.Concat(pkg.GoFiles, pkg.IgnoredFiles) {
		if filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || model.IsGenerated(name) {
			continue
		}
		// A file that cannot be read or parsed is reported by the build that has it.
		file, _ := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments|parser.SkipObjectResolution)
		if file == nil || slices.Contains(tagsOf(constraintOf(file, name)), "ignore") && !slices.Contains(pkg.GoFiles, name) {
			continue
		}
		parsed[name] = file
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.GenDecl); ok {
				for _, spec := range decl.Specs {
					if spec, ok := spec.(*ast.TypeSpec); ok && (directs(spec.Doc, "tool") || directs(decl.Doc, "tool")) {
						toolTypes[spec.Name.Name] = true
					}
				}
			}
		}
	}
	files := toolFiles{}
	for name, file := range parsed {
		if slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool {
			if decl, ok := decl.(*ast.GenDecl); ok {
				return hasMethodDirective(decl)
			}
			f, ok := decl.(*ast.FuncDecl)
			return ok && (directs(f.Doc, "tool") || f.Name.IsExported() && toolTypes[receiverName(f)] && !directs(f.Doc, "skip"))
		}) {
			files[name] = constraintOf(file, name)
		}
	}
	return files
}

// excluded reports whether a build of the package leaves out any of the files.
func (files toolFiles) excluded(pkg *packages.Package) bool {
	return slices.ContainsFunc(pkg.IgnoredFiles, func(name string) bool {
		_, ok := files[name]
		return ok
	})
}

// directs reports whether a doc comment has the directive.
func directs(doc *ast.CommentGroup, name string) bool {
	return doc != nil && slices.ContainsFunc(doc.List, func(c *ast.Comment) bool { return isDirective(c, name) })
}

func isDirective(c *ast.Comment, name string) bool {
	d, ok := ast.ParseDirective(c.Slash, c.Text)
	return ok && d.Tool == "helve" && d.Name == name
}

// hasMethodDirective reports whether a declaration of types has a //helve:method.
func hasMethodDirective(decl *ast.GenDecl) bool {
	return directs(decl.Doc, "method") || slices.ContainsFunc(decl.Specs, func(spec ast.Spec) bool {
		t, ok := spec.(*ast.TypeSpec)
		return ok && directs(t.Doc, "method")
	})
}

func receiverName(f *ast.FuncDecl) string {
	if f.Recv != nil && len(f.Recv.List) > 0 {
		for node := range ast.Preorder(f.Recv.List[0].Type) {
			if name, ok := node.(*ast.Ident); ok {
				return name.Name
			}
		}
	}
	return ""
}
