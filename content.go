package helve

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

// ContentKind says what a [Content] holds.
type ContentKind string

// The kinds of content, with the fields that each uses.
const (
	KindText     ContentKind = "text"     // Text
	KindImage    ContentKind = "image"    // Data, MIMEType
	KindAudio    ContentKind = "audio"    // Data, MIMEType
	KindResource ContentKind = "resource" // URI, MIMEType, and Text or Data
	KindLink     ContentKind = "link"     // URI, Name, Description, MIMEType
)

// Content is one part of a result that is more than text or JSON. A tool
// returns a Content or a []Content. One with no Kind is text.
type Content struct {
	Kind     ContentKind `json:"kind"`
	Text     string      `json:"text,omitempty"`
	Data     []byte      `json:"data,omitempty"`
	MIMEType string      `json:"mimeType,omitempty"`
	URI      string      `json:"uri,omitempty"`
	Name     string      `json:"name,omitempty"`

	Description string `json:"description,omitempty"`
	// MCP is an object with further members for an MCP client, which no model reads:
	// annotations and _meta, and a link's title, size and icons.
	MCP json.RawMessage `json:"mcp,omitempty"`
}

// String returns the content for a model that can read only text.
func (c Content) String() string {
	switch {
	case c.Kind == KindImage, c.Kind == KindAudio:
		return fmt.Sprintf("[%s: %s, %d bytes]", c.Kind, c.MIMEType, len(c.Data))
	case c.Kind == KindLink:
		return strings.TrimSpace(fmt.Sprintf("[%s](%s) %s", cmp.Or(c.Name, "link"), c.URI, c.Description))
	case c.Kind == KindResource && c.Data != nil:
		return fmt.Sprintf("[resource %s: %s, %d bytes]", c.URI, c.MIMEType, len(c.Data))
	case c.Kind == KindResource:
		return fmt.Sprintf("[resource %s]\n%s", c.URI, c.Text)
	}
	return c.Text
}
