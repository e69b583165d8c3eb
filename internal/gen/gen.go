// Package gen keeps the generated files of annotated packages current: it loads
// their source into a model, and emits code from that.
package gen

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helve/helve/internal/gen/emit"
	"github.com/helve/helve/internal/gen/load"
	"github.com/helve/helve/internal/gen/model"
)

// Change is a generated file that is out of date.
type Change struct {
	Path    string // relative to the directory of the run, where it can be
	Content []byte // nil if the file has no tools any more
}

// Plan is what a run has found.
type Plan struct {
	Tools   int
	Changes []Change
	// Warnings are lines that start with a position.
	Warnings []string
}

// Options say what is written beside the code.
type Options struct {
	// NoTest leaves out the test that fails when the code is stale.
	NoTest bool
}

// Prepare works out what must be written. If the source has mistakes, the error
// lists them all, one to a line.
func Prepare(ctx context.Context, config load.Config, options Options) (Plan, error) {
	var plan Plan
	packages, mistakes, err := load.Load(ctx, config)
	if err != nil {
		return plan, fmt.Errorf("helvegen: %w", err)
	}
	if len(mistakes) > 0 {
		return plan, errors.New(strings.Join(positioned(config.Dir, mistakes, ""), "\n"))
	}
	wanted := map[string][]byte{} // by path; nil for a file that is to go
	for _, pkg := range packages {
		for _, path := range model.GeneratedIn(pkg.Dir) {
			if _, ok := wanted[path]; !ok && (!pkg.Excluded || filepath.Base(path) != pkg.File) {
				wanted[path] = nil
			}
		}
		plan.Warnings = append(plan.Warnings, positioned(config.Dir, pkg.Warnings, "warning: ")...)
		for _, set := range pkg.Sets {
			plan.Tools += len(set.Tools) + len(set.Endpoints)
		}
		if len(pkg.Sets) > 0 {
			if wanted[filepath.Join(pkg.Dir, pkg.File)], err = emit.File(pkg); err != nil {
				return plan, fmt.Errorf("helvegen: the code for %s does not parse, which is a fault in helvegen: %w", pkg.Path, err)
			}
		}
	}
	warnings, err := addTests(wanted, packages, options)
	if err != nil {
		return plan, fmt.Errorf("helvegen: %w", err)
	}
	plan.Warnings = append(plan.Warnings, positioned(config.Dir, warnings, "warning: ")...)
	slices.Sort(plan.Warnings)
	plan.Warnings = slices.Compact(plan.Warnings) // each build of a package gives its own
	for _, path := range slices.Sorted(maps.Keys(wanted)) {
		old, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return plan, fmt.Errorf("helvegen: %w", err)
		}
		// A checkout may have changed the line endings, which changes no meaning.
		old = bytes.ReplaceAll(bytes.TrimPrefix(old, []byte("\uFEFF")), []byte("\r\n"), []byte("\n"))
		if content := wanted[path]; !bytes.Equal(old, content) && (content != nil || bytes.HasPrefix(old, []byte(emit.Header))) {
			plan.Changes = append(plan.Changes, Change{Path: relative(config.Dir, path), Content: content})
		}
	}
	return plan, nil
}

func positioned(dir string, mistakes []model.Mistake, label string) (lines []string) {
	for _, m := range mistakes {
		m.Position.Filename = relative(dir, m.Position.Filename)
		lines = append(lines, fmt.Sprintf("%s: %s%s", m.Position, label, m.Message))
	}
	return lines
}

// Apply writes or removes the file, whose path starts at dir.
func (c Change) Apply(dir string) error {
	path := c.Path
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if c.Content == nil {
		return os.Remove(path)
	}
	return os.WriteFile(path, c.Content, 0o666) //nolint:gosec // source code, so the umask decides
}

func relative(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil {
		return rel
	}
	return path
}
