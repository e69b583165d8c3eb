// Package digest sums up the source that generated code was made from. It goes by syntax
// alone, so that a test can do it again in a moment. It leaves out what cannot change a tool:
// bodies, layout, other declarations, and which file a declaration is in.
package digest

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helve/helve/internal/gen/redact"
)

// Version starts every digest. Users commit digests in their generated tests, so any change to
// what Of returns for the same source needs a new version.
const Version = "v1"

// IsComparable reports whether a digest was computed as Of computes one.
func IsComparable(digest string) bool { return strings.HasPrefix(digest, Version+":") }

// InChoice follows the name of a struct that is one of a choice. Its doc comment then matters,
// as does any struct that embeds it, since that joins the choice.
const InChoice = "+choice"

// Of returns the digest of the directives in a folder, and of the named declarations there:
// types, constants, functions, and methods as Type.Method.
func Of(dir string, names []string) (string, error) {
	files, err := parse(dir)
	if err != nil {
		return "", err
	}
	s := summary{isNamed: map[string]bool{}, isToolType: map[string]bool{}, inInterface: map[string]bool{}}
	for _, name := range names {
		s.isNamed[name] = true
	}
	// The types come first, since they decide which methods matter.
	for _, file := range files {
		s.addTypesAndConstants(file)
	}
	for _, file := range files {
		s.addFunctions(file)
	}
	slices.Sort(s.lines)
	sum := sha256.Sum256([]byte(strings.Join(s.lines, "\n")))
	return fmt.Sprintf("%s:%.8x", Version, sum), nil
}

// parse reads a folder's files for every build, apart from tests and what helvegen writes.
func parse(dir string) (files []*ast.File, _ error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name := entry.Name()
		isIgnored := strings.HasSuffix(name, "_test.go") || strings.HasPrefix(name, "helve_gen.") || strings.IndexAny(name, "._") == 0
		if entry.IsDir() || filepath.Ext(name) != ".go" || isIgnored {
			continue
		}
		// A file that does not parse is reported by the build that has it.
		file, _ := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.ParseComments|parser.SkipObjectResolution)
		if file != nil {
			files = append(files, file)
		}
	}
	return files, nil
}

// summary has a line for each thing that matters.
type summary struct {
	isNamed    map[string]bool
	isToolType map[string]bool
	// inInterface has the methods of the named interfaces. A type that gains one may join a choice.
	inInterface map[string]bool
	lines       []string
}

func (s *summary) add(words ...string) { s.lines = append(s.lines, strings.Join(words, " ")) }

func (s *summary) addTypesAndConstants(file *ast.File) {
	for _, group := range file.Comments {
		s.lines = append(s.lines, directives(group)...)
	}
	redacted := redact.In(file)
	for _, decl := range file.Decls {
		decl, ok := decl.(*ast.GenDecl)
		if !ok {
			continue
		}
		if decl.Tok == token.CONST {
			s.addConstants(decl)
		}
		for _, spec := range decl.Specs {
			if spec, ok := spec.(*ast.TypeSpec); ok {
				s.addType(spec, slices.Concat(directives(decl.Doc), directives(spec.Doc)))
				s.addChoiceMember(spec, decl)
				s.addInterfaceMethods(spec)
				s.addRedacted(spec.Name.Name, redacted)
			}
		}
	}
}

// addRedacted adds the secret fields of a protobuf message, which its struct does not show.
func (s *summary) addRedacted(name string, redacted redact.Fields) {
	if !s.isNamed[name] {
		return
	}
	for _, field := range redacted.Of(name) {
		s.add("redacted", name, field)
	}
}

// addConstants adds those of a group that are named or of a named type. If the group counts
// with iota, each value depends on its place, so the whole group is added.
func (s *summary) addConstants(decl *ast.GenDecl) {
	isNamed := func(name string) bool { return s.isNamed[name] }
	if !mentions(decl, isNamed) {
		return
	}
	usesIota := mentions(decl, func(name string) bool { return name == "iota" })
	words := []string{"const"}
	for _, spec := range decl.Specs {
		if usesIota || mentions(spec, isNamed) {
			words = append(words, spell(spec))
		}
	}
	s.add(words...)
}

// addChoiceMember adds the description of a choice's struct, and what else would join its choice.
func (s *summary) addChoiceMember(spec *ast.TypeSpec, decl *ast.GenDecl) {
	isInChoice := func(name string) bool { return s.isNamed[name+InChoice] }
	if isInChoice(spec.Name.Name) {
		s.add("doc", spec.Name.Name, prose(cmp.Or(spec.Doc, decl.Doc)))
	}
	if fields, ok := spec.Type.(*ast.StructType); ok {
		for _, field := range fields.Fields.List {
			if field.Names == nil && mentions(field.Type, isInChoice) {
				s.add("embeds", spec.Name.Name, spell(field.Type))
			}
		}
	}
}

// addInterfaceMethods adds only the named ones, so that a service may gain others.
func (s *summary) addInterfaceMethods(spec *ast.TypeSpec) {
	iface, ok := spec.Type.(*ast.InterfaceType)
	if !ok {
		return
	}
	for _, method := range iface.Methods.List {
		for _, name := range method.Names {
			if full := spec.Name.Name + "." + name.Name; s.isNamed[full] {
				s.add("func", full, spell(method.Type), prose(method.Doc))
			}
		}
	}
}

func (s *summary) addType(spec *ast.TypeSpec, own []string) {
	name := spec.Name.Name
	if own != nil {
		s.add(append([]string{"directives of", name}, own...)...)
	}
	if slices.ContainsFunc(own, func(line string) bool { return strings.HasPrefix(line, "//helve:tool") }) {
		s.isToolType[name] = true
	}
	if !s.isNamed[name] {
		return
	}
	s.add("type", spell(spec))
	if iface, ok := spec.Type.(*ast.InterfaceType); ok {
		for _, method := range iface.Methods.List {
			for _, name := range method.Names {
				s.inInterface[name.Name] = true
			}
		}
	}
}

func mentions(root ast.Node, isWanted func(name string) bool) bool {
	for node := range ast.Preorder(root) {
		if name, ok := node.(*ast.Ident); ok && isWanted(name.Name) {
			return true
		}
	}
	return false
}

// formMethods change how their type travels.
var formMethods = strings.Fields("MarshalJSON UnmarshalJSON MarshalText UnmarshalText IsZero")

func (s *summary) addFunctions(file *ast.File) {
	for _, decl := range file.Decls {
		f, ok := decl.(*ast.FuncDecl)
		if !ok {
			continue
		}
		receiver := receiverName(f)
		name := strings.TrimPrefix(receiver+"."+f.Name.Name, ".")
		own := directives(f.Doc)
		switch {
		case slices.Contains(own, "//helve:skip"):
			s.add("skip", name)
		case s.isNamed[name], own != nil:
			s.add(append([]string{"func", name, spell(f.Type), prose(f.Doc)}, own...)...)
		case s.isNamed[receiver] && f.Name.Name == "HelveSchema":
			s.add("schema", name, spell(f.Body))
		case s.isToolType[receiver] && f.Name.IsExported(),
			s.isNamed[receiver] && slices.Contains(formMethods, f.Name.Name),
			receiver != "" && s.inInterface[f.Name.Name] && !f.Name.IsExported():
			s.add("method", name)
		}
	}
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
