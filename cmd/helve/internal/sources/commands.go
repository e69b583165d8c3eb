package sources

import (
	"errors"
	"fmt"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/config"
	"github.com/helve/helve/sandbox"
)

func (set *Set) loadCommands(s *Source, overrides *overrides) error {
	var errs []error
	add := func(at string, command sandbox.Command) {
		a, err := overrides.applyLocal(s, &command.Definition)
		if err != nil {
			errs = append(errs, err)
			return
		}
		if a.skip {
			return
		}
		if tool, err := command.Tool(); err != nil {
			errs = append(errs, set.config.Errorf(at, "%v", err))
		} else {
			s.attach(tool, a.steps, true)
			errs = append(errs, overrides.show(s, tool, a.shown))
			s.Tools = append(s.Tools, tool)
		}
	}
	if s.Shell != nil {
		add(s.at+"/shell", sandbox.Shell(set.policy(*s.Shell)))
	}
	for i, c := range s.Commands {
		at := fmt.Sprint(s.at, "/commands/", i)
		command := sandbox.Command{
			Definition: helve.Definition{Name: c.Name, Description: c.Description, Risk: c.Risk},
			Run:        c.Run,
			Policy:     set.policy(c.Sandbox),
		}
		for _, name := range set.config.Keys(at + "/params") {
			command.Params = append(command.Params, sandbox.Param{Name: name, Schema: c.Params[name]})
		}
		add(at, command)
	}
	return errors.Join(errs...)
}

func (set *Set) policy(s config.Sandbox) sandbox.Policy {
	paths := func(given []string) (resolved []string) {
		for _, path := range given {
			resolved = append(resolved, set.config.Path(path))
		}
		return resolved
	}
	return sandbox.Policy{
		Read:           paths(s.Read),
		Write:          paths(s.Write),
		Network:        s.Network,
		Dir:            set.config.Path(s.Dir),
		Env:            s.Env,
		Timeout:        s.Timeout,
		MaxOutputBytes: s.MaxOutputBytes,
		MaxProcesses:   s.MaxProcesses,
		MaxFileBytes:   s.MaxFileBytes,
		MaxMemoryBytes: s.MaxMemoryBytes,
		Unconfined:     s.Unconfined,
	}
}
