package plugin

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxTools bounds a list that never ends, in tools and in pages.
const maxTools = 10_000

// listing is what a server has listed. It does not change.
type listing struct {
	tools []*mcp.Tool
	// warnings say what was left out of it.
	warnings []string
	// secrets are the credentials with which it was asked for.
	secrets []string
}

// Tools returns what the server last listed, and a channel that closes when that changes.
func (p *Plugin) Tools() ([]Offered, <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.tools, p.changed
}

// Warnings say what was left out of the server's list.
func (p *Plugin) Warnings() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.warnings
}

// list asks for the server's tools, and takes them in.
func (p *Plugin) list(l *link) error {
	var all listing
	hasAsked := map[string]bool{}
	earlier := map[string]*mcp.Tool{}
	for cursor := ""; ; {
		hasAsked[cursor] = true
		page, err := l.session.ListTools(l.ctx, &mcp.ListToolsParams{Cursor: cursor})
		if cursor == "" && meansNoTools(l, err) {
			all.warnings = append(all.warnings, "it offers no tools")
			break
		}
		if err != nil {
			return err
		}
		all.add(page, earlier)
		if len(all.tools) > maxTools || len(hasAsked) > maxTools {
			return fmt.Errorf("it lists more than %d tools", maxTools)
		}
		if cursor = page.NextCursor; cursor == "" {
			break
		}
		if hasAsked[cursor] {
			all.warnings = append(all.warnings, "its list of tools repeats a cursor, so it may be incomplete")
			break
		}
	}
	all.secrets = l.secrets()
	p.take(all)
	return nil
}

// meansNoTools reports whether a server that refuses to list its tools simply has none.
// Some that do have tools forget to declare them, which is why each is asked.
func meansNoTools(l *link, err error) bool {
	refusal, _ := errors.AsType[*jsonrpc.Error](err)
	if refusal == nil || serversError(err) == nil {
		return false
	}
	capabilities := l.session.InitializeResult().Capabilities
	return capabilities == nil || capabilities.Tools == nil
}

// add takes in a page. A tool that an earlier page had is not added again.
func (all *listing) add(page *mcp.ListToolsResult, earlier map[string]*mcp.Tool) {
	if leftOut, _ := page.Meta[leftOutKey].(string); leftOut != "" {
		all.warnings = append(all.warnings, strings.Split(leftOut, "\n")...)
	}
	for _, tool := range page.Tools {
		if !reflect.DeepEqual(earlier[tool.Name], tool) {
			all.tools = append(all.tools, tool)
			earlier[tool.Name] = tool
		}
	}
}

func (p *Plugin) lastListing() listing {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.listed
}

// take makes a listing the plugin's, and announces it if it differs from the last.
func (p *Plugin) take(all listing) {
	if last := p.lastListing(); reflect.DeepEqual(all.tools, last.tools) && slices.Equal(all.warnings, last.warnings) {
		return
	}
	reader := p.readerFor(all.secrets)
	tools, warnings := reader.describeAll(all.tools)
	warnings = append(warnings, all.warnings...)
	for i, warning := range warnings {
		warnings[i] = fmt.Sprintf("%.300s", reader.scrub(warning))
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.listed = all
	if !reflect.DeepEqual(tools, p.tools) || !slices.Equal(warnings, p.warnings) {
		close(p.changed)
		p.tools = tools
		p.warnings = warnings
		p.changed = make(chan struct{})
	}
}
