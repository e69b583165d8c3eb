//go:build linux

// Package rig runs real helve processes for tests and benchmarks. It reaches them only
// as an operator or a client would: by helve.yaml, the command line and the REST API.
//
// A test starts a [Backend], makes a [Site] on a database, and starts a [Gateway] or
// two there. Its package's TestMain calls [Main].
package rig

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	// With this import, go test does not reuse a result after the gateway's code changes.
	_ "github.com/helve/helve/gateway"
	"github.com/helve/helve/internal/testkit/expect"
)

// BaselineCommit is the last release with storage format 1.
const BaselineCommit = "0548e74"

// scratch is a folder that lasts as long as the tests.
var scratch string

// Main runs a package's tests, and then removes what was built for them.
func Main(m *testing.M) {
	scratch = expect.Must(os.MkdirTemp("", "helve-rig"))
	defer os.RemoveAll(scratch)
	m.Run()
}

// Current returns the path of the helve command, built from this tree.
func Current(tb testing.TB) string {
	tb.Helper()
	binary, err := buildCurrent()
	expect.OK(tb, err)
	return binary
}

var buildCurrent = sync.OnceValues(func() (string, error) {
	binary := filepath.Join(scratch, "helve")
	return binary, build(repository(), binary)
})

// Baseline returns the path of the helve command, built from [BaselineCommit]. The
// commit never changes, so the build is kept in the user's cache.
func Baseline(tb testing.TB) string {
	tb.Helper()
	_, err := run(repository(), "git", "cat-file", "-e", BaselineCommit+"^{commit}")
	expect.Available(tb, err == nil, "git, and a history with the commit "+BaselineCommit)

	cache := filepath.Join(expect.Must(os.UserCacheDir()), "helve-test")
	binary := filepath.Join(cache, "helve-"+BaselineCommit+"-"+runtime.Version())
	if _, err := os.Stat(binary); err == nil {
		return binary
	}
	source := tb.TempDir()
	expect.Must(run(repository(), "git", "archive", "-o", filepath.Join(source, "source.tar"), BaselineCommit))
	expect.Must(run(source, "tar", "-xf", "source.tar"))
	// Another package's tests may be building it too, so it appears whole or not at all.
	partial := fmt.Sprint(binary, ".", os.Getpid())
	expect.OK(tb, build(source, partial))
	expect.OK(tb, os.Rename(partial, binary))
	return binary
}

func build(source, binary string) error {
	_, err := run(source, "go", "build", "-buildvcs=false", "-o", binary, "./cmd/helve")
	return err
}

func repository() string {
	return expect.Must(run("", "go", "list", "-m", "-f", "{{.Dir}}", "github.com/helve/helve"))
}

func run(dir, program string, args ...string) (string, error) {
	return output(command(dir, program, args...))
}

func command(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...) //nolint:gosec // the tests name the programs
	cmd.Dir = dir
	return cmd
}

// output runs a command, and returns what it printed. An error has its complaints.
func output(cmd *exec.Cmd) (string, error) {
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	printed, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, &complaints)
	}
	return strings.TrimSpace(string(printed)), nil
}

// Eventually polls a condition, and reports whether it came true within the limit.
func Eventually(limit time.Duration, condition func() bool) bool {
	deadline := time.Now().Add(limit)
	pause := time.Millisecond
	for !condition() {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(pause)
		pause = min(2*pause, limit/100, 200*time.Millisecond)
	}
	return true
}
