package load

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/gen/directive"
	"github.com/helve/helve/internal/gen/swag"
	"github.com/helve/helve/internal/gotypes/shape"
)

const (
	jsonMedia      = "application/json"
	formMedia      = "application/x-www-form-urlencoded"
	multipartMedia = "multipart/form-data"
)

// body returns the handler's body, or nil.
func (r *reader) body(h *handler) *endpoint.Body {
	accepted := h.swag.Accept
	if a, ok := r.single(h.annotations, "body"); ok {
		if media := r.bodyDirective(h, a); media != "" {
			accepted = []string{media}
		}
	}
	var media []string
	for _, word := range accepted {
		mediaType := swag.MediaType(word)
		media = append(media, mediaType)
		if mediaType == "" {
			r.mistake(h.pos, "%s accepts %q, which is no media type; write one such as json, mpfd or text/csv", h.object.Name(), word)
		}
	}
	isField := func(p input) bool { return p.in == inForm }
	switch {
	case len(h.bodies) > 1, len(h.bodies) == 1 && slices.ContainsFunc(h.inputs, isField):
		r.mistake(h.bodies[len(h.bodies)-1].pos, "a request has one body; name the Go type that has all its fields with //helve:body")
	case len(h.bodies) == 1:
		p := h.bodies[0]
		t := r.typeAt(p.pos, p.typeText)
		if t == nil {
			return nil
		}
		// A form is the last choice, since it cannot hold all that JSON can.
		if media == nil {
			return r.wholeBody(p, t, jsonMedia)
		}
		if i := slices.IndexFunc(media, isJSON); i >= 0 {
			return r.wholeBody(p, t, media[i])
		}
		if !slices.Contains(media, formMedia) && !slices.Contains(media, multipartMedia) {
			return r.wholeBody(p, t, media[0])
		}
		p.in = inForm
		r.spread(h, p)
		return r.form(h, media)
	case slices.ContainsFunc(h.inputs, isField):
		return r.form(h, media)
	}
	return nil
}

func isJSON(media string) bool {
	name, _, _ := strings.Cut(media, ";")
	return strings.HasSuffix(name, "/json") || strings.HasSuffix(name, "+json")
}

// bodyDirective reads //helve:body, and returns the media type that it states.
func (r *reader) bodyDirective(h *handler, a annotation) (media string) {
	var text string
	tokens := a.tokens
	// A type such as Pair[A, B] is split at its space, so join its tokens again.
	for len(tokens) > 0 && tokens[0].Kind == directive.Flag && (text == "" || strings.Count(text, "[") > strings.Count(text, "]")) {
		text += tokens[0].Key
		tokens = tokens[1:]
	}
	if text == "" {
		r.mistake(a.pos, "//helve:body starts with a Go type; write //helve:body NewItem")
		return ""
	}
	constraints, options := r.inputOptions(a, tokens, "media")
	h.bodies = append(h.bodies, input{
		name:        "body",
		pos:         a.argsPos,
		typeText:    text,
		required:    true,
		constraints: constraints,
		path:        []shape.GoField{{Name: "body", Pos: a.argsPos}},
	})
	return options["media"]
}

// wholeBody returns a body that is one value: JSON, a text or a file.
func (r *reader) wholeBody(p input, t types.Type, media string) *endpoint.Body {
	direction := shape.Body
	isBytes := types.Identical(t, types.NewSlice(types.Typ[types.Byte]))
	if (isBytes && !isJSON(media)) || t == fileType {
		direction = shape.Form
		t = fileType
		if isJSON(media) {
			media = "application/octet-stream"
		}
	}
	p.field().Type = r.goType(t)
	// Make the field optional, so that only p decides whether the body is required.
	p.field().Tag += ` json:",omitempty"`
	f := r.inputField(direction, p)
	body := &endpoint.Body{Required: f.Required}
	body.Description, body.Schema = describedSchema(f)
	if media != jsonMedia {
		body.MediaType = media
	}
	return body
}

// form returns a body made of the handler's form fields.
func (r *reader) form(h *handler, accepted []string) *endpoint.Body {
	body := &endpoint.Body{Encodings: map[string]endpoint.Encoding{}}
	if slices.Contains(accepted, multipartMedia) && !slices.Contains(accepted, formMedia) {
		body.MediaType = multipartMedia
	}
	whole := &shape.Type{Kind: shape.Struct}
	for _, p := range h.inputs {
		if p.in != inForm {
			continue
		}
		f := r.inputField(shape.Form, p)
		if encoding := r.encoding(p, f); encoding != (endpoint.Encoding{}) {
			body.Encodings[p.name] = encoding
		}
		if isFile(f.Type) {
			body.MediaType = multipartMedia
		}
		whole.Fields = append(whole.Fields, f)
		body.Required = body.Required || f.Required
	}
	body.MediaType = cmp.Or(body.MediaType, formMedia)
	body.Schema = shape.Schema(whole, shape.Form).Append(nil)
	return body
}
