// Package slack builds messages for Slack's incoming webhooks, in which text from users
// and models can neither mention anyone nor make a link.
package slack

import (
	"strings"
	"unicode"
)

// Slack's limits. It counts characters, so a text of as many bytes always fits.
const (
	maxHeader  = 150
	maxSection = 3000
	maxBlocks  = 50
)

// Message is a message in Block Kit.
type Message struct {
	// Text is shown in notifications, and by clients that have no blocks.
	Text        string  `json:"text"`
	Blocks      []block `json:"blocks"`
	Markdown    bool    `json:"mrkdwn"`
	UnfurlLinks bool    `json:"unfurl_links"`
	UnfurlMedia bool    `json:"unfurl_media"`
}

type block struct {
	Type string     `json:"type"`
	Text textObject `json:"text"`
}

type textObject struct {
	Type     string `json:"type"`
	Text     string `json:"text"`
	Emoji    *bool  `json:"emoji,omitempty"`
	Verbatim bool   `json:"verbatim,omitempty"`
}

func plain(text string) textObject {
	return textObject{Type: "plain_text", Text: text, Emoji: new(false)}
}

// New starts a message with a title, and a summary for notifications. Neither may be empty.
func New(title, summary string) *Message {
	header := block{Type: "header", Text: plain(inert(title, maxHeader))}
	return &Message{Text: inert(summary, maxSection), Blocks: []block{header}}
}

// Section adds lines of plain text. They share the room, so that a long one cannot push
// another out. It leaves the last block free for a link.
func (m *Message) Section(lines ...string) {
	if len(lines) == 0 || len(m.Blocks) >= maxBlocks-1 {
		return
	}
	var safe []string
	room := maxSection
	for i, line := range lines {
		share := room/(len(lines)-i) - len("\n")
		line = inert(line, share)
		safe = append(safe, line)
		room -= len(line) + len("\n")
	}
	text := strings.Join(safe, "\n")
	if strings.TrimSpace(text) != "" { // Slack refuses an empty text
		m.Blocks = append(m.Blocks, block{Type: "section", Text: plain(text)})
	}
}

var linkEscaper = strings.NewReplacer("&", "&amp;", "<", "%3C", ">", "%3E", "|", "%7C", " ", "%20")

// Link ends the message with a link, whose address must not come from a user.
func (m *Message) Link(address, label string) {
	link := "<" + linkEscaper.Replace(address) + "|" + inert(label, maxHeader) + ">"
	if address == "" || len(link) > maxSection {
		return
	}
	m.Blocks = append(m.Blocks, block{Type: "section", Text: textObject{Type: "mrkdwn", Text: link, Verbatim: true}})
	m.Text += "\n" + linkEscaper.Replace(address)
}

// inert returns text as one line of at most limit bytes, in which Slack finds no markup,
// mention or link. It never cuts inside an escape.
func inert(text string, limit int) string {
	const ellipsis = "…"
	if limit < len(ellipsis) {
		return ""
	}
	// The spaces give the first and the last character a neighbour.
	runes := []rune(" " + text[:min(len(text), limit+1)] + " ")
	var out strings.Builder
	cutAt := 0
	for i := 1; i < len(runes)-1; i++ {
		out.WriteString(escape(runes[i-1], runes[i], runes[i+1]))
		if out.Len() <= limit-len(ellipsis) {
			cutAt = out.Len()
		}
	}
	if out.Len() > limit || len(text) > limit {
		return out.String()[:cutAt] + ellipsis
	}
	return out.String()
}

// escape returns what stands for a character between two others. Slack makes links of bare
// addresses and domains, so the signs that form one go in brackets: example[.]com.
func escape(before, r, after rune) string {
	switch {
	case r == '&':
		return "&amp;"
	case r == '<':
		return "&lt;"
	case r == '>':
		return "&gt;"
	case unicode.IsSpace(r):
		return " "
	case !unicode.IsGraphic(r):
		return string(unicode.ReplacementChar)
	case r == '@' && !unicode.IsSpace(after),
		r == '#' && unicode.IsLetter(after),
		r == ':' && (after == '/' || unicode.IsLetter(before) && !unicode.IsSpace(after)),
		strings.ContainsRune("。．｡", r) && after <= unicode.MaxASCII && unicode.IsLetter(after),
		r == '.' && unicode.IsLetter(after):
		return "[" + string(r) + "]"
	}
	return string(r)
}
