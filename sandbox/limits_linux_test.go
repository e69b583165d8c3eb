package sandbox

import (
	"os"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

func TestFileSizeIsLimited(t *testing.T) {
	dir := t.TempDir()
	p := Policy{Write: []string{dir}, MaxFileBytes: 64 << 10}
	expect.Equal(t, sh(t, p, "exec head -c 100000 /dev/zero >"+dir+"/f").ExitCode, 153) // SIGXFSZ
	expect.Equal(t, expect.Must(os.Stat(dir+"/f")).Size(), p.MaxFileBytes)
	for _, scratch := range scratchDirs {
		expect.Contains(t, sh(t, p, "for f in a b; do head -c 40000 /dev/zero >"+scratch+"/$f; done").Stderr, "No space left")
	}
}

func TestMemoryIsLimited(t *testing.T) {
	got := python(t, Policy{MaxMemoryBytes: 48 << 20}, "print(len(bytearray(1000000))); bytearray(64 << 20)")
	expect.Equal(t, got.Stdout, "1000000\n")
	expect.Contains(t, got.Stderr, "MemoryError")
}

func TestProcessesAreLimited(t *testing.T) {
	if chooseCounter() == byWatching {
		t.Skip("on this kernel the supervisor counts, which the next test covers")
	}
	got := python(t, Policy{MaxProcesses: 8}, `
import os, signal
count = 1
try:
    while count < 30:
        if os.fork() == 0: signal.pause()
        count += 1
except BlockingIOError: pass
print(count)`)
	expect.Equal(t, got, result{Stdout: "8\n"})
}

func TestTheSupervisorCountsWhereTheKernelWillNot(t *testing.T) {
	needConfinement(t)
	o := order{Plan: expect.Must(Policy{MaxProcesses: 8}.plan()), Counter: byWatching}
	said, err := expect.Must(o.cmd([]string{"sh", "-c", "for i in $(seq 12); do sleep 30 & done; wait"}, nil)).CombinedOutput()
	expect.Error(t, err, "137")
	expect.Contains(t, string(said), "more than 8 processes")
	expect.OK(t, expect.Must(o.cmd([]string{"sh", "-c", "sleep 0.1 & sleep 0.1"}, nil)).Run())
}
