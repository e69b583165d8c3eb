package plugin

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsontree"
)

// result is a server's answer to a call, without its secrets.
type result struct {
	parts      []helve.Content
	structured *jsontree.Value
	// meta is the server's own keys of _meta, or nil.
	meta    json.RawMessage
	isError bool
	// code is the failure's, if the server is itself a Helve.
	code helve.Code
	// problems say what could not be read, and was left out.
	problems []string
}

var errUnreadable = errors.New("its answer does not say whether the call succeeded")

// readResult decodes the text that forSDK has set aside, if it has. A part that is wrong is lost alone.
func (p reader) readResult(decoded *mcp.CallToolResult) (result, error) {
	text, wasSetAside := decoded.Meta[verbatimKey].(string)
	if !wasSetAside {
		text = string(marshal(decoded))
	}
	given := membersOf([]byte(text))
	var r result
	if kind := string(given["resultType"]); !slices.Contains([]string{"", "null", `""`, `"complete"`}, kind) {
		return r, errUnreadable // such as a task, which may still be running
	}
	if flag := given["isError"]; flag != nil && json.Unmarshal(flag, &r.isError) != nil {
		return r, errUnreadable
	}
	meta := membersOf(given["_meta"])
	_ = json.Unmarshal(meta["helve/code"], &r.code) // other servers have none
	r.meta = p.ownKeys(meta)

	var parts []json.RawMessage
	if given["content"] != nil && json.Unmarshal(given["content"], &parts) != nil {
		parts = []json.RawMessage{given["content"]}
	}
	for _, text := range parts {
		part, problems := p.readPart(membersOf(text))
		r.parts = append(r.parts, part)
		r.problems = append(r.problems, problems...)
	}
	if text := given["structuredContent"]; text != nil && string(text) != "null" {
		if r.structured = p.scrubbedTree(text); r.structured == nil {
			r.problems = append(r.problems, "its structured content is too deep, or repeats a key")
		}
	}
	return r, nil
}

// wirePart has the members of every kind of content.
type wirePart struct {
	Type        string                `json:"type"`
	Text        string                `json:"text"`
	Data        []byte                `json:"data"`
	MIMEType    string                `json:"mimeType"`
	URI         string                `json:"uri"`
	Name        string                `json:"name"`
	Description string                `json:"description"`
	Resource    *mcp.ResourceContents `json:"resource"`

	// These are only checked here, and passed on as they came.
	Annotations *mcp.Annotations `json:"annotations"`
	Title       string           `json:"title"`
	Size        *int64           `json:"size"`
	Icons       []mcp.Icon       `json:"icons"`
}

func (p reader) readPart(given members) (_ helve.Content, problems []string) {
	for _, key := range dropMistyped[wirePart](given) {
		problems = append(problems, fmt.Sprintf("the %s of a part has the wrong type", key))
	}
	var w wirePart
	_ = json.Unmarshal(marshal(given), &w) // what would not decode is gone
	var part helve.Content
	switch {
	case w.Type == "text" && given["text"] != nil:
		part = helve.Content{Kind: helve.KindText, Text: w.Text}
	case (w.Type == "image" || w.Type == "audio") && w.Data != nil:
		part = helve.Content{Kind: helve.ContentKind(w.Type), Data: w.Data, MIMEType: w.MIMEType}
	case w.Type == "resource_link":
		part = helve.Content{Kind: helve.KindLink, URI: w.URI, Name: w.Name, MIMEType: w.MIMEType, Description: w.Description}
	case w.Type == "resource" && w.Resource != nil:
		part = helve.Content{Kind: helve.KindResource, URI: w.Resource.URI, MIMEType: w.Resource.MIMEType, Text: w.Resource.Text}
		if w.Resource.Blob != nil {
			part.Data = []byte(p.scrub(string(w.Resource.Blob)))
		}
	default:
		problem := fmt.Sprintf("a part of the type %.40q could not be read", p.scrub(w.Type))
		return helve.Content{Kind: helve.KindText, Text: "[" + problem + ", and is left out]"}, append(problems, problem)
	}
	for _, text := range []*string{&part.Text, &part.URI, &part.MIMEType, &part.Name, &part.Description} {
		*text = p.scrub(*text)
	}
	passed := members{"annotations": given["annotations"], "title": given["title"], "size": given["size"], "icons": given["icons"]}
	passed["_meta"] = p.ownKeys(membersOf(given["_meta"]))
	part.MCP = p.scrubbedObject(passed)
	return part, problems
}

// ownKeys returns a _meta without the keys that speak for Helve or for the protocol.
func (p reader) ownKeys(meta members) json.RawMessage {
	maps.DeleteFunc(meta, func(key string, _ json.RawMessage) bool {
		key = strings.ToLower(key)
		return strings.HasPrefix(key, "helve/") || strings.HasPrefix(key, "io.modelcontextprotocol/")
	})
	return p.scrubbedObject(meta)
}

// scrubbedObject returns the JSON of the members that have a value, or nil if none has.
func (p reader) scrubbedObject(object members) json.RawMessage {
	maps.DeleteFunc(object, func(_ string, value json.RawMessage) bool { return value == nil })
	tree := p.scrubbedTree(marshal(object))
	if len(object) == 0 || tree == nil {
		return nil
	}
	return tree.Append(nil)
}

// scrubbedTree returns JSON without its secrets, or nil if it cannot be parsed.
func (p reader) scrubbedTree(text json.RawMessage) *jsontree.Value {
	tree, err := jsontree.Parse(string(text))
	if err != nil {
		return nil
	}
	tree.Walk(func(v *jsontree.Value) {
		for i, m := range v.Members {
			v.Members[i].Key = p.scrub(m.Key)
		}
		if scrubbed := p.scrub(v.Text); scrubbed != v.Text {
			*v = *jsontree.NewString(scrubbed)
		}
	})
	return tree
}

// text returns all that the result says, for an error.
func (r result) text() string {
	var texts []string
	for _, part := range r.parts {
		texts = append(texts, part.String())
	}
	if r.structured != nil && r.dataParts() == nil {
		texts = append(texts, r.structured.String())
	}
	return cmp.Or(strings.Join(texts, "\n"), "the plugin reported an error, and gave no reason")
}
