// Package model is what the generator has learned about a package: all that the
// emitter needs, and no syntax.
package model

import (
	"go/token"
	"os"
	"path/filepath"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/gotypes/shape"
)

// TestFileName is the name of the generated test.
const TestFileName = "helve_gen_test.go"

// FileName is the name of the generated file.
const FileName = "helve_gen.go"

// VariantNames matches the further files of a package whose tools differ between builds.
const VariantNames = "helve_gen.*.go"

// IsGenerated reports whether a file has a name that the generator gives.
func IsGenerated(path string) bool {
	name := filepath.Base(path)
	variant, _ := filepath.Match(VariantNames, name) // the pattern is sound
	return variant || name == FileName
}

// GeneratedIn returns the paths of such files in a directory.
func GeneratedIn(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir) // loading reports a directory that cannot be read
	for _, entry := range entries {
		if IsGenerated(entry.Name()) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// Package is one Go package, as the builds that have the same tools see it.
type Package struct {
	Name, Path, Dir string
	// File is the name of its generated file, and Constraint that file's build constraint, if any.
	File, Constraint string
	// Excluded says that files which this build leaves out have tools, which no other Package has.
	Excluded bool
	// Declared lists the names at package level, which generated code must avoid.
	Declared []string
	Sets     []*Set
	// Used has the declarations of its module that were read for it.
	Used     []Declaration
	Warnings []Mistake
}

// Declaration is a type, a function, or a method as Type.Method.
type Declaration struct {
	// Dir leads from the tools' package to its own, with slashes.
	Dir, Name string
}

// Set is what the HelveTools and HelveEndpoints of one type, or of the package, return.
type Set struct {
	// Receiver is the type whose methods the tools are, or "" for functions.
	Receiver  string
	Pointer   bool
	Tools     []*Tool
	Endpoints []endpoint.Operation
}

// Tool is one annotated function or method.
type Tool struct {
	Definition helve.Definition
	Func       Func

	// Args is a struct. If its Go type is nil, it stands for a parameter list.
	Args *shape.Type

	// Out is the type of the result, or of a stream's items. It is nil for none.
	Out    GoType
	Stream bool
	// Encoded is Out as JSON, if it is ever written so.
	Encoded *shape.Type

	Convert *Func
	// Shown is what Convert returns, or nil if such values are encoded at run time.
	Shown *shape.Type

	Before *Before

	Undo *Func
	// Stored is Out as Undo reads it back.
	Stored *shape.Type
}

// Before is the read of what a tool changes.
type Before struct {
	Func Func
	// Type is that of what it returns.
	Type GoType
	// Written and Stored are Type as it is kept, and as it is read back.
	Written, Stored *shape.Type
	// Name is what rules and records call the read, and Arguments are those that they see.
	Name      string
	Arguments []string

	Watch   []string
	Preview *Func
}

// Func is a function that generated code calls.
type Func struct {
	Name    string
	Package Import // zero for one in the same package
	Method  bool   // of the set's receiver
	Params  []Param
	// Value and Err say what it returns, in that order.
	Value, Err bool
	// Unused counts the further results before the error.
	Unused int
	// InResponse says that the value comes in a connect.Response.
	InResponse bool
	// NoRows says that its sql.ErrNoRows stands for helve.ErrNotFound.
	NoRows bool
	// IsPromoted says that a //helve:method names it.
	IsPromoted bool
}

// Takes reports whether the function has a parameter from the source.
func (f *Func) Takes(source Source) bool {
	if f == nil {
		return false
	}
	for _, p := range f.Params {
		if p.Source == source {
			return true
		}
	}
	return false
}

// Param is what generated code passes for one parameter.
type Param struct {
	Source   Source
	Field    string // for FromField
	Variadic bool
	// InRequest says that the value goes in a connect.Request.
	InRequest bool
}

// Source is where the value of a parameter comes from.
type Source uint8

// The sources of a parameter's value.
const (
	FromContext Source = iota
	FromPrincipal
	FromResult
	FromBefore
	FromArgs        // the whole struct
	FromArgsPointer // the address of a copy
	FromField       // one argument
)

// Import names another package.
type Import struct{ Path, Name string }

// GoType is a type that generated code may have to write. Every shape.GoType in
// a model is one.
type GoType interface {
	shape.GoType
	// Nameable reports whether the package can refer to the type.
	Nameable() bool
	// Expr returns the type as source, calling qualify for each package in it.
	Expr(qualify func(Import) string) string
	Comparable() bool
	// Layout returns the fields of a struct, if a build is to fail when they change.
	Layout() (_ []DeclaredField, isPinned bool)
}

// DeclaredField is a struct's field as its source has it.
type DeclaredField struct {
	Name, Tag string
	Type      GoType
	Embedded  bool
}

// Mistake is something that the author must fix.
type Mistake struct {
	Position token.Position
	Message  string
}
