package endpoint

import (
	"cmp"
	"encoding/base64"
	"errors"
	"mime"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// A file is one string, whose name and type go in the head of a data: URL. An object in
// its place would give every tool that uploads another fingerprint.
const howToSendAFile = "A file: its content as plain text, or with its name and type as " +
	"data:text/csv;name=report.csv,TEXT or data:image/png;name=photo.png;base64,BASE64."

const (
	anyBytes    = "application/octet-stream"
	maxFileName = 255
)

func isFile(s *jsontree.Value) bool {
	file := cmp.Or(s.Get("items"), s)
	return file.Get("format").Str() == "binary" || file.Get("contentMediaType") != nil && file.Get("contentEncoding") == nil
}

// describeFile reports whether a schema is that of a file or a list of them, and
// if so tells the model how to send one.
func describeFile(s *jsontree.Value) bool {
	switch {
	case isFile(s):
		file := cmp.Or(s.Get("items"), s)
		file.Set("type", jsontree.NewString("string"))
		file.Delete("format", "contentMediaType")
	case !slices.ContainsFunc(jsonschema.Branches(s), isFile): // as in "a file or null"
		return false
	}
	jsonschema.Describe(s, howToSendAFile)
	return true
}

// addPartList makes the argument "body" of a multipart body that is declared as an array.
// Its items are objects, whose members are the parts, or else each item is a file.
func (b *binding) addPartList(body *Body, schema *jsontree.Value) {
	b.listedFiles = map[string]bool{}
	if items := schema.Get("items"); isObject(items) {
		for _, p := range items.Get("properties").Fields() {
			b.listedFiles[p.Key] = describeFile(p.Value)
		}
	} else {
		schema.Set("items", jsontree.MustParse(`{"format":"binary"}`))
		describeFile(schema.Get("items"))
	}
	jsonschema.CloseObjects(schema)
	b.add(argument{key: "body", in: AsBody, required: body.Required}, body.Description, schema)
}

// listedParts returns the parts of a body that addPartList has described.
func (b *binding) listedParts(name string, list *jsontree.Value) (fields []field) {
	encodings := b.op.Body.Encodings
	// The array gives its files no field name. An encoding may, if there is only one.
	fileKey := "file"
	for key := range encodings {
		if len(encodings) == 1 {
			fileKey = key
		}
	}
	for _, item := range list.Items {
		if item.Is(jsontree.String) {
			fields = append(fields, field{argument{name: name, key: fileKey, file: true, Encoding: encodings[fileKey]}, item})
		}
		for _, m := range item.Members {
			fields = append(fields, field{argument{name: name, key: m.Key, file: b.listedFiles[m.Key], Encoding: encodings[m.Key]}, m.Value})
		}
	}
	return fields
}

// upload is a file as it is sent.
type upload struct {
	name      string // "" if the model gave none
	mediaType string
	data      []byte
}

// readUpload reads a file as a model gives it. declared is the type that its description states.
func readUpload(given, declared string) (file upload, err error) {
	file = upload{mediaType: anyBytes, data: []byte(given)}
	if rest, isURL := strings.CutPrefix(given, "data:"); isURL {
		if err := file.readDataURL(rest); err != nil {
			return upload{}, err
		}
	}
	isOpen := declared == "" || strings.ContainsAny(declared, "*,") || declared == anyBytes && file.name != ""
	if !isOpen {
		file.mediaType = declared
	}
	return file, nil
}

// readDataURL reads what follows "data:". With neither a name nor base64, the file is
// text that merely starts so.
func (f *upload) readDataURL(rest string) (err error) {
	head, content, hasContent := strings.Cut(rest, ",")
	parameters := strings.Split(head, ";")
	name, isNamed := nameIn(parameters[1:])
	isBase64 := strings.HasSuffix(head, ";base64")
	if !hasContent || strings.Contains(head, "\n") && !isBase64 || !isNamed && !isBase64 {
		return nil
	}
	if isNamed {
		f.name = name
		if err := checkFileName(name); err != nil {
			return err
		}
	}
	mediaType, _, err := mime.ParseMediaType(parameters[0])
	switch {
	case err == nil && strings.Contains(mediaType, "/"):
		f.mediaType = mediaType
	case isNamed && parameters[0] != "":
		return errors.New("the file's type must be a media type, such as text/csv")
	}
	if !isBase64 {
		f.data = []byte(content)
		return nil
	}
	if f.data, err = base64.StdEncoding.DecodeString(content); err != nil {
		return errors.New("the data: URL is not valid base64. If a comma is part of the file's name, write it as %2C")
	}
	return nil
}

// nameIn finds a file's name among the parameters of a data: URL.
func nameIn(parameters []string) (name string, found bool) {
	for _, parameter := range parameters {
		key, value, _ := strings.Cut(strings.TrimSpace(parameter), "=")
		if !strings.EqualFold(key, "name") && !strings.EqualFold(key, "filename") {
			continue
		}
		value = strings.Trim(value, `"`)
		if decoded, err := url.PathUnescape(value); err == nil {
			return decoded, true
		}
		return value, true
	}
	return "", false
}

// checkFileName refuses a name that could add a header, or choose a folder on the server.
func checkFileName(name string) error {
	switch {
	case name == "", len(name) > maxFileName:
		return errors.New("a file's name must be 1 to 255 bytes long")
	case name == ".", name == "..", strings.ContainsAny(name, `/\`):
		return errors.New(`a file's name cannot be "." or "..", or have a slash in it`)
	case strings.ContainsFunc(name, unicode.IsControl), !utf8.ValidString(name):
		return errors.New("a file's name must be text, without a line break or other control character")
	}
	return nil
}
