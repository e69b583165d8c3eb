package helvemcp

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os/exec"
	"slices"
	"sync"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/naming"
	"github.com/helve/helve/internal/plugin"
)

// Plugin is an MCP server whose tools are to be Helve's: a command, or a URL.
type Plugin struct {
	// Name is for logs, and is its tools' metadata key "source".
	Name string
	// Prefix goes before each tool's name.
	Prefix string

	// Command is started in Dir with PATH, HOME and Env, and no other variable.
	Command []string
	Env     map[string]string
	Dir     string
	// Confine, if set, makes the process in place of that, as a sandbox.Policy's Cmd does.
	// It alone then decides the environment and folder.
	Confine func(argv ...string) (*exec.Cmd, error)

	// URL is a server's streamable HTTP endpoint, and Header goes with each request to it.
	URL    string
	Header http.Header

	// Trusted believes the server when it says that a tool only reads or is idempotent.
	// Otherwise every tool is at least R3.
	Trusted bool
	// Pinned, unless nil, withholds each tool that is not exactly as in this list, which
	// is what an earlier mount's registry listed.
	Pinned []helve.Definition
	// Timeout limits a call: a minute by default.
	Timeout time.Duration
	// Logger gets the server's standard error, and news of restarts and withheld tools.
	Logger *slog.Logger
}

// Mount starts or dials a plugin, adds its tools to a registry, and follows changes to
// them. A plugin that crashes, hangs or floods is restarted, with growing waits. ctx
// limits only the start. unmount removes the tools, lets calls finish, and stops the plugin.
func Mount(ctx context.Context, reg *helve.Registry, p Plugin) (unmount func(), _ error) {
	settings := plugin.Settings{Name: p.Name, Command: p.Command, Env: p.Env, Dir: p.Dir, URL: p.URL, Header: p.Header, Trusted: p.Trusted, Timeout: p.Timeout, Logger: p.Logger}
	if p.Confine != nil {
		settings.Confine = func(argv []string, _ map[string]string) (*exec.Cmd, error) { return p.Confine(argv...) }
	}
	running, err := plugin.Start(ctx, settings)
	if err != nil {
		return nil, fmt.Errorf("helvemcp: %w", err)
	}
	m := &mount{Plugin: p, running: running, reg: reg}
	changed, err := m.update()
	if err != nil {
		running.Close(ctx)
		return nil, err
	}
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-stop:
				return
			case <-changed:
				var err error
				if changed, err = m.update(); err != nil {
					running.Logger.Warn("helve: a plugin's tools are withheld", "error", err)
				}
			}
		}
	}()
	return sync.OnceFunc(func() {
		close(stop)
		<-stopped
		reg.Remove(m.names...)
		running.Close(context.Background())
	}), nil
}

type mount struct {
	Plugin
	running *plugin.Plugin
	reg     *helve.Registry
	names   []string
}

func (m *mount) update() (<-chan struct{}, error) {
	offered, changed := m.running.Tools()
	var tools []helve.Tool
	var names []string
	taken := map[string]bool{}
	for _, o := range offered {
		o.Name, o.Metadata = naming.Fit(m.Prefix+o.Name, naming.MaxLength), helve.Metadata{"source": m.Name}
		tool, err := m.running.Tool(o)
		if m.Pinned != nil && !slices.ContainsFunc(m.Pinned, o.Matches) {
			err = errors.New("it is not as it was pinned")
		}
		if taken[o.Name] {
			err = errors.New("an earlier tool has its name")
		}
		if err != nil {
			m.running.Logger.Warn("helve: a plugin's tool is withheld", "tool", o.Name, "error", err)
			continue
		}
		tools, names, taken[o.Name] = append(tools, tool), append(names, o.Name), true
	}
	err := m.reg.Replace(m.names, tools...)
	if err != nil { // the old definitions no longer describe what would run
		m.reg.Remove(m.names...)
		names = nil
	}
	m.names = names
	return changed, err
}
