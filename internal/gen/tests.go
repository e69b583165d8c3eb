package gen

import (
	"bytes"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helve/helve/internal/gen/digest"
	"github.com/helve/helve/internal/gen/emit"
	"github.com/helve/helve/internal/gen/model"
)

// addTests adds the test of each folder to the files that are wanted. One test serves all builds.
func addTests(wanted map[string][]byte, packages []*model.Package, options Options) (warnings []model.Mistake, _ error) {
	builds := map[string][]*model.Package{}
	for _, pkg := range packages {
		builds[pkg.Dir] = append(builds[pkg.Dir], pkg)
	}
	for dir, all := range builds {
		path := filepath.Join(dir, model.TestFileName)
		hasTools := slices.ContainsFunc(all, func(pkg *model.Package) bool { return len(pkg.Sets) > 0 })
		switch {
		case slices.ContainsFunc(all, func(pkg *model.Package) bool { return pkg.Excluded }):
			// This run has not seen all its tools.
		case !hasTools, options.NoTest:
			wanted[path] = nil
		case isHandWritten(path):
			warnings = append(warnings, model.Mistake{
				Position: token.Position{Filename: path, Line: 1, Column: 1},
				Message:  "this file has the name of the test for stale code, so that test is not written; rename the file, or use -no-test",
			})
		default:
			sources, err := sourcesOf(dir, all)
			if err != nil {
				return nil, err
			}
			if wanted[path], err = emit.Test(all[0].Name, sources); err != nil {
				return nil, err
			}
		}
	}
	return warnings, nil
}

// isHandWritten reports whether there is a file at path that helvegen did not write.
func isHandWritten(path string) bool {
	content, _ := os.ReadFile(path) // Prepare reports one that cannot be read
	return len(content) > 0 && !bytes.Contains(content, []byte(strings.TrimSpace(emit.Header)))
}

func sourcesOf(dir string, builds []*model.Package) (sources []emit.Source, _ error) {
	names := map[string][]string{".": nil}
	for _, pkg := range builds {
		for _, d := range pkg.Used {
			names[d.Dir] = append(names[d.Dir], d.Name)
		}
	}
	for _, relative := range slices.Sorted(maps.Keys(names)) {
		source := emit.Source{Dir: relative, Names: slices.Compact(slices.Sorted(slices.Values(names[relative])))}
		var err error
		if source.Digest, err = digest.Of(filepath.Join(dir, relative), source.Names); err != nil {
			return nil, err
		}
		sources = append(sources, source)
	}
	return sources, nil
}
