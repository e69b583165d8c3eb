package load

import (
	"bytes"
	"cmp"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/helve/helve/internal/gen/swag"
)

// generalInfo finds what swag's comments say about the whole API. They sit in a main
// package, which imports this one and so has not been loaded. It uses the nearest
// directory that has them, in its own files or under cmd.
func (r *reader) generalInfo(use token.Pos) swag.General {
	for dir := r.pkg.Dir; r.general == nil; dir = filepath.Dir(dir) {
		info := r.generalIn(dir, use, "*.go")
		if info == (swag.General{}) {
			info = r.generalIn(dir, use, "cmd/*.go", "cmd/*/*.go")
		}
		if info != (swag.General{}) || r.pkg.Module == nil || len(dir) <= len(r.pkg.Module.Dir) {
			r.general = &info
		}
	}
	return *r.general
}

func (r *reader) generalIn(dir string, use token.Pos, patterns ...string) (info swag.General) {
	var first string
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are sound
		for _, name := range names {
			found := generalOf(filepath.Join(dir, name))
			if found.BasePath != "" && info.BasePath == "" {
				first = name
				info.BasePath = found.BasePath
			} else if found.BasePath != "" && found.BasePath != info.BasePath {
				r.mistake(use, "the @BasePath is %s in %s and %s in %s; state the right one, once, in a comment in this package", info.BasePath, first, found.BasePath, name)
			}
			info.CollectionFormat = cmp.Or(info.CollectionFormat, found.CollectionFormat)
		}
	}
	return info
}

func generalOf(path string) (info swag.General) {
	src, err := os.ReadFile(path)
	if err != nil || strings.HasSuffix(path, "_test.go") || !bytes.Contains(src, []byte("@")) {
		return info
	}
	// Syntax errors are ignored, because only the comments are needed.
	file, _ := parser.ParseFile(token.NewFileSet(), path, src, parser.ParseComments|parser.SkipObjectResolution)
	for _, group := range file.Comments {
		c := swag.Parse(group)
		info = swag.General{BasePath: cmp.Or(info.BasePath, c.BasePath), CollectionFormat: cmp.Or(info.CollectionFormat, c.CollectionFormat)}
	}
	return info
}
