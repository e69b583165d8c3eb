// Package load reads annotated Go source into a model, and finds the mistakes in it.
package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/helve/helve/internal/gen/model"
	"github.com/helve/helve/internal/gen/swag"
	"github.com/helve/helve/internal/shape"
)

// Config says which packages to load.
type Config struct {
	Dir      string
	Patterns []string
	Tags     string // build tags, joined by commas
}

// Load returns the packages that match, and all their mistakes in source order.
//
// It type-checks declarations only, from source, and lets type errors pass: the
// package may well call a HelveTools that does not exist yet.
func Load(ctx context.Context, config Config) ([]*model.Package, []model.Mistake, error) {
	cfg := &packages.Config{Context: ctx, Dir: config.Dir, Mode: packages.NeedName | packages.NeedFiles}
	if config.Tags != "" {
		cfg.BuildFlags = []string{"-tags=" + config.Tags}
	}
	roots, err := packages.Load(cfg, config.Patterns...)
	if err != nil {
		return nil, nil, err
	}
	if len(roots) == 0 {
		return nil, nil, fmt.Errorf("no package matches %q", config.Patterns)
	}
	// What was generated last time may no longer compile, or even parse.
	cfg.Overlay = map[string][]byte{}
	for _, root := range roots {
		old := filepath.Join(root.Dir, model.FileName)
		if _, err := os.Stat(old); err == nil && root.Dir != "" {
			cfg.Overlay[old] = []byte("//go:build ignore\n\npackage ignore\n")
		}
	}
	cfg.Mode |= packages.NeedImports | packages.NeedDeps | packages.NeedTypes | packages.NeedSyntax | packages.NeedTypesInfo | packages.NeedModule
	cfg.Fset, cfg.ParseFile = token.NewFileSet(), parseDeclarations
	if roots, err = packages.Load(cfg, config.Patterns...); err != nil {
		return nil, nil, err
	}

	src := newSource(cfg.Fset, roots)
	var loaded []*model.Package
	var mistakes []model.Mistake
	for _, root := range roots {
		if len(root.GoFiles) == 0 && len(root.Errors) > 0 {
			return nil, nil, errors.New(root.Errors[0].Msg)
		}
		r := newReader(src, root)
		if r.parses() {
			loaded = append(loaded, r.read())
		}
		mistakes = append(mistakes, r.mistakes...)
	}
	slices.SortFunc(mistakes, func(a, b model.Mistake) int {
		return cmp.Or(cmp.Compare(a.Position.Filename, b.Position.Filename),
			cmp.Compare(a.Position.Offset, b.Position.Offset), cmp.Compare(a.Message, b.Message))
	})
	return loaded, slices.Compact(mistakes), nil
}

// parseDeclarations drops function bodies, which are most of the work of type checking.
func parseDeclarations(fset *token.FileSet, name string, src []byte) (*ast.File, error) {
	file, err := parser.ParseFile(fset, name, src, parser.ParseComments|parser.SkipObjectResolution)
	for _, decl := range file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && f.Name.Name != string(shape.HelveSchema) {
			f.Body = nil
		}
	}
	return file, err
}

// reader reads one package.
type reader struct {
	*source
	pkg      *packages.Package
	shapes   map[shape.Direction]*shape.Builder
	mistakes []model.Mistake
	general  *swag.General // once it has been looked for
}

func newReader(src *source, pkg *packages.Package) *reader {
	r := &reader{source: src, pkg: pkg, shapes: map[shape.Direction]*shape.Builder{}}
	for _, direction := range []shape.Direction{shape.Input, shape.Output, shape.Stored, shape.Body, shape.Form} {
		r.shapes[direction] = shape.NewBuilder(direction)
	}
	return r
}

func (r *reader) mistake(pos token.Pos, format string, args ...any) {
	r.mistakes = append(r.mistakes, model.Mistake{Position: r.fset.Position(pos), Message: fmt.Sprintf(format, args...)})
}

// parses reports the first syntax error of each file. Reading on would drop
// whatever tools the parser had skipped.
func (r *reader) parses() bool {
	for _, name := range r.pkg.GoFiles {
		_, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			r.mistakes = append(r.mistakes, model.Mistake{Position: list[0].Pos, Message: list[0].Msg + "; fix the syntax first"})
		}
	}
	return len(r.mistakes) == 0
}

// show returns a type as the package's author would write it.
func (r *reader) show(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		if p == r.pkg.Types {
			return ""
		}
		return p.Name()
	})
}
