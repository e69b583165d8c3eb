package helvemcp

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
)

// metaPrefix starts each of Helve's keys in a _meta.
const metaPrefix = "helve/"

// toolMeta holds what an MCP tool has no field for, under the names that it has
// in a definition's JSON.
func toolMeta(def helve.Definition) mcp.Meta {
	meta := flags(map[string]bool{
		"returnDirect":  def.ReturnDirect,
		"idempotent":    def.Idempotent,
		"deferred":      def.Deferred,
		"background":    def.Background,
		"experimental":  def.Experimental,
		"leaveDefaults": def.LeaveDefaults,
		"undoable":      def.Undoable,
		"previewed":     def.Previewed,
		"builtin":       def.Builtin,
	})
	if def.Risk != helve.Unrated {
		meta[metaPrefix+"risk"] = def.Risk.String()
	}
	if len(def.Metadata) > 0 {
		meta[metaPrefix+"metadata"] = map[string]any(def.Metadata)
	}
	return meta
}

// resultMeta holds what a client's program, rather than its model, acts on.
func resultMeta(result helve.Result) mcp.Meta {
	meta := flags(map[string]bool{"returnDirect": result.ReturnDirect})
	if result.Failure != nil {
		meta[metaPrefix+"code"] = string(result.Failure.Code)
	}
	if result.Operation != "" {
		meta[metaPrefix+"operation"] = result.Operation
	}
	return meta
}

func flags(all map[string]bool) mcp.Meta {
	meta := mcp.Meta{}
	for name, set := range all {
		if set {
			meta[metaPrefix+name] = true
		}
	}
	return meta
}

func keysFromMeta(_ context.Context, req *mcp.CallToolRequest) (conversation, idempotencyKey string) {
	conversation, _ = req.Params.Meta[metaPrefix+"conversation"].(string)
	idempotencyKey, _ = req.Params.Meta[metaPrefix+"idempotencyKey"].(string)
	return conversation, idempotencyKey
}
