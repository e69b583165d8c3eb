package config

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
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
	// Include, unless nil, names the only tools to take. Exclude names those to leave out.
	Include, Exclude []string
	// SecretFiles are those that a ${file:PATH} names, anywhere in the client's file.
	SecretFiles []string
}

type serverEntry struct {
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty" helve:"secret"`
	Env     map[string]string `json:"env,omitempty" helve:"secret"`
	Cwd     string            `json:"cwd,omitempty"`
	Type    string            `json:"type,omitempty"`
	URL     string            `json:"url,omitempty" helve:"secret"`
	Headers map[string]string `json:"headers,omitempty" helve:"secret"`

	// Clients have several names for the same two lists.
	IncludeTools  *[]string `json:"includeTools"`
	EnabledTools  *[]string `json:"enabledTools"`
	Tools         *[]string `json:"tools"`
	ExcludeTools  []string  `json:"excludeTools,omitempty"`
	DisabledTools []string  `json:"disabledTools,omitempty"`
}

// serverKeys are those of a serverEntry. A client's other keys are its own business.
var serverKeys = strings.Fields("command args env cwd type url headers includeTools enabledTools tools excludeTools disabledTools")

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
	entries.Members = slices.DeleteFunc(entries.Members, func(m jsontree.Member) bool {
		return m.Value.Get("disabled").IsTrue() || m.Value.Get("enabled").IsFalse()
	})
	variables, err := editorVariables(name)
	if err != nil {
		return nil, err
	}
	for _, m := range entries.Members {
		if err := f.adoptServer(m.Value, jsontree.Pointer(key, m.Key), variables); err != nil {
			return nil, err
		}
	}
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
		s := Server{
			Name:    m.Key,
			MCP:     MCP{Env: e.Env, Dir: f.Path(e.Cwd), URL: e.URL, SSE: e.Type == "sse"},
			Headers: e.Headers,
			Exclude: slices.Concat(e.ExcludeTools, e.DisabledTools),
		}
		s.SecretFiles = f.SecretFiles
		if only := cmp.Or(e.IncludeTools, e.EnabledTools, e.Tools); only != nil && !slices.Contains(*only, "*") {
			s.Include = append([]string{}, *only...)
		}
		if e.Command != "" {
			s.Command = append([]string{e.Command}, e.Args...)
		}
		servers = append(servers, s)
	}
	return servers, nil
}

// editorVariable matches those of an editor's variables that only the editor can fill in.
var editorVariable = regexp.MustCompile(`\$\{(input|config|command|workspaceFolder):[^}]*\}`)

// adoptServer rewrites one entry in Helve's terms, or says which key has no meaning here.
func (f *File) adoptServer(entry *jsontree.Value, at string, variables *strings.Replacer) error {
	if entry.Get("envFile") != nil {
		return f.Errorf(at+"/envFile", `Helve does not read an envFile; set its variables for Helve, and pass them on in env, as in "KEY": "${KEY}"`)
	}
	if url := cmp.Or(entry.Get("serverUrl"), entry.Get("httpUrl")); url != nil {
		entry.Set("url", url)
	}
	if !isListOfStrings(entry.Get("tools")) {
		entry.Delete("tools") // some clients keep their own notes on each tool there
	}
	entry.Members = slices.DeleteFunc(entry.Members, func(m jsontree.Member) bool { return !slices.Contains(serverKeys, m.Key) })
	for _, m := range entry.Members {
		unknown := ""
		m.Value.Walk(func(v *jsontree.Value) {
			v.Text = variables.Replace(v.Text)
			unknown = cmp.Or(unknown, editorVariable.FindString(v.Text))
		})
		if unknown != "" {
			return f.Errorf(at+jsontree.Pointer(m.Key), "only an editor can fill in %s; use ${env:NAME} or ${file:PATH}", unknown)
		}
	}
	return nil
}

func isListOfStrings(v *jsontree.Value) bool {
	isOther := func(item *jsontree.Value) bool { return !item.Is(jsontree.String) }
	return v.Is(jsontree.Array) && !slices.ContainsFunc(v.Items, isOther)
}

// editorVariables fills in what VS Code and Cursor would. Their file is in a hidden folder of the workspace.
func editorVariables(file string) (*strings.Replacer, error) {
	workspace, err := filepath.Abs(filepath.Dir(file))
	if err != nil {
		return nil, err
	}
	if base := filepath.Base(workspace); base == ".vscode" || base == ".cursor" {
		workspace = filepath.Dir(workspace)
	}
	home := "${HOME}"
	if runtime.GOOS == "windows" {
		home = "${USERPROFILE}"
	}
	return strings.NewReplacer(
		"${env:", "${",
		"${workspaceFolder}", strings.ReplaceAll(workspace, "${", "$${"),
		"${workspaceFolderBasename}", filepath.Base(workspace),
		"${userHome}", home,
		"${pathSeparator}", string(filepath.Separator),
		"${/}", string(filepath.Separator),
	), nil
}
