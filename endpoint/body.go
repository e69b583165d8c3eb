package endpoint

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"mime"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"strings"
	"unicode"

	"github.com/helve/helve/internal/jsontree"
)

// bodyKind says how a body is encoded. Its values are part of tools' fingerprints, so
// they must not be renumbered.
type bodyKind int

const (
	jsonBody bodyKind = iota
	formBody
	multipartBody
	rawBody
)

func kindOf(mediaType string) bodyKind {
	switch name, _, _ := mime.ParseMediaType(mediaType); {
	case mediaType == "", strings.HasSuffix(name, "/json"), strings.HasSuffix(name, "+json"):
		return jsonBody
	case name == "application/x-www-form-urlencoded":
		return formBody
	case name == "multipart/form-data":
		return multipartBody
	}
	return rawBody
}

// field is a member of the body, with the argument that it came from.
type field struct {
	argument
	value *jsontree.Value
}

// gather returns the body and its fields. The body is nil if none is to be sent.
func (b *binding) gather(args *jsontree.Value) (body *jsontree.Value, fields []field) {
	for _, m := range args.Members {
		a := argument{name: m.Key, key: m.Key, in: InBody} // if the body takes unlisted properties
		if i, declared := b.byName[m.Key]; declared {
			a = b.arguments[i]
		}
		switch a.in {
		case InBody:
			fields = append(fields, field{a, m.Value})
		case AsBody:
			for _, inner := range m.Value.Members {
				member := argument{name: a.name, key: inner.Key, Encoding: b.op.Body.Encodings[inner.Key]}
				fields = append(fields, field{member, inner.Value})
			}
			return m.Value, fields
		}
	}
	bodiless := b.op.Method == http.MethodGet || b.op.Method == http.MethodHead || b.op.Method == http.MethodDelete
	if !b.flat || (fields == nil && !b.op.Body.Required && bodiless) {
		return nil, nil
	}
	body = jsontree.NewObject()
	for _, f := range fields {
		body.Members = append(body.Members, jsontree.Member{Key: f.key, Value: f.value})
	}
	return body, fields
}

func (b *binding) writeBody(r *request, args *jsontree.Value, invalid *problems) {
	body, fields := b.gather(args)
	if body == nil {
		return
	}
	mediaType := cmp.Or(b.op.Body.MediaType, "application/json")
	switch b.body {
	case jsonBody:
		r.body = body.Append(nil)
		mediaType = strings.Replace(mediaType, "*+json", "json", 1)
	case formBody:
		var pairs []pair
		for _, f := range fields {
			// Exploded, an object's keys would lose their parent and could stand for other fields.
			if f.value.Is(jsontree.Object) && f.Encoding == (Encoding{}) {
				f.Style = "deepObject"
			}
			if f.value.Is(jsontree.Null) {
				continue
			}
			for _, p := range f.pairs(InBody, f.key, f.value) {
				pairs = append(pairs, p)
				if b.belongsToAnother(f.argument, p.key) {
					invalid.add(f.name, errors.New("one of its keys is the name of another field"))
				}
			}
		}
		r.body = []byte(encode(pairs, "&"))
	case multipartBody:
		r.body, mediaType = writeMultipart(fields, invalid)
	case rawBody:
		if a := b.arguments[len(b.arguments)-1]; a.file {
			var err error
			r.body, mediaType, err = fileContent(body.Text, mediaType)
			invalid.add(a.name, err)
		} else {
			r.body = []byte(body.Text)
		}
	}
	r.header.Set("Content-Type", mediaType)
}

func writeMultipart(fields []field, invalid *problems) (body []byte, mediaType string) {
	var buffer bytes.Buffer
	w := multipart.NewWriter(&buffer)
	for _, f := range fields {
		if strings.ContainsFunc(f.key, unicode.IsControl) {
			invalid.add(f.name, errors.New("a field's name cannot hold a control character"))
			continue
		}
		values := []*jsontree.Value{f.value}
		asJSON := f.MediaType != "" && kindOf(f.MediaType) == jsonBody
		if f.value.Is(jsontree.Array) && (f.file || !asJSON) {
			values = f.value.Items
			if !f.file && !f.explodes(InBody) {
				values = []*jsontree.Value{jsontree.NewString(f.joined(f.value, ",", ",", verbatim))}
			}
		}
		for _, v := range values {
			if !v.Is(jsontree.Null) {
				invalid.add(f.name, writePart(w, f.argument, v))
			}
		}
	}
	_ = w.Close() // writing to a buffer cannot fail
	return buffer.Bytes(), w.FormDataContentType()
}

func writePart(w *multipart.Writer, a argument, v *jsontree.Value) (err error) {
	data := []byte(text(v))
	mediaType := a.MediaType
	disposition := `form-data; name="` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(a.key) + `"`
	if a.file {
		if data, mediaType, err = fileContent(v.Text, mediaType); err != nil {
			return err
		}
		disposition = multipart.FileContentDisposition(a.key, a.key)
	} else if !v.IsScalar() {
		mediaType = "application/json"
	}
	header := textproto.MIMEHeader{"Content-Disposition": {disposition}}
	if mediaType != "" {
		header.Set("Content-Type", mediaType)
	}
	part, err := w.CreatePart(header)
	if err == nil {
		_, err = part.Write(data)
	}
	return err
}

// fileContent reads a file as a model gives it: as plain text or a data: URL.
func fileContent(given, declared string) (data []byte, mediaType string, err error) {
	data = []byte(given)
	mediaType = "application/octet-stream"
	if head, encoded, found := strings.Cut(given, ";base64,"); found && strings.HasPrefix(head, "data:") {
		if data, err = base64.StdEncoding.DecodeString(encoded); err != nil {
			return nil, "", errors.New("the data: URL is not valid base64")
		}
		if name, _, err := mime.ParseMediaType(head[len("data:"):]); err == nil {
			mediaType = name
		}
	}
	if declared != "" && !strings.ContainsAny(declared, "*,") {
		mediaType = declared
	}
	return data, mediaType, nil
}
