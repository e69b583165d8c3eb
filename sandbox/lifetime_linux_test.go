package sandbox

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

// roleVar tells a test that it runs in a copy of the test binary, to play a part.
const roleVar = "SANDBOX_TEST_ROLE"

// detached leaves a process in a session of its own, which speaks if it lives on.
const detached = "setsid sh -c 'echo ready; sleep 30; echo survived' & wait"

// started starts a command and returns the rest of its output, once it is ready.
func started(t *testing.T, cmd *exec.Cmd) (rest func() string) {
	out := bufio.NewReader(expect.Must(cmd.StdoutPipe()))
	expect.OK(t, cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	expect.Equal(t, expect.Must(out.ReadString('\n')), "ready\n")
	return func() string { return string(expect.Must(io.ReadAll(out))) }
}

func TestNothingSurvivesACall(t *testing.T) {
	needConfinement(t, "flock", "setsid")
	// The lock is free only when every process that inherited it has gone.
	const holder = "exec 9>lock; flock 9; setsid sleep 30 >/dev/null 2>&1 & echo ready; "
	for _, ending := range []string{"exit", "cancellation", "timeout"} {
		t.Run(ending, func(t *testing.T) {
			dir := t.TempDir()
			p, script := Policy{Write: []string{dir}, Dir: dir}, holder+"wait"
			switch ending {
			case "exit":
				script = holder
			case "timeout":
				p.Timeout = 500 * time.Millisecond
			}
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var res helve.Result
			for event := range helve.Events(ctx, registry(t, Shell(p)), scriptCall(script)) {
				if event.Result != nil {
					res = *event.Result
				} else if ending == "cancellation" {
					cancel()
				}
			}
			if ending != "exit" {
				failure(t, res, helve.CodeOutcomeUnknown)
			}
			expect.Equal(t, sh(t, Policy{Write: p.Write, Dir: dir}, "flock -w 20 lock true"), result{})
		})
	}
}

func TestOutputArrivesWhileTheCommandRuns(t *testing.T) {
	needConfinement(t)
	dir := t.TempDir()
	reg := registry(t, Shell(Policy{Read: []string{dir}, Dir: dir}))
	var heard []string
	for event := range helve.Events(t.Context(), reg, scriptCall("echo one; until test -e heard; do sleep 0.01; done; echo two >&2")) {
		if event.Progress != nil {
			heard = append(heard, event.Progress.Message)
			expect.OK(t, create(dir+"/heard", ""))
		}
	}
	expect.Equal(t, heard, []string{"one\n", "two\n"})
}

func TestKillingAProcessEndsAllThatItStarted(t *testing.T) {
	needConfinement(t, "setsid")
	cmd := expect.Must(Policy{}.Cmd("sh", "-c", detached))
	rest := started(t, cmd)
	expect.OK(t, cmd.Process.Kill())
	expect.Equal(t, rest(), "")
}

func TestAProcessCanBeAskedToStop(t *testing.T) {
	needConfinement(t)
	cmd := expect.Must(Policy{}.Cmd("sh", "-c", "trap 'echo stopping; exit' TERM; echo ready; sleep 30 & wait"))
	rest := started(t, cmd)
	expect.OK(t, cmd.Process.Signal(syscall.SIGTERM))
	expect.Equal(t, rest(), "stopping\n")
}

func TestNothingSurvivesItsHost(t *testing.T) {
	needConfinement(t, "setsid")
	if os.Getenv(roleVar) != "" {
		cmd := expect.Must(Policy{}.Cmd("sh", "-c", detached))
		cmd.Stdout = os.Stdout
		expect.OK(t, cmd.Run())
		return
	}
	host := exec.Command(self, "-test.run=^TestNothingSurvivesItsHost$")
	host.Env = []string{roleVar + "=host"}
	rest := started(t, host)
	expect.OK(t, host.Process.Kill())
	expect.Equal(t, rest(), "")
}

func TestAProcessOutlivesTheThreadThatStartedIt(t *testing.T) {
	needConfinement(t)
	cmd := expect.Must(Policy{}.Cmd("sh", "-c", "sleep 0.1; cat"))
	var out strings.Builder
	cmd.Stdin, cmd.Stdout = strings.NewReader("alive"), &out
	begun := make(chan error)
	go func() {
		runtime.LockOSThread() // so the thread ends with the goroutine
		begun <- cmd.Start()
	}()
	expect.OK(t, <-begun)
	expect.OK(t, cmd.Wait())
	expect.Equal(t, out.String(), "alive")
}

func TestProgramsAreFoundInTheGivenPath(t *testing.T) {
	needConfinement(t)
	dir := t.TempDir()
	expect.OK(t, os.WriteFile(dir+"/own", []byte("#!/bin/sh\necho found"), 0o700)) //nolint:gosec // it is a program
	env := map[string]string{"PATH": dir}
	for _, p := range []Policy{{Env: env, Read: []string{dir}}, {Env: env, Unconfined: true}} {
		expect.Equal(t, string(expect.Must(expect.Must(p.Cmd("own")).Output())), "found\n")
	}
	said, err := expect.Must(Policy{Env: env}.Cmd("own")).CombinedOutput()
	expect.Error(t, err, "125")
	expect.Contains(t, string(said), "must be within read")
}

// A sandbox is itself a place where user namespaces are off.
func TestWithoutConfinementCommandsAreRefused(t *testing.T) {
	if os.Getenv(roleVar) != "" {
		_, err := Policy{}.Cmd("true")
		expect.Error(t, err, "cannot be confined", "allow user namespaces", "set unconfined")
		failure(t, call(t, Policy{}, "true"), helve.CodeToolError, "cannot be confined", "set unconfined")
		expect.Equal(t, decode(t, call(t, Policy{Unconfined: true}, "echo ran")).Stdout, "ran\n")
		return
	}
	binary := expect.Must(os.Executable())
	p := Policy{Read: []string{binary}, Env: map[string]string{roleVar: "inside", "BINARY": binary}, MaxMemoryBytes: 1 << 50} // room for the race detector
	got := sh(t, p, `"$BINARY" -test.v -test.run=TestWithoutConfinement`)
	expect.Contains(t, got.Stdout+got.Stderr, "--- PASS")
}

func TestAllHoldsForAnOrdinaryUser(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("the other tests have run as one")
	}
	needConfinement(t)
	// The binary is in a directory that only root can enter.
	dir := expect.Must(os.MkdirTemp("", "sandbox"))
	defer os.RemoveAll(dir)
	expect.OK(t, os.Chmod(dir, 0o755))                                             //nolint:gosec // another user must enter it
	expect.OK(t, os.WriteFile(dir+"/test", expect.Must(os.ReadFile(self)), 0o755)) //nolint:gosec // another user must run it
	const nobody = 65534
	cmd := exec.Command("./test", "-test.v")
	cmd.Dir, cmd.Env = dir, []string{"HELVE_NO_SKIP=" + os.Getenv("HELVE_NO_SKIP")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	said, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	expect.Available(t, !strings.Contains(string(said), "cannot be confined"), "confinement for an ordinary user")
	expect.Contains(t, string(said), "--- PASS: TestOnlyNamedFilesAreInReach")
}

func BenchmarkStart(b *testing.B) {
	needConfinement(b)
	for b.Loop() {
		expect.OK(b, expect.Must(Policy{}.Cmd("true")).Run())
	}
}
