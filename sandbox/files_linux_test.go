package sandbox

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

// folders returns a directory with read/, write/, write/kept/ and hidden/, each holding a file f.
func folders(t *testing.T) (string, Policy) {
	dir := t.TempDir()
	for _, name := range []string{"read", "write", "write/kept", "hidden"} {
		expect.OK(t, create(filepath.Join(dir, name, "f"), "one two\n"))
	}
	expect.OK(t, os.Symlink("../hidden/f", dir+"/read/link"))
	return dir, Policy{Read: []string{dir + "/read", dir + "/write/kept"}, Write: []string{dir + "/write"}, Dir: dir}
}

func TestOnlyNamedFilesAreInReach(t *testing.T) {
	dir, p := folders(t)
	for script, complaint := range map[string]string{
		"cat hidden/f":        "No such file",
		"stat hidden/f":       "No such file",
		"chmod 644 hidden/f":  "No such file",
		"cat read/link":       "No such file",
		"ls /proc/1/root/":    "Permission denied",
		"touch read/f":        "Read-only",
		"chmod 644 read/f":    "Read-only",
		"touch write/kept/f":  "Read-only",
		"touch /new":          "Read-only",
		"ln read/f write/l":   "cross-device",
		"chmod u+s write/f":   "not permitted",
		"unshare --user true": "not permitted",
	} {
		got := sh(t, p, script)
		if got.ExitCode == 0 || !strings.Contains(got.Stderr, complaint) {
			t.Errorf("%s: got %+v, want %q", script, got, complaint)
		}
	}
	expect.Equal(t, sh(t, p, "cp read/f write/new && mkdir write/d && ln write/new write/d/new"), result{})
	expect.Equal(t, string(expect.Must(os.ReadFile(dir+"/write/d/new"))), "one two\n")
}

func TestLinksInAPolicyAreFollowedOnce(t *testing.T) {
	needConfinement(t)
	dir, _ := folders(t)
	reg := registry(t, Shell(Policy{Read: []string{dir + "/read/link", dir + "/write/kept"}}))
	expect.Equal(t, decode(t, reg.Call(t.Context(), scriptCall("cat "+dir+"/read/link"))), result{Stdout: "one two\n"})

	expect.OK(t, os.RemoveAll(dir+"/write/kept"))
	expect.OK(t, os.Symlink(dir+"/hidden", dir+"/write/kept"))
	failure(t, reg.Call(t.Context(), scriptCall("true")), helve.CodeToolError, "replaced by a symbolic link")
}

func TestASandboxStartsBare(t *testing.T) {
	t.Setenv("INHERITED", "x")
	for _, c := range []struct{ script, want string }{
		{"env -u PWD -u SHLVL -u _ | sort", "GIVEN=y\nHOME=/tmp\nPATH=" + standardPath + "\n"},
		{"touch left; ls -A /tmp", "left\n"},
		{"ls -A /tmp", ""},
		{"test -w /usr || echo read-only", "read-only\n"},
		{"cd /proc; set -- [0-9]*; echo $#", "2\n"},
		{"ls /proc/self/fd", "0\n1\n2\n3\n"}, // 3 is the listing itself
		{"echo a >/dev/null; echo b >/dev/stdout; head -c 4 /dev/urandom | wc -c", "b\n4\n"},
		{"grep ^Cap /proc/self/status | cut -f2 | uniq", "0000000000000000\n"},
		{"grep -E '^(NoNewPrivs|Seccomp):' /proc/self/status | cut -f2", "1\n2\n"},
	} {
		expect.Equal(t, sh(t, Policy{Env: map[string]string{"GIVEN": "y"}}, c.script), result{Stdout: c.want})
	}
}

func TestOrdinaryProgramsWork(t *testing.T) {
	_, p := folders(t)
	for program, c := range map[string]struct{ script, want string }{
		"wc":      {"wc -w read/f", "2 read/f\n"},
		"grep":    {"grep -r two read", "read/f:one two\n"},
		"awk":     {"awk '{print $2}' read/f", "two\n"},
		"git":     {"cd write; git init -qb main; git add f; git -c user.name=n -c user.email=n@example.com commit -qm First; git log --format=%s", "First\n"},
		"python3": {"python3 -c 'import asyncio, multiprocessing as m; m.Lock(); print(asyncio.run(asyncio.to_thread(abs, -2)))'", "2\n"},
		"node":    {`node -p 'child_process.execSync("cat read/f").length'`, "8\n"},
	} {
		t.Run(program, func(t *testing.T) {
			needConfinement(t, program)
			expect.Equal(t, sh(t, p, c.script), result{Stdout: c.want})
		})
	}
}
