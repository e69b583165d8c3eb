package lint

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/document"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/modelapi/dialect"
)

// Parse reads a saved list of tools, as JSON or YAML: what "helve list --format mcp"
// prints, any MCP server's answer to tools/list, or a golden file of helvetest.
func Parse(data []byte) ([]helve.Definition, error) {
	root, err := document.Parse(data)
	if err != nil {
		return nil, err
	}
	list := cmp.Or(root.Get("tools"), root.At("result", "tools"), root)
	if !list.Is(jsontree.Array) {
		return nil, errors.New(`this is no list of tools; expected {"tools":[…]}`)
	}
	tools := make([]helve.Definition, len(list.Items))
	for i, item := range list.Items {
		for _, m := range item.Get("_meta").Fields() {
			if key, ours := strings.CutPrefix(m.Key, "helve/"); ours {
				item.Set(key, m.Value)
			}
		}
		if schema := item.Get("inputSchema"); schema != nil {
			dialect.RemoveAliases(schema) // since calls can still use the names themselves
		}
		err := json.Unmarshal(item.Append(nil), &tools[i])
		if err == nil && (tools[i].Name == "" || !item.Get("inputSchema").Is(jsontree.Object)) {
			err = errors.New("expected a name and an inputSchema")
		}
		if err != nil {
			return nil, fmt.Errorf("tool %d of the list: %w", i+1, err)
		}
	}
	return tools, nil
}
