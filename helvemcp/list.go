package helvemcp

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// cacheScope keeps caches from showing one caller's list to another.
const cacheScope = "private"

// list answers a request that the SDK has read.
func (o *outlet) list(ctx context.Context, req *mcp.ListToolsRequest, held listing) (*mcp.ListToolsResult, error) {
	ctx, done, err := o.scope(ctx, req.Extra)
	if err != nil {
		return nil, err
	}
	defer done()

	cursor := cmp.Or(req.Params, &mcp.ListToolsParams{}).Cursor
	entries, next, err := pageOf(o.entries(ctx, held), cursor, held.pageSize)
	if err != nil {
		return nil, err
	}
	page := &mcp.ListToolsResult{Tools: []*mcp.Tool{}, NextCursor: next, Cacheable: mcp.Cacheable{CacheScope: cacheScope}}
	for _, e := range entries {
		switch {
		case e.other != nil:
			page.Tools = append(page.Tools, e.other)
		case held.isShared:
			// The server's middleware may change what it is given.
			page.Tools = append(page.Tools, Tool(e.listed.def))
		default:
			page.Tools = append(page.Tools, e.listed.tool())
		}
	}
	return page, nil
}

// entry is a place in the list. A cursor holds the last one shown, so paging
// skips and repeats nothing when other tools come and go.
type entry struct {
	Priority int
	Name     string

	// One of these is set: the tool is the toolset's, or the server's own.
	listed *listedTool
	other  *mcp.Tool
}

// entries returns the caller's tools in the toolset's order, and then the server's others.
func (o *outlet) entries(ctx context.Context, held listing) []entry {
	defs := o.tools.Definitions(ctx)
	catalog := o.cache.of(o.tools)
	entries := make([]entry, 0, len(defs)+len(held.others))
	for i, def := range defs {
		if !held.taken[def.Name] {
			entries = append(entries, entry{Priority: def.Metadata.Priority(), Name: def.Name, listed: catalog.listed(&defs[i])})
		}
	}
	for _, tool := range held.others {
		entries = append(entries, entry{Name: tool.Name, other: tool})
	}
	return entries
}

// pageOf returns the page that follows a cursor, and the cursor of the next if there is one.
func pageOf(entries []entry, cursor string, size int) (page []entry, next string, err error) {
	if cursor != "" {
		entries, err = after(entries, cursor)
	}
	if len(entries) > size {
		return entries[:size], entries[size-1].cursor(), nil
	}
	return entries, "", err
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
