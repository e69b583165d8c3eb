package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/helve/helve/internal/document"
	"github.com/helve/helve/internal/jsontree"
)

// Server is one entry of an MCP client's file.
type Server struct {
	Name string
	MCP
	Headers map[string]string
}

type serverEntry struct {
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty" helve:"secret"`
	Env     map[string]string `json:"env,omitempty" helve:"secret"`
	Cwd     string            `json:"cwd,omitempty"`
	Type    string            `json:"type,omitempty"`
	URL     string            `json:"url,omitempty" helve:"secret"`
	Headers map[string]string `json:"headers,omitempty" helve:"secret"`
}

var serversDecoder = sync.OnceValue(document.Decoder[map[string]map[string]serverEntry])

// LoadServers reads the "mcpServers", or "servers", that MCP clients keep. It passes
// over disabled servers, and keys that are the client's own business.
func LoadServers(name string) ([]Server, error) {
	f, err := Read(name)
	if err != nil {
		return nil, err
	}
	key := "mcpServers"
	if f.tree.Get(key) == nil {
		key = "servers"
	}
	entries := f.tree.Get(key)
	if !entries.Is(jsontree.Object) {
		return nil, fmt.Errorf(`%s has no "mcpServers"`, name)
	}
	entries.Members = slices.DeleteFunc(entries.Members, func(m jsontree.Member) bool { return m.Value.Get("disabled").IsTrue() })
	for _, m := range entries.Members {
		if url := cmp.Or(m.Value.Get("serverUrl"), m.Value.Get("httpUrl")); url != nil {
			m.Value.Set("url", url)
		}
		m.Value.Members = slices.DeleteFunc(m.Value.Members, func(field jsontree.Member) bool {
			return !slices.Contains(strings.Fields("command args env cwd type url headers"), field.Key)
		})
	}
	entries.Walk(func(v *jsontree.Value) { v.Text = strings.ReplaceAll(v.Text, "${env:", "${") })
	f.tree = jsontree.NewObject().Set(key, entries)
	decoded, err := Decode(f, serversDecoder())
	if err != nil {
		return nil, err
	}

	var servers []Server
	for _, m := range entries.Members {
		e := decoded[key][m.Key]
		if (e.Command == "") == (e.URL == "") {
			return nil, f.Errorf(jsontree.Pointer(key, m.Key), "a server needs either a command or a url")
		}
		s := Server{m.Key, MCP{Env: e.Env, Dir: f.Path(e.Cwd), URL: e.URL, SSE: e.Type == "sse"}, e.Headers}
		if e.Command != "" {
			s.Command = append([]string{e.Command}, e.Args...)
		}
		servers = append(servers, s)
	}
	return servers, nil
}
