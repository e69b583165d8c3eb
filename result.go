package helve

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/helve/helve/codec"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/jsontree"
)

// Result is the answer to a call. A failure is a result too: the model reads it
// and tries something else.
type Result struct {
	CallID string
	// Failure is nil if the tool ran and succeeded.
	Failure *Failure
	// Repairs lists what was repaired in the arguments.
	Repairs []Repair
	// ReturnDirect is set on the success of a tool whose result ends the model's turn.
	ReturnDirect bool
	// Operation is the id under which a durable gate stored the call, if one did.
	Operation string

	output
	limit int // on the text, in bytes; 0 for none
}

// output is what a tool returned, in the form in which it travels. It is kept
// small enough to be passed in registers.
type output struct {
	text   string
	extras *extras // nil for most results
	isJSON bool
}

// extras is what few outputs have. It does not change once an output points to it.
type extras struct {
	isContent bool // the tool returned content, which may have no parts
	parts     []Content
	beside    accepted.Beside
	unfit     string
	secrets   []jsontree.Member // the fields tagged secret, for MaskedResult
	notes     []string
	whole     *output // what the tool returned, if this was shaped from it
}

// copyExtras returns extras that can be changed for a new output.
func (o output) copyExtras() *extras {
	if o.extras == nil {
		return new(extras)
	}
	return new(*o.extras)
}

func (o output) isContent() bool { return o.extras != nil && o.extras.isContent }

func (o output) content() []Content {
	if o.extras == nil {
		return nil
	}
	return o.extras.parts
}

func (o output) secrets() []jsontree.Member {
	if o.extras == nil {
		return nil
	}
	return o.extras.secrets
}

// withSecrets returns the output with more secret fields noted.
func (o output) withSecrets(secrets []jsontree.Member) output {
	if len(secrets) > 0 {
		o.extras = o.copyExtras()
		o.extras.secrets = slices.Concat(o.extras.secrets, secrets)
	}
	return o
}

// NewResult returns a success that holds v, as if a tool had returned it: a
// string as it is, a Content or []Content as content, and anything else as JSON.
// It is for middleware and gates that answer in a tool's place.
func NewResult(v any) (Result, error) {
	out, err := outputOf(v)
	return Result{output: out}, err
}

func outputOf(v any) (output, error) {
	switch v := v.(type) {
	case nil:
		return output{text: "Success"}, nil
	case string:
		return output{text: strings.ToValidUTF8(v, "\uFFFD")}, nil
	case Content:
		return contentOutput([]Content{v}), nil
	case []Content:
		return contentOutput(slices.Clone(v)), nil
	case accepted.Answer:
		return answerOutput(v)
	case json.RawMessage:
		return jsonOutput(&v, func(w *codec.Writer, v *json.RawMessage) { w.Raw(*v) })
	}
	return jsonOutput(&v, encodeAny)
}

// answerOutput keeps a value's text and JSON as they are. Only its content has the attachments.
func answerOutput(answer accepted.Answer) (output, error) {
	out, err := outputOf(answer.Value)
	out = out.withNotes(answer.Notes)
	if err != nil || answer.Attachments == nil && answer.IsZero() && answer.Unfit == "" {
		return out, err
	}
	more := out.copyExtras()
	more.beside = answer.Beside
	more.unfit = answer.Unfit
	if more.parts == nil && answer.Attachments != nil {
		more.parts = []Content{{Kind: KindText, Text: out.text}}
	}
	for _, part := range answer.Attachments {
		more.parts = append(more.parts, Content{Kind: ContentKind(part.Kind), Text: part.Text, Data: part.Data, MIMEType: part.MIMEType, URI: part.URI})
	}
	out.extras = more
	return out, nil
}

func encodeAny(w *codec.Writer, v *any) { w.Any(*v) }

func jsonOutput[T any](v *T, encode func(*codec.Writer, *T)) (output, error) {
	text, err := codec.Encode(v, encode)
	if err != nil {
		return output{}, err
	}
	return output{text: text, isJSON: true}, nil
}

func contentOutput(content []Content) output {
	texts := make([]string, len(content))
	for i := range content {
		c := &content[i]
		c.Kind = cmp.Or(c.Kind, KindText)
		c.Text = strings.ToValidUTF8(c.Text, "\uFFFD")
		texts[i] = c.String()
	}
	return output{text: strings.Join(texts, "\n"), extras: &extras{isContent: true, parts: content}}
}

// Text returns what the model reads, on success or failure. Any notes follow on lines of
// their own. Text beyond the registry's limit is cut, with a notice that says so, and JSON
// stays valid.
func (r Result) Text() string {
	if r.Failure == nil && len(r.text) <= r.limit && r.extras == nil {
		return r.text
	}
	return r.composeText()
}

func (r *Result) composeText() string {
	if r.Failure == nil {
		text, notes := r.withinLimit()
		return strings.Join(append([]string{text}, notes...), "\n")
	}
	text := fmt.Sprintf("Error (%s): %s", r.Failure.Code, r.Failure)
	if r.Failure.Code == CodePending {
		text = "Pending: " + r.Failure.Error()
	}
	if r.text != "" {
		text += "\nOutput before the failure:\n" + r.text
	}
	return cut(strings.ToValidUTF8(text, "\uFFFD"), r.limit)
}

// JSON returns a result that is JSON, however long and without its notes. It returns nil
// for a failure, a string or content.
func (r Result) JSON() json.RawMessage {
	if r.Failure != nil || !r.isJSON {
		return nil
	}
	return json.RawMessage(r.text)
}

// Content returns the result in parts: the tool's own, or else one that holds its text,
// and then one for each note. The texts of the parts share the registry's limit.
func (r Result) Content() []Content {
	if r.Failure != nil {
		return []Content{{Kind: KindText, Text: r.Text()}}
	}
	if len(r.content()) == 0 {
		text, notes := r.withinLimit()
		return appendNotes([]Content{{Kind: KindText, Text: text, MCP: r.beside().OnText}}, notes)
	}
	var content []Content
	room := r.room()
	for _, c := range r.content() {
		if r.limit > 0 && c.Text != "" {
			if room < 0 {
				continue
			}
			size := len(c.Text)
			c.Text = cut(c.Text, max(room, 1))
			room -= size
		}
		content = append(content, c)
	}
	return appendNotes(content, r.notes())
}

// MarshalJSON returns the reply to the model in OpenAI's form, which many APIs
// share: {"role":"tool","tool_call_id":…,"content":…}.
func (r Result) MarshalJSON() ([]byte, error) {
	text, err := codec.Encode(&r, func(w *codec.Writer, r *Result) {
		w.Byte('{')
		for _, field := range [][2]string{{"role", "tool"}, {"tool_call_id", r.CallID}, {"content", r.Text()}} {
			w.Key(field[0])
			w.String(field[1])
		}
		w.Byte('}')
	})
	return []byte(text), err
}

// cut shortens text to limit bytes, the notice included.
func cut(text string, limit int) string {
	if limit <= 0 || len(text) <= limit {
		return text
	}
	notice := fmt.Sprintf("\n[Truncated: this text is %d bytes and was cut to fit the limit. The rest is not shown.]", len(text))
	keep := max(limit-len(notice), 0)
	for keep > 0 && !utf8.RuneStart(text[keep]) {
		keep--
	}
	return text[:keep] + notice
}
