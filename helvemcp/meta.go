package helvemcp

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
)

// metaPrefix starts each of Helve's keys in a _meta.
const metaPrefix = "helve/"

// The keys that a client's program can set on a call.
const (
	conversationKey = metaPrefix + "conversation"
	idempotencyKey  = metaPrefix + "idempotencyKey"
)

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
	if def.FormerName != "" {
		meta[metaPrefix+"formerName"] = def.FormerName
	}
	if len(def.Metadata) > 0 {
		meta[metaPrefix+"metadata"] = map[string]any(def.Metadata)
	}
	return meta
}

// resultMeta holds what a client's program, rather than its model, acts on. It is nil for most results.
// A plugin's own keys are passed on.
func resultMeta(result helve.Result, fromPlugin json.RawMessage) (meta mcp.Meta) {
	if fromPlugin != nil {
		var own map[string]json.RawMessage
		_ = json.Unmarshal(fromPlugin, &own) // it is an object
		for key, value := range own {
			meta = withEntry(meta, key, value)
		}
	}
	if result.ReturnDirect {
		meta = withEntry(meta, metaPrefix+"returnDirect", true)
	}
	if result.Failure != nil {
		meta = withEntry(meta, metaPrefix+"code", string(result.Failure.Code))
	}
	if result.Operation != "" {
		meta = withEntry(meta, metaPrefix+"operation", result.Operation)
	}
	return meta
}

// withEntry sets a key of a _meta, which may be nil.
func withEntry(meta mcp.Meta, key string, value any) mcp.Meta {
	if meta == nil {
		meta = mcp.Meta{}
	}
	meta[key] = value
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

func keysFromMeta(_ context.Context, req *mcp.CallToolRequest) (conversation, key string) {
	conversation, _ = req.Params.Meta[conversationKey].(string)
	key, _ = req.Params.Meta[idempotencyKey].(string)
	return conversation, key
}
