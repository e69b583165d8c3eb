package helve

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/helve/helve/internal/jsontree"
)

// Metadata describes a tool for selectors, search, rules and user interfaces.
// A value is anything that marshals as JSON.
//
// Four keys have a meaning: "category" and "type" are strings, "tags" is a list
// of strings, and "priority" is an integer from 1 to 10, 5 unless stated. The
// keys "name" and "risk" are reserved.
//
// A tool keeps its own deep copy and hands out copies. In those, the priority is
// an int, the tags are a []string, and other values are as encoding/json decodes
// them, with numbers as [json.Number].
type Metadata map[string]any

const defaultPriority = 5

// Category returns the "category" key, or "".
func (m Metadata) Category() string {
	category, _ := m["category"].(string)
	return category
}

// Type returns the "type" key, or "".
func (m Metadata) Type() string {
	kind, _ := m["type"].(string)
	return kind
}

// Priority returns the "priority" key, or 5.
func (m Metadata) Priority() int {
	if priority, ok := m["priority"].(int); ok {
		return priority
	}
	return defaultPriority
}

// Tags returns the "tags" key, or nil.
func (m Metadata) Tags() []string {
	tags, _ := m["tags"].([]string)
	return tags
}

// UnmarshalJSON reads metadata into the form that a tool hands out.
func (m *Metadata) UnmarshalJSON(data []byte) error {
	tree, err := jsontree.Parse(string(data))
	if err != nil || tree.Is(jsontree.Null) {
		return err
	}
	if !tree.Is(jsontree.Object) {
		return errors.New("metadata must be an object")
	}
	read := Metadata{}
	for _, member := range tree.Members {
		if read[member.Key], err = metadataValue(member.Key, member.Value); err != nil {
			return err
		}
	}
	*m = read
	return nil
}

func metadataValue(key string, v *jsontree.Value) (any, error) {
	switch key {
	case "", "name", "risk":
		return nil, fmt.Errorf("the metadata key %q is reserved; choose another", key)
	case "category", "type":
		if !v.Is(jsontree.String) {
			return nil, fmt.Errorf("%s must be a string, not %s", key, v)
		}
	case "priority":
		priority, err := strconv.Atoi(v.String())
		if err != nil || priority < 1 || priority > 10 {
			return nil, fmt.Errorf("priority must be an integer from 1 to 10, not %s", v)
		}
		return priority, nil
	case "tags":
		if !v.Is(jsontree.Null) && (!v.Is(jsontree.Array) || len(v.Strings()) != len(v.Items)) {
			return nil, fmt.Errorf("tags must be a list of strings, not %s", v)
		}
		return v.Strings(), nil
	}
	return v.Any(), nil
}

// normalized returns a checked copy that shares nothing with m.
func (m Metadata) normalized() (Metadata, error) {
	out := Metadata{}
	data, err := json.Marshal(m)
	if err == nil {
		err = out.UnmarshalJSON(data)
	}
	if err != nil {
		return nil, err
	}
	out["priority"] = out.Priority()
	return out, nil
}

// clone copies normalized metadata.
func (m Metadata) clone() Metadata { return cloneValue(map[string]any(m)).(map[string]any) }

func cloneValue(v any) any {
	switch v := v.(type) {
	case map[string]any:
		members := make(map[string]any, len(v))
		for key, value := range v {
			members[key] = cloneValue(value)
		}
		return members
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = cloneValue(item)
		}
		return items
	case []string:
		return slices.Clone(v)
	}
	return v
}
