package endpoint

import (
	"bytes"
	"cmp"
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
			if b.listedFiles != nil {
				return m.Value, b.listedParts(a.name, m.Value)
			}
			for _, inner := range m.Value.Members {
				member := argument{name: a.name, key: inner.Key, Encoding: b.op.Body.Encodings[inner.Key]}
				fields = append(fields, field{member, inner.Value})
			}
			return m.Value, fields
		}
	}
	bodiless := b.op.Method == http.MethodGet || b.op.Method == http.MethodHead || b.op.Method == http.MethodDelete
	if !b.flat || (fields == nil && !b.op.Body.Required && (bodiless || b.mayOmitBody)) {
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
			if f.value.Is(jsontree.Object) && f.Encoding == (Encoding{AllowReserved: f.AllowReserved}) {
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
			file, err := readUpload(body.Text, mediaType)
			invalid.add(a.name, err)
			r.body = file.data
			mediaType = file.mediaType
			if file.name != "" && r.header.Get("Content-Disposition") == "" {
				r.header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.name}))
			}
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

func writePart(w *multipart.Writer, a argument, v *jsontree.Value) error {
	data := []byte(text(v))
	mediaType := a.MediaType
	disposition := `form-data; name="` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(a.key) + `"`
	if a.file && v.IsScalar() {
		file, err := readUpload(v.Text, mediaType)
		if err != nil {
			return err
		}
		data = file.data
		mediaType = file.mediaType
		disposition = multipart.FileContentDisposition(a.key, cmp.Or(file.name, a.key))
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
