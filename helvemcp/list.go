package helvemcp

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// list answers with one page of the caller's tools, in the toolset's order, and
// then of the server's others.
func (o *outlet) list(ctx context.Context, req *mcp.ListToolsRequest, held listing) (*mcp.ListToolsResult, error) {
	ctx, done, err := o.scope(ctx, req.Extra)
	if err != nil {
		return nil, err
	}
	defer done()

	var entries []entry
	for _, def := range o.tools.Definitions(ctx) {
		if !held.taken[def.Name] {
			entries = append(entries, entry{def.Metadata.Priority(), def.Name, func() *mcp.Tool { return Tool(def) }})
		}
	}
	for _, tool := range held.others {
		entries = append(entries, entry{0, tool.Name, func() *mcp.Tool { return tool }})
	}
	if req.Params != nil && req.Params.Cursor != "" {
		if entries, err = after(entries, req.Params.Cursor); err != nil {
			return nil, err
		}
	}

	page := &mcp.ListToolsResult{Tools: []*mcp.Tool{}, Cacheable: mcp.Cacheable{CacheScope: "private"}}
	if len(entries) > held.pageSize {
		entries = entries[:held.pageSize]
		page.NextCursor = entries[len(entries)-1].cursor()
	}
	for _, e := range entries {
		page.Tools = append(page.Tools, e.tool())
	}
	return page, nil
}

// entry is a place in the list. A cursor holds the last one shown, so paging
// skips and repeats nothing when other tools come and go.
type entry struct {
	Priority int
	Name     string
	tool     func() *mcp.Tool
}

func (e entry) cursor() string {
	data, _ := json.Marshal(e) // a number and a string always marshal
	return base64.RawURLEncoding.EncodeToString(data)
}

func after(entries []entry, cursor string) ([]entry, error) {
	var last entry
	data, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil || json.Unmarshal(data, &last) != nil || last.Name == "" {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "invalid cursor; list again without one"}
	}
	if i := slices.IndexFunc(entries, func(e entry) bool { return e.Priority == last.Priority && e.Name == last.Name }); i >= 0 {
		return entries[i+1:], nil
	}
	return slices.DeleteFunc(entries, func(e entry) bool {
		return e.Priority > last.Priority || e.Priority == last.Priority && e.Name < last.Name
	}), nil
}
