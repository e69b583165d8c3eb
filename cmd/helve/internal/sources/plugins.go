package sources

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"os/exec"
	"slices"
	"sync"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/config"
	"github.com/helve/helve/internal/headertemplate"
	"github.com/helve/helve/internal/naming"
	"github.com/helve/helve/internal/plugin"
)

// addServers adds a source for each server in an MCP client's file.
func (set *Set) addServers(s *Source) error {
	servers, err := config.LoadServers(set.config.Path(s.MCPServers))
	if err != nil {
		return set.config.Errorf(s.at+"/mcp_servers", "%v", err)
	}
	for _, server := range servers {
		one := *s
		one.Name = s.Name + "." + server.Name
		one.MCP = &server.MCP
		one.Headers = server.Headers
		one.includeTools = server.Include
		one.excludeTools = server.Exclude
		one.secretFiles = server.SecretFiles
		if s.PrefixServers {
			one.Prefix += naming.Snake(server.Name) + "_"
		}
		set.Sources = append(set.Sources, &one)
	}
	return nil
}

// launchPlugin launches a source's plugin, or takes over the earlier set's if its settings are the same.
func (set *Set) launchPlugin(s *Source, earlier *Set) error {
	settings := plugin.Settings{
		Name:    s.Name,
		Command: s.MCP.Command,
		Env:     s.MCP.Env,
		Dir:     set.config.Path(cmp.Or(s.MCP.Dir, ".")),
		URL:     s.MCP.URL,
		Header:  http.Header{},
		SSE:     s.MCP.SSE,
		Include: s.includeTools,
		Exclude: s.excludeTools,
		Trusted: s.Trusted,
		Timeout: s.Timeout,

		PublicHeaders:    s.PublicHeaders,
		NoEffectStatuses: s.NoEffectStatuses,
	}
	for name, value := range s.Headers {
		if !headertemplate.Is(value) {
			settings.Header.Set(name, value)
		}
	}
	if s.MCP.URL != "" {
		var err error
		if s.credentials, err = set.credentialsOf(s); err != nil {
			return err
		}
		if perUser := s.credentials.perUser; perUser != nil {
			perUser.Addresses = []string{s.MCP.URL}
		}
		settings.Authorizer = s.credentials
	}
	if s.Sandbox != nil {
		settings.Confine = func(argv []string, inherited map[string]string) (*exec.Cmd, error) {
			policy := set.policy(*s.Sandbox)
			// HOME is not inherited, because the sandbox cannot see the account's home folder.
			env := map[string]string{"PATH": inherited["PATH"]}
			maps.Copy(env, policy.Env)
			maps.Copy(env, s.MCP.Env)
			policy.Env = env
			policy.Dir = cmp.Or(policy.Dir, set.config.Path(s.MCP.Dir))
			return policy.Cmd(argv...)
		}
	}
	launch, err := json.Marshal([]any{s.Name, s.MCP, s.Headers, s.Auth, s.Delegation, s.PublicHeaders, s.NoEffectStatuses, s.Sandbox, s.Trusted, s.Timeout, s.includeTools, s.excludeTools})
	if err != nil {
		return err
	}
	s.launch = string(launch)
	if i := slices.IndexFunc(earlier.Sources, func(old *Source) bool { return old.launch == s.launch }); i >= 0 {
		s.plugin = earlier.Sources[i].plugin
		return nil
	}
	var replaced *plugin.Plugin
	if i := slices.IndexFunc(earlier.Sources, func(old *Source) bool { return old.Name == s.Name }); i >= 0 {
		replaced = earlier.Sources[i].plugin
	}
	s.plugin, err = plugin.Launch(settings, replaced)
	if err != nil {
		return set.config.Errorf(s.at, "%s: %v", s.Name, err)
	}
	return nil
}

// loadPlugin makes tools of what a plugin now offers.
func (set *Set) loadPlugin(s *Source, overrides *overrides) error {
	s.follower = plugin.NewFollower(s.plugin)
	err := s.follower.Load(set.pluginRules(s, overrides))
	s.Tools = s.follower.Tools()
	return err
}

// pluginRules applies the lock and the overrides to a plugin's tools, and adds a warning
// for each tool that is withheld.
func (set *Set) pluginRules(s *Source, overrides *overrides) plugin.Rules {
	var accepted applied // to the tool that was last prepared
	prepare := func(o *plugin.Offered) (plugin.Verdict, error) {
		// The lock has each tool as the plugin describes it, so check before the overrides.
		pinned := set.lock.allows(s.Name, o)
		a, err := overrides.applyLocal(s, &o.Definition)
		switch {
		case err != nil || a.skip:
			return plugin.Skip, err
		case !pinned:
			return plugin.Unpinned, nil
		}
		accepted = a
		return plugin.Accept, nil
	}
	finish := func(tool helve.Tool) error {
		s.attach(tool, accepted.steps, true)
		return overrides.show(s, tool, accepted.shown)
	}
	report := func(w plugin.Withheld) {
		switch {
		case w.Unpinned:
			set.warn(s, `%s is withheld, because it is new or has changed; see "helve plugins diff"`, w.Name)
		case w.Duplicate:
			set.warn(s, "skipped a second tool named %s", w.Name)
		case w.Reserved:
			set.warn(s, "skipped %s, because another source has that name", w.Name)
		default:
			set.warn(s, "skipped %v", w.Err)
		}
	}
	warn := func(warning string) { set.warn(s, "%s", warning) }
	return plugin.Rules{Prepare: prepare, Finish: finish, Report: report, Warn: warn}
}

// closePlugins stops the plugins that another set does not have, once their calls have finished.
func (set *Set) closePlugins(ctx context.Context, kept *Set) {
	var closing sync.WaitGroup
	for _, s := range set.Sources {
		if s.plugin != nil && !slices.ContainsFunc(kept.Sources, func(other *Source) bool { return other.plugin == s.plugin }) {
			closing.Go(func() { s.plugin.Close(ctx) })
		}
	}
	closing.Wait()
}
