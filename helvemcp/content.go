package helvemcp

import (
	"cmp"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
)

// furtherMembers is what a [helve.Content] can have in its field MCP.
type furtherMembers struct {
	Annotations *mcp.Annotations `json:"annotations"`
	Meta        mcp.Meta         `json:"_meta"`
	Title       string           `json:"title"`
	Size        *int64           `json:"size"`
	Icons       []mcp.Icon       `json:"icons"`
}

func content(part helve.Content) mcp.Content {
	var more furtherMembers
	if part.MCP != nil {
		_ = json.Unmarshal(part.MCP, &more) // a member of the wrong type is no reason to lose the part
	}
	switch part.Kind {
	case helve.KindImage:
		return &mcp.ImageContent{Data: part.Data, MIMEType: part.MIMEType, Annotations: more.Annotations, Meta: more.Meta}
	case helve.KindAudio:
		return &mcp.AudioContent{Data: part.Data, MIMEType: part.MIMEType, Annotations: more.Annotations, Meta: more.Meta}
	case helve.KindLink:
		return &mcp.ResourceLink{
			URI: part.URI, Name: cmp.Or(part.Name, part.URI), MIMEType: part.MIMEType, Description: part.Description,
			Title: more.Title, Size: more.Size, Icons: more.Icons, Annotations: more.Annotations, Meta: more.Meta,
		}
	case helve.KindResource:
		// A resource has text or a blob, never both or neither, and the SDK omits empty text.
		resource := &mcp.ResourceContents{URI: part.URI, MIMEType: part.MIMEType, Text: part.Text}
		if part.Text == "" {
			resource.Blob = append([]byte{}, part.Data...)
		}
		return &mcp.EmbeddedResource{Resource: resource, Annotations: more.Annotations, Meta: more.Meta}
	}
	return &mcp.TextContent{Text: part.String(), Annotations: more.Annotations, Meta: more.Meta}
}
