//go:build linux

package containers

import (
	"debug/elf"
	"encoding/json"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

var repository = expect.Must(filepath.Abs("../.."))

func read(name string) string {
	return string(expect.Must(os.ReadFile(filepath.Join(repository, name))))
}

// instruction returns the rest of the Dockerfile's last line that starts with a text.
func instruction(t *testing.T, start string) string {
	for _, line := range slices.Backward(strings.Split(read("Dockerfile"), "\n")) {
		if rest, found := strings.CutPrefix(line, start); found {
			return rest
		}
	}
	t.Fatalf("no line of the Dockerfile starts with %q", start)
	return ""
}

// words reads a command in the form that needs no shell.
func words(t *testing.T, text string) (command []string) {
	expect.OK(t, json.Unmarshal([]byte(text), &command))
	return command
}

// buildImage runs the Dockerfile's build command, and returns the folder that stands for the image's root.
func buildImage(t *testing.T) (root string) {
	root = t.TempDir()
	expect.Equal(t, instruction(t, "COPY --from=build /out/ "), "/")
	script := "CGO_ENABLED=" + strings.ReplaceAll(instruction(t, "RUN CGO_ENABLED="), "/out/", `"$OUT"/`)
	build := exec.CommandContext(t.Context(), "sh", "-c", script) //nolint:gosec // the repository's own command
	build.Dir = repository
	build.Env = append(os.Environ(), "OUT="+root, "VERSION=v0.0.0-image")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return root
}

// checkImage checks that the command needs nothing else in the image, and is not run as root.
func checkImage(t *testing.T, root string) {
	program := root + words(t, instruction(t, "ENTRYPOINT "))[0]
	binary := expect.Must(elf.Open(program))
	defer binary.Close()
	needsLoader := slices.ContainsFunc(binary.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP })
	expect.Equal(t, needsLoader, false)
	version := expect.Must(exec.CommandContext(t.Context(), program, "--version").Output()) //nolint:gosec // it was built by this test
	expect.Contains(t, string(version), "v0.0.0-image")
	expect.Equal(t, instruction(t, "USER "), "65532:65532")
}

func TestTheBuildersGoIsTheModules(t *testing.T) {
	version, _, _ := strings.Cut(instruction(t, "FROM golang:"), " ")
	expect.Contains(t, read("go.mod"), "\ngo "+version+".")
}

// isIgnored applies .dockerignore, whose patterns are globs that may start with **/.
func isIgnored(file string) bool {
	for pattern := range strings.Lines(read(".dockerignore")) {
		pattern, atAnyDepth := strings.CutPrefix(strings.TrimSpace(pattern), "**/")
		for name := file; name != "."; name = path.Dir(name) {
			if expect.Must(path.Match(pattern, name)) || atAnyDepth && expect.Must(path.Match(pattern, path.Base(name))) {
				return true
			}
		}
	}
	return false
}

func TestTheBuilderGetsEverySourceFileAndNoSecret(t *testing.T) {
	const format = `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.Dir}}/{{.}}
{{end}}{{range .EmbedFiles}}{{$.Dir}}/{{.}}
{{end}}{{end}}`
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", format, "./cmd/helve")
	list.Dir = repository
	needed := strings.ReplaceAll(string(expect.Must(list.Output())), repository+"/", "")
	expect.Contains(t, needed, "cmd/helve/main.go", "gateway/openapi.yaml")
	for _, file := range append(strings.Fields(needed), "go.mod", "go.sum") {
		if isIgnored(file) {
			t.Errorf(".dockerignore leaves out %s", file)
		}
	}
	for _, file := range []string{"deploy/secrets/key", "helve.db", "helve.db-wal", "site/helve.db.key"} {
		if !isIgnored(file) {
			t.Errorf(".dockerignore lets in %s", file)
		}
	}
}
