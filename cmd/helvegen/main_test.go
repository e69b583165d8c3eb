package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/helve/helve/internal/gen"
	"github.com/helve/helve/internal/gen/load"
	"github.com/helve/helve/internal/gotypes/shape"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"helvegen": main}) }

// TestScripts runs each script in a module of its own that requires this one.
func TestScripts(t *testing.T) {
	root := expect.Must(filepath.Abs("../.."))
	goMod := strings.Replace(string(expect.Must(os.ReadFile(filepath.Join(root, "go.mod")))), "module "+shape.HelvePath, "module example.com/app", 1) +
		"\nrequire " + shape.HelvePath + " v0.0.0\nreplace " + shape.HelvePath + " => " + root + "\n"
	// The scripts are offline, and a workspace reads modules that no build here has needed.
	if out, err := exec.CommandContext(t.Context(), "go", "mod", "download").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	goEnv := strings.Split(string(expect.Must(exec.CommandContext(t.Context(), "go", "env", "GOCACHE", "GOMODCACHE", "CGO_ENABLED").Output())), "\n")
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: os.Getenv("HELVE_UPDATE") != "",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "GOCACHE="+goEnv[0], "GOMODCACHE="+goEnv[1], "GOPROXY=off", "GOFLAGS=-buildvcs=false", "CGO_ENABLED="+goEnv[2])
			if err := os.WriteFile(filepath.Join(env.WorkDir, "go.mod"), []byte(goMod), 0o600); err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(env.WorkDir, "go.sum"), expect.Must(os.ReadFile(filepath.Join(root, "go.sum"))), 0o600)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// replace changes one text in a file to another.
			"replace": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(ts.ReadFile(args[0]), args[1], args[2])), 0o600))
			},
			// windows saves files as an editor there might.
			"windows": func(ts *testscript.TestScript, _ bool, names []string) {
				for _, name := range names {
					ts.Check(os.WriteFile(ts.MkAbs(name), []byte("\uFEFF"+strings.ReplaceAll(ts.ReadFile(name), "\n", "\r\n")), 0o600))
				}
			},
		},
	})
}

func TestTheGoldenPackageIsCurrent(t *testing.T) {
	expect.OK(t, run(load.Config{Patterns: []string{"../../internal/gen/zoo/..."}}, gen.Options{}, true))
}
