package github

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-github/v93/github"

	"github.com/helve/helve/internal/testkit/expect"
)

// allMethods returns a //helve:method for each method of each of the client's services.
func allMethods() (lines []string) {
	for service := range reflect.TypeFor[github.Client]().Fields() {
		for method := range service.Type.Methods() {
			if service.IsExported() && strings.HasSuffix(service.Type.String(), "Service") {
				lines = append(lines, fmt.Sprintf("//helve:method %s.%s name=t%d", service.Name, method.Name, len(lines)))
			}
		}
	}
	return lines
}

var mistake = regexp.MustCompile(`(?m)^tools.go:(\d+):\d+: (?:.*(//helve:type \S+))?`)

// BenchmarkGenerate makes 1,000 tools of go-github, and builds them. It first does what
// helvegen's errors say: it gives a schema to each type that needs one, and leaves out each
// method that cannot be a tool.
func BenchmarkGenerate(b *testing.B) {
	const tools = 1000
	helvegen := filepath.Join(b.TempDir(), "helvegen")
	expect.Must(exec.Command("go", "build", "-o", helvegen, "github.com/helve/helve/cmd/helvegen").Output()) //nolint:gosec // a folder of the test's
	dir := expect.Must(os.MkdirTemp(".", "_many"))
	defer os.RemoveAll(dir)
	generate := func(methods, types []string) (*os.ProcessState, string) {
		source := "package many; import \"github.com/google/go-github/v93/github\"\n" + strings.Join(methods, "\n") +
			"\ntype GitHub struct{ *github.Client }\n\n" + strings.Join(types, "\n")
		expect.OK(b, os.WriteFile(filepath.Join(dir, "tools.go"), []byte(source), 0o600))
		cmd := exec.Command(helvegen)
		cmd.Dir = dir
		out, _ := cmd.CombinedOutput()
		return cmd.ProcessState, string(out)
	}

	methods := allMethods()
	all := len(methods)
	var types []string
	for state, out := generate(methods, types); !state.Success(); state, out = generate(methods, types) {
		found := mistake.FindAllStringSubmatch(out, -1)
		if found == nil {
			b.Fatal(out)
		}
		for _, m := range found {
			if directive := m[2] + " {}"; m[2] != "" && !slices.Contains(types, directive) {
				types = append(types, directive)
			} else if m[2] == "" {
				methods[expect.Must(strconv.Atoi(m[1]))-2] = ""
			}
		}
		methods = slices.DeleteFunc(methods, func(line string) bool { return line == "" })
	}

	var state *os.ProcessState
	for b.Loop() {
		state, _ = generate(methods[len(methods)-tools:], types)
	}
	expect.Must(exec.Command("go", "vet", "./"+dir).Output()) //nolint:gosec // a folder of the test's
	b.Logf("%d of %d methods can be tools, given %d //helve:type", len(methods), all, len(types))
	b.ReportMetric((state.UserTime() + state.SystemTime()).Seconds(), "CPU-s")
	b.ReportMetric(float64(expect.Must(os.Stat(filepath.Join(dir, "helve_gen.go"))).Size())/1e6, "MB")
}
