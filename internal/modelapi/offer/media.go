package offer

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/helve/helve"
)

// Media is what one API takes in the results of one turn. A part that it refuses
// would stay in the history, and fail every later request too.
//
// Sizes count bytes of base64, as the APIs do.
type Media struct {
	types     []string
	imageSize int // of one image
	imageSide int // in pixels; 0 for any
	room      int // what the turn's other parts may still take
}

const megabyte = 1_000_000

// The room of a turn is the API's limit on a request, less 2 MB for the rest of it.

// AnthropicMedia returns the limits of a new turn with Anthropic.
func AnthropicMedia() *Media {
	types := []string{"image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf"}
	return &Media{types: types, imageSize: 5 << 20, imageSide: 8000, room: 30 * megabyte}
}

// OpenAIMedia returns the limits of a new turn with OpenAI's Responses API.
func OpenAIMedia() *Media {
	types := []string{"image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf"}
	return &Media{types: types, imageSize: 20 * megabyte, room: 48 * megabyte}
}

// GeminiMedia returns the limits of a new turn with Gemini.
func GeminiMedia() *Media {
	types := []string{"image/png", "image/jpeg", "image/webp", "application/pdf"}
	return &Media{types: types, imageSize: base64.StdEncoding.EncodedLen(7 * megabyte), room: 18 * megabyte}
}

// Parts returns a result's content if it has media of a type that the API takes, with the
// rest turned into text. Otherwise it returns nil, and the caller uses [Text].
//
// Media over a limit becomes a notice. Notices has those alone, one to a line.
func (m *Media) Parts(result helve.Result) (parts []helve.Content, notices string) {
	hasMedia := false
	for _, c := range result.Content() {
		if len(c.Data) == 0 || !slices.Contains(m.types, c.MIMEType) {
			if text := c.String(); strings.TrimSpace(text) != "" {
				parts = append(parts, helve.Content{Kind: helve.KindText, Text: text})
			}
			continue
		}
		hasMedia = true
		if excess := m.excess(c); excess != "" {
			notice := fmt.Sprintf("[Not shown: %s, %d bytes. %s. Ask for a smaller one if you can.]", c.MIMEType, len(c.Data), excess)
			parts = append(parts, helve.Content{Kind: helve.KindText, Text: notice})
			notices += notice + "\n"
			continue
		}
		m.room -= base64.StdEncoding.EncodedLen(len(c.Data))
		parts = append(parts, c)
	}
	if !hasMedia {
		return nil, ""
	}
	return parts, strings.TrimSpace(notices)
}

// excess says which limit a part is over, if any.
func (m *Media) excess(c helve.Content) string {
	size := base64.StdEncoding.EncodedLen(len(c.Data))
	isImage := strings.HasPrefix(c.MIMEType, "image/")
	if isImage && size > m.imageSize {
		return fmt.Sprintf("This API takes an image of up to %d bytes", base64.StdEncoding.DecodedLen(m.imageSize))
	}
	if isImage && m.imageSide > 0 && longestSide(c.Data) > m.imageSide {
		return fmt.Sprintf("This API takes an image of up to %d pixels a side", m.imageSide)
	}
	if size > m.room {
		return fmt.Sprintf("The request has room for %d more bytes", base64.StdEncoding.DecodedLen(m.room))
	}
	return ""
}

// Base64 returns the data of content as text.
func Base64(c helve.Content) string { return base64.StdEncoding.EncodeToString(c.Data) }
