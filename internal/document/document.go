// Package document reads the files that people write: JSON or YAML, as any editor
// saves them.
package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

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
		return nil, fmt.Errorf("line %d: the text is not UTF-8; save the file as UTF-8", 1+bytes.Count(text, []byte("\n")))
	}
	return text, nil
}

// Parse reads a document. An empty one is null.
func Parse(data []byte) (*jsontree.Value, error) {
	text, err := Text(data)
	if err != nil {
		return nil, err
	}
	switch start := string(bytes.TrimSpace(text)[:min(len(bytes.TrimSpace(text)), 3)]); {
	case start == "```":
		return nil, errors.New("the text is in a Markdown code fence; remove that")
	case strings.HasPrefix(start, "//"), strings.HasPrefix(start, "/*"):
		return nil, errors.New("it starts with a comment, which JSON does not have; remove that, or use YAML")
	case strings.HasPrefix(start, "{"), strings.HasPrefix(start, "["):
		value, err := jsontree.Parse(string(text))
		if fault, ok := errors.AsType[*jsontree.Error](err); ok {
			return nil, fmt.Errorf("line %d: %s %s", 1+bytes.Count(text[:min(fault.Offset, len(text))], []byte("\n")), fault.Reason, jsontree.Pointer(fault.Path...))
		}
		return value, err
	}

	var root yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var next yaml.Node
		switch err := decoder.Decode(&next); {
		case errors.Is(err, io.EOF):
			return (&converter{room: 100_000 + 10*len(text)}).convert(&root, 0)
		case err != nil:
			const cause = "found a character that cannot start a value, such as a tab in an indent"
			return nil, errors.New(strings.NewReplacer("yaml: ", "", "found character that cannot start any token", cause).Replace(err.Error()))
		case next.Content[0].ShortTag() == "!!null":
		case root.Kind != 0:
			return nil, fmt.Errorf("line %d: a second document starts here, and the file can hold only one", next.Line)
		default:
			root = *next.Content[0]
		}
	}
}

// Line returns the line on which the value at a path is given, or else the line of
// the nearest value around it.
func Line(data []byte, path ...string) int {
	var root yaml.Node
	if text, _ := Text(data); yaml.Unmarshal(text, &root) != nil || len(root.Content) == 0 {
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
