package shaping

import (
	"slices"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// maxSchemaBytes keeps a whole tool within 32 KiB. The rest is room for its description, and
// for what a model API's dialect adds to a schema.
const maxSchemaBytes = 22 << 10

// maxDepth is how deep a recursive schema is ever shown.
const maxDepth = 16

// Schema returns a schema of arguments as it is listed. If it is too large, it loses its
// deepest descriptions first, and then its deepest structure. It never refuses what the
// whole schema accepts.
func Schema(root *jsontree.Value) *jsontree.Value { return SchemaWithin(root, maxSchemaBytes) }

// SchemaWithin is [Schema] with another limit, in bytes.
func SchemaWithin(root *jsontree.Value, limit int) *jsontree.Value {
	links := jsonschema.Link(root)
	whole := outline{links: links, structure: maxDepth, descriptions: maxDepth}
	if size(root) <= limit && whole.draw(root, limit) != nil {
		return root
	}

	// Each outline costs no more than the limit, however large the schema is with its references
	// written out. So it is cheap to try them all, from the smallest up.
	outlines := []outline{{structure: 1, isBare: true}, {structure: 1, descriptions: 1, isBare: true}}
	for depth := 1; depth <= maxDepth; depth++ {
		outlines = append(outlines, outline{structure: depth, descriptions: 1})
	}
	for depth := 2; depth <= maxDepth; depth++ {
		outlines = append(outlines, outline{structure: maxDepth, descriptions: depth})
	}
	best := onlyRequired(root, limit)
	for _, o := range outlines {
		o.links = links
		drawn := o.draw(root, limit)
		if drawn == nil {
			break
		}
		best = drawn
	}
	return best
}

// outline draws a schema down to some depth, with its references written out. The arguments
// are at depth 1.
type outline struct {
	links                   jsonschema.Links
	structure, descriptions int
	// isBare leaves out long lists of values too, and shortens descriptions.
	isBare bool

	room int
	// open has the schemas that are being drawn, so that a recursive one is drawn once.
	open []*jsontree.Value
}

// draw returns nil if the outline is too large.
func (o outline) draw(root *jsontree.Value, limit int) *jsontree.Value {
	o.room = limit
	drawn := o.schema(root, 0)
	if o.room < 0 {
		return nil
	}
	return drawn
}

func (o *outline) schema(s *jsontree.Value, depth int) *jsontree.Value {
	o.room -= len("{},")
	if !s.Is(jsontree.Object) || o.room < 0 {
		return s
	}
	isRepeat := slices.Contains(o.open, s)
	o.open = append(o.open, s)
	defer func() { o.open = o.open[:len(o.open)-1] }()

	drawn := jsontree.NewObject()
	isLeaf := depth >= o.structure || isRepeat
	for _, m := range s.Members {
		if o.shows(m, depth, isLeaf) {
			o.keyword(drawn, m, depth)
		}
	}
	if target := o.links[s]; target != nil && !isRepeat {
		return withTarget(drawn, o.schema(target, depth))
	}
	if isLeaf && jsonschema.HasType(drawn, "array") && drawn.Get("items") == nil {
		o.keyword(drawn, jsontree.Member{Key: "items", Value: jsontree.NewObject()}, depth) // which some APIs insist on
	}
	return drawn
}

func (o *outline) shows(m jsontree.Member, depth int, isLeaf bool) bool {
	switch m.Key {
	case "description", "title":
		return depth <= o.descriptions
	case "default", "enum", "const", "pattern", "examples":
		return (!o.isBare || size(m.Value) < 200) && (m.Key != "examples" || depth < o.descriptions)
	case "type", "format", "writeOnly", "deprecated", "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems":
		return true
	case "items":
		return m.Value.Is(jsontree.Object)
	case "allOf", "anyOf", "oneOf", "properties", "patternProperties", "additionalProperties", "required":
		return !isLeaf
	}
	// Among the rest are "not" and "if", whose meaning would change if they were drawn in part.
	return false
}

// keyword adds one keyword to a drawing, with the schemas in it drawn too.
func (o *outline) keyword(drawn *jsontree.Value, m jsontree.Member, depth int) {
	o.room -= keySize(m.Key)
	switch m.Key {
	case "properties", "patternProperties":
		m.Value = o.properties(m.Value, depth+1)
	case "items":
		m.Value = o.schema(m.Value, depth)
	case "additionalProperties":
		o.room -= len("false")
		m.Value = o.schema(m.Value, depth+1)
	case "allOf", "anyOf", "oneOf":
		branches := jsontree.NewArray()
		for _, branch := range m.Value.Items {
			branches.Items = append(branches.Items, o.schema(branch, depth))
		}
		m.Value = branches
	default:
		if o.isBare && m.Key == "description" {
			m.Value = sizesOf(m.Value).truncate(m.Value, 120)
		}
		o.room -= size(m.Value)
	}
	if m.Key == "oneOf" { // branches that have lost detail can overlap
		m.Key = "anyOf"
	}
	drawn.Set(m.Key, m.Value)
}

func (o *outline) properties(named *jsontree.Value, depth int) *jsontree.Value {
	drawn := jsontree.NewObject()
	for _, m := range named.Members {
		if o.room -= keySize(m.Key) + len("false"); o.room < 0 {
			break
		}
		drawn.Members = append(drawn.Members, jsontree.Member{Key: m.Key, Value: o.schema(m.Value, depth)})
	}
	return drawn
}

// withTarget joins a schema with the one that it refers to. Its own words win.
func withTarget(drawn, target *jsontree.Value) *jsontree.Value {
	if !target.Is(jsontree.Object) {
		return target
	}
	hasOwnProperties := drawn.Get("properties") != nil || drawn.Get("patternProperties") != nil || drawn.Get("additionalProperties") != nil
	if hasOwnProperties {
		return drawn.Set("allOf", jsontree.NewArray(append(drawn.Get("allOf").List(), target)...))
	}
	for _, m := range drawn.Members {
		target.Set(m.Key, m.Value)
	}
	return target
}

// onlyRequired is the outline of last resort, for more arguments than can even be named.
func onlyRequired(root *jsontree.Value, limit int) *jsontree.Value {
	drawn := jsontree.MustParse(`{"type":"object","additionalProperties":true}`)
	if required := root.Get("required"); required != nil {
		drawn.Set("required", sizesOf(required).truncate(required, limit/2))
	}
	return drawn
}
