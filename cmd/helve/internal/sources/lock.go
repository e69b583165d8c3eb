package sources

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/config"
	"github.com/helve/helve/internal/document"
	"github.com/helve/helve/internal/plugin"
)

// Lock is the file that pins the tools of plugins, as each describes them.
type Lock struct {
	Plugins map[string][]helve.Definition `json:"plugins"`
}

// readLock returns nil if the configuration names no lock. A missing file gives an empty
// lock, so that losing the file withholds every tool rather than allowing them all.
func readLock(c *config.Config) (*Lock, error) {
	if c.Lock == "" {
		return nil, nil
	}
	lock := &Lock{Plugins: map[string][]helve.Definition{}}
	data, err := document.ReadFile(c.Path(c.Lock))
	if errors.Is(err, os.ErrNotExist) {
		return lock, nil
	} else if err != nil {
		return nil, err
	}
	tree, err := document.Parse(data)
	if err == nil {
		err = json.Unmarshal(tree.Append(nil), lock)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Lock, err)
	}
	return lock, nil
}

// allows reports whether a tool is as it was pinned, and takes from it what was not.
func (l *Lock) allows(source string, o *plugin.Offered) bool {
	return l == nil || o.HoldTo(l.Plugins[source])
}

// Unpinned is a plugin's tool that is not as the lock has it.
type Unpinned struct {
	Source string
	// Was is nil if the tool is new.
	Was *helve.Definition
	Is  helve.Definition
}

// Unpinned returns the tools that the lock withholds.
func (set *Set) Unpinned() (tools []Unpinned, _ error) {
	if set.lock == nil {
		return nil, errors.New(`the configuration names no lock file; add "lock: helve.lock"`)
	}
	for _, s := range set.Sources {
		if s.plugin == nil {
			continue
		}
		offered, _ := s.plugin.Tools()
		pinned := set.lock.Plugins[s.Name]
		for _, o := range offered {
			if set.lock.allows(s.Name, &o) {
				continue
			}
			u := Unpinned{Source: s.Name, Is: o.Definition}
			if i := slices.IndexFunc(pinned, func(def helve.Definition) bool { return o.HasName(def.Name) }); i >= 0 {
				u.Was = &pinned[i]
			}
			tools = append(tools, u)
		}
	}
	return tools, nil
}

// Accept pins tools as they now are, and writes the lock.
func (set *Set) Accept(tools []Unpinned) error {
	next := Lock{Plugins: map[string][]helve.Definition{}}
	for source, pinned := range set.lock.Plugins {
		next.Plugins[source] = slices.Clone(pinned)
	}
	for _, u := range tools {
		others := slices.DeleteFunc(next.Plugins[u.Source], func(def helve.Definition) bool { return u.Is.HasName(def.Name) })
		next.Plugins[u.Source] = append(others, u.Is)
		slices.SortFunc(next.Plugins[u.Source], func(a, b helve.Definition) int { return strings.Compare(a.Name, b.Name) })
	}
	data, err := json.MarshalIndent(next, "", "  ")
	if err != nil {
		return err
	}
	// Write beside the file and rename, so that a running server never reads half of it.
	file := set.config.Path(set.config.Lock)
	err = os.WriteFile(file+".new", append(data, '\n'), 0o644) //nolint:gosec // it is meant to be committed
	if err != nil {
		return err
	}
	return os.Rename(file+".new", file)
}
