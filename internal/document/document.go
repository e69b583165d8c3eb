// Package document reads the files that people write: JSON or YAML, as any editor
// saves them.
package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"

	"github.com/tidwall/jsonc"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/helve/helve/internal/jsontree"
)

// MaxBytes is the size of the largest document.
const MaxBytes = 64 << 20

// ReadFile reads a file of up to MaxBytes.
func ReadFile(name string) ([]byte, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return ReadAll(f, name)
}

// ReadAll reads up to MaxBytes.
func ReadAll(r io.Reader, name string) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, MaxBytes>>20)
	}
	return data, err
}

// Text returns a file's text, which is UTF-8 unless a byte-order mark says otherwise.
func Text(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), data)
	if err != nil {
		return nil, fmt.Errorf("line %d: the text is not UTF-8; save the file as UTF-8", lineAt(text, len(text)))
	}
	return text, nil
}

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n"))
}

var (
	jsonStart = regexp.MustCompile(`^\s*([{[]|//|/\*)`)
	// flowStart matches what YAML in brackets can start with, and yamlStart what JSON cannot.
	flowStart = regexp.MustCompile(`^\s*[{[]`)
	yamlStart = regexp.MustCompile(`^[\s[]*\{\s*[^\s"/}]`)
)

// Parse reads a document. An empty one is null. JSON may have the comments and trailing
// commas that editors allow in their settings.
func Parse(data []byte) (*jsontree.Value, error) {
	text, err := Text(data)
	switch {
	case err != nil:
		return nil, err
	case bytes.HasPrefix(bytes.TrimSpace(text), []byte("```")):
		return nil, errors.New("the text is in a Markdown code fence; remove that")
	case !jsonStart.Match(text):
		return parseYAML(text)
	}
	value, err := jsontree.Parse(string(jsonc.ToJSON(text)))
	fault, failed := errors.AsType[*jsontree.Error](err)
	if !failed {
		return value, err
	}
	if !fault.Limit && flowStart.Match(text) {
		// If it is neither, the error is that of the one that it looks like.
		value, err = parseYAML(text)
		if err == nil || yamlStart.Match(text) {
			return value, err
		}
	}
	return nil, fmt.Errorf("line %d: %s %s", lineAt(text, fault.Offset), fault.Reason, jsontree.Pointer(fault.Path...))
}

// Line returns the line on which the value at a path is given, or else the line of
// the nearest value around it.
func Line(data []byte, path ...string) int {
	text, _ := Text(data)
	if plain := jsonc.ToJSON(text); json.Valid(plain) {
		text = plain
	}
	var root yaml.Node
	if yaml.Unmarshal(text, &root) != nil || len(root.Content) == 0 {
		return 1
	}
	node := root.Content[0]
	line := node.Line
	for _, token := range path {
		parent := node
		for i, child := range parent.Content {
			if parent.Kind == yaml.MappingNode && i%2 == 0 && child.Value == token {
				node, line = parent.Content[i+1], child.Line
			} else if parent.Kind == yaml.SequenceNode && strconv.Itoa(i) == token {
				node, line = child, child.Line
			}
		}
		if node == parent {
			break
		}
	}
	return line
}
