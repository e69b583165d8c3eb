package helvemcp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
)

// mirror keeps a stub on a shared server for each tool in the catalog, so that
// calls take the server's usual path. A stub only routes: the toolset decides what
// is listed and what runs.
type mirror struct {
	*outlet
	inner mcp.MethodHandler // the server's handler as it was before Register
}

// stubSchema marks a stub as one outlet's. It is tiny because the SDK reads a
// tool's schema again at each call.
type stubSchema struct {
	Type  string `json:"type"`
	owner *outlet
}

// placeholderTool names a stub that is never listed, and that no tool of Helve's can be
// named. It keeps the tools capability on while the toolset is empty.
const placeholderTool = "helve.toolset"

// announce has the server tell its clients that the list has changed, which the
// SDK does only when a tool is added or removed.
func (o *outlet) announce() { o.addStub(placeholderTool) }

func (o *outlet) addStub(name string) {
	o.server.AddTool(&mcp.Tool{Name: name, InputSchema: stubSchema{"object", o}}, o.call)
}

// watch announces each change to the catalog, once update has seen it.
func (o *outlet) watch(changed <-chan struct{}, update func([]helve.Definition)) {
	for {
		select {
		case <-changed:
		case <-o.lifetime.Done():
		}
		if o.lifetime.Err() != nil {
			return
		}
		var catalog []helve.Definition
		catalog, changed = o.tools.Catalog()
		update(catalog)
		o.announce()
	}
}

// listing is what a server holds, from one outlet's point of view.
type listing struct {
	stubs    map[string]bool
	others   []*mcp.Tool
	taken    map[string]bool // the names of the others
	pageSize int
	// isShared says that the server is the host's own.
	isShared bool
}

// read gathers every page of the server's own list.
func (m *mirror) read(ctx context.Context, handler mcp.MethodHandler, req mcp.ListToolsRequest) (listing, error) {
	held := listing{stubs: map[string]bool{}, taken: map[string]bool{}, isShared: true}
	var params mcp.ListToolsParams
	if req.Params != nil {
		params.Meta = req.Params.Meta
	}
	for {
		req.Params = new(params)
		result, err := handler(ctx, "tools/list", &req)
		if err != nil {
			return held, err
		}
		page, ok := result.(*mcp.ListToolsResult)
		if !ok {
			return held, fmt.Errorf("helvemcp: the server answered tools/list with a %T", result)
		}
		for _, tool := range page.Tools {
			switch stub, _ := tool.InputSchema.(stubSchema); {
			case tool.Name == placeholderTool:
			case stub.owner == m.outlet:
				held.stubs[tool.Name] = true
			default:
				held.others, held.taken[tool.Name] = append(held.others, tool), true
			}
		}
		if page.NextCursor == "" {
			if held.pageSize == 0 {
				held.pageSize = max(len(page.Tools), mcp.DefaultPageSize)
			}
			return held, nil
		}
		// A full page is the only sign of the server's page size.
		held.pageSize, params.Cursor = max(held.pageSize, len(page.Tools)), page.NextCursor
	}
}

// surveyKey marks a request to which other toolsets on the server show their stubs.
type surveyKey struct{}

// survey reads the server's list when no client has asked for it.
func (m *mirror) survey() (held listing, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("it panicked on a request with no credentials")
		}
		if err != nil {
			err = fmt.Errorf("helvemcp: cannot list the server's own tools; add its middleware after Register: %w", err)
		}
	}()
	ctx := context.WithValue(context.WithoutCancel(m.lifetime), surveyKey{}, true)
	// The handler needs a session, though nothing is sent on it.
	transport, peer := mcp.NewInMemoryTransports()
	client, err := peer.Connect(ctx)
	if err != nil {
		return held, err
	}
	session, err := m.server.Connect(ctx, transport, nil)
	if err != nil {
		return held, errors.Join(err, client.Close())
	}
	defer session.Close()
	defer client.Close()
	return m.read(ctx, m.inner, mcp.ListToolsRequest{Session: session, Extra: &mcp.RequestExtra{Header: http.Header{}}})
}

// update makes the stubs match the catalog, and leaves all other tools alone.
func (m *mirror) update(held listing, catalog []helve.Definition) {
	stale := maps.Clone(held.stubs)
	for _, def := range catalog {
		if !held.stubs[def.Name] && !held.taken[def.Name] {
			m.addStub(def.Name)
		}
		delete(stale, def.Name)
	}
	m.server.RemoveTools(slices.Collect(maps.Keys(stale))...)
}

func (l listing) clashes(catalog []helve.Definition) error {
	var errs []error
	for _, def := range catalog {
		if l.taken[def.Name] {
			errs = append(errs, fmt.Errorf("helvemcp: the server already has a tool named %q; rename one of the two", def.Name))
		}
	}
	return errors.Join(errs...)
}
