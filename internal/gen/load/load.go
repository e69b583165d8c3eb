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
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/helve/helve/internal/gen/model"
	"github.com/helve/helve/internal/gen/swag"
	"github.com/helve/helve/internal/gotypes/shape"
)

// Config says which packages to load.
type Config struct {
	Dir      string
	Patterns []string
	Tags     string // build tags, joined by commas
}

// Load returns the packages that match, and all their mistakes in source order.
// A package whose tools differ between builds comes once for each set of them.
//
// It type-checks from source, and lets type errors pass: the package may well call a
// HelveTools that does not exist yet.
func Load(ctx context.Context, config Config) ([]*model.Package, []model.Mistake, error) {
	l := &loader{
		config: packages.Config{Context: ctx, Dir: config.Dir, Mode: packages.NeedName | packages.NeedFiles},
		files:  map[string]toolFiles{},
	}
	tags := strings.FieldsFunc(config.Tags, func(r rune) bool { return r == ',' || r == ' ' })
	roots, err := l.list(variant{tags: tags}, config.Patterns...)
	if err != nil {
		return nil, nil, err
	}
	if len(roots) == 0 {
		return nil, nil, fmt.Errorf("no package matches %q", config.Patterns)
	}
	// What was generated last time may no longer compile, or even parse.
	l.config.Overlay = map[string][]byte{}
	for _, root := range roots {
		for _, old := range model.GeneratedIn(root.Dir) {
			l.config.Overlay[old] = []byte("//go:build ignore\n\npackage ignore\n")
		}
	}
	l.config.Mode |= packages.NeedImports | packages.NeedDeps | packages.NeedTypes |
		packages.NeedSyntax | packages.NeedTypesInfo | packages.NeedModule
	l.config.ParseFile = parserFor(roots)

	varied := map[string]bool{}
	for _, root := range roots {
		l.files[root.Dir] = findToolFiles(root)
		all, err := variants(l.files[root.Dir], tags)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", root.PkgPath, err)
		}
		for _, v := range all {
			varied[root.Dir] = true
			if err := l.load(v, nil, root.Dir); err != nil {
				return nil, nil, fmt.Errorf("%s, built for %s: %w", root.PkgPath, v.constraint, err)
			}
		}
	}
	if len(varied) < len(roots) {
		if err := l.load(variant{tags: tags}, varied, config.Patterns...); err != nil {
			return nil, nil, err
		}
	}
	slices.SortFunc(l.mistakes, func(a, b model.Mistake) int {
		return cmp.Or(cmp.Compare(a.Position.Filename, b.Position.Filename),
			cmp.Compare(a.Position.Offset, b.Position.Offset), cmp.Compare(a.Message, b.Message))
	})
	return l.loaded, slices.Compact(l.mistakes), nil
}

// loader gathers the packages of several builds.
type loader struct {
	config   packages.Config
	files    map[string]toolFiles // by directory
	loaded   []*model.Package
	mistakes []model.Mistake
}

func (l *loader) list(v variant, patterns ...string) ([]*packages.Package, error) {
	l.config.Fset = token.NewFileSet()
	cfg := l.config
	cfg.Env = append(os.Environ(), v.env...)
	if len(v.tags) > 0 || v.file != "" { // for a variant, in place of any in GOFLAGS
		cfg.BuildFlags = []string{"-tags=" + strings.Join(v.tags, ",")}
	}
	return packages.Load(&cfg, patterns...)
}

// load reads the packages of one build, apart from those in the skipped directories.
func (l *loader) load(v variant, skip map[string]bool, patterns ...string) error {
	if v.file != "" && len(v.sources) == 0 {
		return nil
	}
	roots, err := l.list(v, patterns...)
	if err != nil {
		return err
	}
	src := newSource(l.config.Fset, roots)
	for _, root := range roots {
		if skip[root.Dir] {
			continue
		}
		if len(root.GoFiles) == 0 && len(root.Errors) > 0 {
			return errors.New(root.Errors[0].Msg)
		}
		for _, name := range v.sources {
			if !slices.Contains(root.GoFiles, name) {
				return fmt.Errorf("%s cannot be read here; if it needs cgo, declare its tools in a file that does not", filepath.Base(name))
			}
		}
		r := newReader(src, root)
		if r.parses() {
			l.loaded = append(l.loaded, r.read(l.files[root.Dir], v))
		}
		l.mistakes = append(l.mistakes, r.mistakes...)
	}
	return nil
}

// parserFor returns a parser that keeps function bodies only in the packages to be read, where
// checkKept follows an undo through them.
func parserFor(roots []*packages.Package) func(*token.FileSet, string, []byte) (*ast.File, error) {
	isRoot := map[string]bool{}
	for _, root := range roots {
		isRoot[root.Dir] = true
	}
	return func(fset *token.FileSet, name string, src []byte) (*ast.File, error) {
		if isRoot[filepath.Dir(name)] {
			return parser.ParseFile(fset, name, src, parseMode)
		}
		return parseDeclarations(fset, name, src)
	}
}

const parseMode = parser.ParseComments | parser.SkipObjectResolution

// parseDeclarations drops function bodies, which are most of the work of type checking.
func parseDeclarations(fset *token.FileSet, name string, src []byte) (*ast.File, error) {
	file, err := parser.ParseFile(fset, name, src, parseMode)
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
	pkg    *packages.Package
	shapes map[shape.Direction]*shape.Builder
	// promotedInput builds the arguments of the methods that //helve:method names.
	promotedInput *shape.Builder
	// choices has each //helve:choice that names its interface, by the interface's ID.
	choices map[any]annotation
	// dependencies has the paths of all that the package imports, directly or not.
	dependencies func() map[string]bool
	used         map[model.Declaration]bool
	reached      map[*shape.Type]bool // those that checkShape has been through
	// current is the tool that is being read, for messages.
	current     function
	currentName string

	mistakes []model.Mistake
	general  *swag.General // once it has been looked for
	// resultWarnings are about results that a tool leaves out.
	resultWarnings []model.Mistake
	// routeBefores are checked once all of the package's handlers are known.
	routeBefores []routeBefore
}

func newReader(src *source, pkg *packages.Package) *reader {
	r := &reader{source: src, pkg: pkg, shapes: map[shape.Direction]*shape.Builder{}}
	r.promotedInput = shape.NewBuilder(shape.Input)
	r.choices = map[any]annotation{}
	r.used = map[model.Declaration]bool{}
	r.reached = map[*shape.Type]bool{}
	r.dependencies = sync.OnceValue(func() map[string]bool {
		paths := map[string]bool{}
		for dependency := range packages.Postorder([]*packages.Package{pkg}) {
			paths[dependency.PkgPath] = true
		}
		return paths
	})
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
