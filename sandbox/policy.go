package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Policy says what a command may reach and use. The zero value gives it the
// system's programs and libraries and a private /tmp, and nothing else.
type Policy struct {
	// Read and Write list files and directories, which must exist. The command
	// sees them at the same paths. It can also read what it can write.
	Read, Write []string
	// Network shares the host's network, loopback included, but no Unix socket.
	Network bool
	// Dir is the working directory, which the command must be able to see: /tmp by default.
	Dir string
	// Env adds to, or replaces, a standard PATH and HOME=/tmp. Nothing is inherited.
	Env map[string]string

	// Timeout limits one call: 30 seconds by default.
	Timeout time.Duration
	// MaxOutputBytes is how much is kept of stdout, and of stderr: 32 KiB by default.
	MaxOutputBytes int
	// MaxProcesses limits processes and threads together: 256 by default.
	MaxProcesses int
	// MaxFileBytes limits each file, and the whole of /tmp: 256 MiB by default.
	MaxFileBytes int64
	// MaxMemoryBytes limits the private memory of each process: 2 GiB by default.
	// Shared mappings are not counted.
	MaxMemoryBytes int64

	// Unconfined runs the command with all the rights of this process, even where
	// it could be confined. Only Dir, Env, Timeout and MaxOutputBytes then apply.
	Unconfined bool
}

const standardPath = "/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin"

// Cmd returns a confined process for the caller to connect and start, such as a
// plugin. Timeout and MaxOutputBytes do not apply. Set the streams and WaitDelay,
// and leave the other fields as they are.
//
// Unless the policy is Unconfined, killing the process ends all that it started,
// and so does the death of this program. There is nothing to clean up.
//
// argv[0] is looked up inside the sandbox, in Env["PATH"] if that is given. If it
// cannot be started, the process says why on stderr and exits with 125.
func (p Policy) Cmd(argv ...string) (*exec.Cmd, error) {
	if len(argv) == 0 || argv[0] == "" {
		return nil, errors.New("sandbox: there is no program to run")
	}
	plan, err := p.plan()
	if err == nil && !p.Unconfined {
		err = available()
	}
	if err != nil {
		return nil, fmt.Errorf("sandbox: %w", err)
	}
	cmd, err := plan.cmd(argv)
	if err != nil {
		return nil, fmt.Errorf("sandbox: %w", err)
	}
	return cmd, nil
}

// A plan is a policy that is checked, with its defaults filled and its paths resolved.
type plan struct {
	Policy
	Binds []bind
}

// A bind shows a host path in the sandbox.
type bind struct {
	Path     string // as it was named
	Real     string // without symbolic links
	Writable bool
}

func (p Policy) plan() (plan, error) {
	if p.Timeout < 0 || p.MaxOutputBytes < 0 || p.MaxProcesses < 0 || p.MaxFileBytes < 0 || p.MaxMemoryBytes < 0 {
		return plan{}, errors.New("a limit cannot be negative; leave it out to get the default")
	}
	p.Timeout = cmp.Or(p.Timeout, 30*time.Second)
	p.MaxOutputBytes = cmp.Or(p.MaxOutputBytes, 32<<10)
	p.MaxProcesses = cmp.Or(p.MaxProcesses, 256)
	p.MaxFileBytes = cmp.Or(p.MaxFileBytes, 256<<20)
	p.MaxMemoryBytes = cmp.Or(p.MaxMemoryBytes, 2<<30)

	p.Env = maps.Clone(p.Env)
	for name, value := range p.Env {
		if name == "" || strings.ContainsAny(name, "=\x00") || strings.Contains(value, "\x00") {
			return plan{}, fmt.Errorf("the environment cannot hold the variable %q: it needs a name without =, and no NUL", name)
		}
	}
	if p.Dir != "" {
		var err error
		if p.Dir, err = filepath.Abs(p.Dir); err != nil {
			return plan{}, err
		}
	}
	var binds []bind
	for i, path := range slices.Concat(p.Read, p.Write) {
		b, err := resolve(path, i >= len(p.Read))
		if err != nil {
			return plan{}, fmt.Errorf("the path %q cannot be given to a command: %w", path, err)
		}
		binds = append(binds, b)
	}
	p.Read, p.Write = nil, nil
	return plan{p, binds}, nil
}

// resolve follows a path's symbolic links now, once. A command that later puts a link
// in its place cannot redirect the bind.
func resolve(path string, writable bool) (b bind, err error) {
	if path == "" {
		return b, errors.New("it is empty")
	}
	b.Writable = writable
	if b.Path, err = filepath.Abs(path); err != nil {
		return b, err
	}
	if b.Real, err = filepath.EvalSymlinks(b.Path); err != nil {
		return b, err
	}
	if b.Real == "/" || within(b.Real, "/proc") || b.Real == "/dev" {
		return b, errors.New("a sandbox has its own /, /proc and /dev; name the directories that are needed")
	}
	return b, nil
}

func within(path, dir string) bool { return path == dir || strings.HasPrefix(path, dir+"/") }

// environ copies Env into defaults, where the caller can then read PATH, and returns the result.
func (p plan) environ(defaults map[string]string) []string {
	maps.Copy(defaults, p.Env)
	var env []string
	for _, name := range slices.Sorted(maps.Keys(defaults)) {
		env = append(env, name+"="+defaults[name])
	}
	return env
}

func (p plan) cmd(argv []string) (*exec.Cmd, error) {
	if p.Unconfined {
		return p.unconfined(argv)
	}
	return p.confined(argv, nil)
}

// unavailable explains that this machine cannot confine a command.
func unavailable(why error, remedy string) error {
	return fmt.Errorf("commands cannot be confined here: %w. %s, "+
		"or set unconfined in the sandbox policy to run them with all of this program's rights", why, remedy)
}
