package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/helve/helve/internal/jsontree"
)

func parseYAML(text []byte) (*jsontree.Value, error) {
	var root yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var next yaml.Node
		err := decoder.Decode(&next)
		switch {
		case errors.Is(err, io.EOF):
			c := converter{budget: maxAliasBytes + 4*len(text)}
			return c.convert(&root, 0)
		case err != nil:
			return nil, explain(err, text)
		case next.Content[0].ShortTag() == "!!null":
		// An empty document, such as after a final "---", does not count.
		case root.Kind != 0:
			return nil, fmt.Errorf("line %d: a second document starts here, and the file can hold only one", next.Line)
		default:
			root = *next.Content[0]
		}
	}
}

// noBreakSpace finds a no-break space in an indent or after a key, as pasting from a web page leaves.
var noBreakSpace = regexp.MustCompile(`(?m)^[ -]*(\S+:)?\x{A0}`)

// explain adds to the parser's error the causes that an editor does not show.
func explain(err error, text []byte) error {
	const tab = "found a character that cannot start a value, such as a tab in an indent"
	message := strings.NewReplacer("yaml: ", "", "found character that cannot start any token", tab).Replace(err.Error())
	if at := noBreakSpace.FindIndex(text); at != nil {
		message += fmt.Sprintf("; line %d has a no-break space, where YAML needs a plain one", lineAt(text, at[0]))
	}
	return errors.New(message)
}

// converter turns YAML into JSON, keeping the order of keys and the digits of numbers.
type converter struct {
	// budget is how many more bytes aliases may add. Without a limit, they would let
	// a small file expand to any size.
	budget int
	// aliases is how many of them enclose the current node.
	aliases int
}

const (
	// maxAliasBytes is what aliases may add to a file, beyond four times its size.
	maxAliasBytes = 16 << 20
	// valueBytes is what a value counts, besides its text.
	valueBytes = 16
)

// spend counts a node that an alias repeats.
func (c *converter) spend(n *yaml.Node) {
	if c.aliases > 0 {
		c.budget -= valueBytes + len(n.Value)
	}
}

func (c *converter) convert(n *yaml.Node, depth int) (*jsontree.Value, error) {
	c.spend(n)
	if c.budget < 0 {
		return nil, fmt.Errorf("line %d: this repeats too much; aliases may add %d MiB and four times the file's size", n.Line, maxAliasBytes>>20)
	}
	if depth > jsontree.DefaultDepth {
		return nil, fmt.Errorf("line %d: this nests or repeats too much; is there an alias inside its own anchor?", n.Line)
	}
	switch n.Kind {
	case yaml.AliasNode:
		c.aliases++
		defer func() { c.aliases-- }()
		return c.convert(n.Alias, depth+1)
	case yaml.MappingNode:
		return c.mapping(n, depth)
	case yaml.SequenceNode:
		list := jsontree.NewArray()
		for _, child := range n.Content {
			item, err := c.convert(child, depth+1)
			if err != nil {
				return nil, err
			}
			list.Items = append(list.Items, item)
		}
		return list, nil
	}
	return scalar(n), nil
}

func (c *converter) mapping(n *yaml.Node, depth int) (*jsontree.Value, error) {
	object := jsontree.NewObject()
	lines := map[string]int{} // where each key is given
	var merged []*jsontree.Value
	for i := 0; i < len(n.Content); i += 2 {
		key := n.Content[i]
		c.spend(key)
		value, err := c.convert(n.Content[i+1], depth+1)
		switch {
		case err != nil:
			return nil, err
		case key.ShortTag() == "!!merge":
			// The value of "<<" is a mapping or a list of mappings.
			merged = append(merged, value)
			merged = append(merged, value.Items...)
		case key.Kind != yaml.ScalarNode:
			return nil, fmt.Errorf(`line %d: a key must be plain text; a value such as {name} needs quotes around it`, key.Line)
		case lines[key.Value] > 0:
			return nil, fmt.Errorf("line %d: the key %q is already given on line %d", key.Line, key.Value, lines[key.Value])
		default:
			object.Members = append(object.Members, jsontree.Member{Key: key.Value, Value: value})
			lines[key.Value] = key.Line
		}
	}
	for _, source := range merged {
		for _, m := range source.Members {
			if lines[m.Key] == 0 {
				object.Members = append(object.Members, m)
				lines[m.Key] = n.Line
			}
		}
	}
	return object, nil
}

func scalar(n *yaml.Node) *jsontree.Value {
	switch n.ShortTag() {
	case "!!null":
		return jsontree.NewNull()
	case "!!bool":
		return jsontree.NewBool(strings.EqualFold(n.Value, "true"))
	case "!!int", "!!float":
		if exact, err := jsontree.Parse(n.Value); err == nil {
			return exact
		}
		// Forms that JSON lacks, such as 0x1F. Digits after a leading zero are more
		// often a code than an octal number.
		leadingZero := len(n.Value) >= 2 && n.Value[0] == '0' && n.Value[1] <= '9' && n.Value[1] != '.'
		var number any
		if !leadingZero && n.Decode(&number) == nil {
			if value, err := jsontree.FromAny(number); err == nil {
				return value
			}
		}
	}
	return jsontree.NewString(n.Value)
}
