package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

func (p plan) unconfined(argv []string) (*exec.Cmd, error) {
	env := map[string]string{"PATH": standardPath}
	if runtime.GOOS == "windows" {
		env["PATH"] = os.Getenv("PATH") // there is no standard one
	}
	cmd := &exec.Cmd{Args: argv, Dir: p.Dir, Env: p.environ(env)}
	var err error
	cmd.Path, err = lookPath(argv[0], env["PATH"], p.Dir)
	return cmd, err
}

// lookPath finds a program in the command's PATH, where exec.LookPath would use ours.
func lookPath(name, path, dir string) (string, error) {
	if filepath.Base(name) != name {
		if !filepath.IsAbs(name) && dir != "" {
			name = filepath.Join(dir, name)
		}
		return exec.LookPath(name)
	}
	for _, entry := range filepath.SplitList(path) {
		if !filepath.IsAbs(entry) {
			continue // it would find what an earlier command left in the working directory
		}
		if found, err := exec.LookPath(filepath.Join(entry, name)); err == nil {
			return found, nil
		}
	}
	return "", fmt.Errorf("there is no program %q in %s", name, path)
}
