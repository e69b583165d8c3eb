package sources

import (
	"context"
	"maps"
	"os"
	"time"

	"github.com/helve/helve/cmd/helve/internal/config"
)

// Stamps has the last seen size and modification time of each file that a configuration depends on.
type Stamps map[string]stamp

type stamp struct {
	size, modified int64
}

func stampOf(file string) stamp {
	info, err := os.Stat(file)
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

func (s Stamps) add(files ...string) {
	for _, file := range files {
		if _, known := s[file]; !known && file != "" {
			s[file] = stampOf(file)
		}
	}
}

// AddConfig adds a configuration and the files that it names. Call it before they are
// read, so that no change slips in between.
func (s Stamps) AddConfig(c *config.Config) {
	s.add(c.Name, c.Path(c.Lock))
	s.add(c.SecretFiles...)
	for _, source := range c.Sources {
		s.add(c.Path(source.OpenAPI), c.Path(source.KeelBase), c.Path(source.MCPServers))
	}
}

// AddSet adds the files that descriptions and MCP clients' files refer to.
func (s Stamps) AddSet(set *Set) {
	for _, source := range set.Sources {
		s.add(source.secretFiles...)
		if source.Description != nil {
			s.add(source.Description.Files...)
		}
	}
}

// Wait returns true when a signal comes, or when files have changed and then held still,
// so that none is read half written. It polls, which also follows a replaced file or link.
func (s Stamps) Wait(ctx context.Context, signals <-chan os.Signal) bool {
	changed := false
	for {
		signaled := false
		select {
		case <-ctx.Done():
			return false
		case <-signals:
			signaled = true
		case <-time.After(300 * time.Millisecond):
		}
		before := maps.Clone(s)
		for file := range s {
			s[file] = stampOf(file)
		}
		still := maps.Equal(before, s)
		if signaled || changed && still {
			return true
		}
		changed = !still
	}
}
