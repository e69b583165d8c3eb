// Package dialect rewrites input schemas into what each model API accepts, and
// reads a model's arguments back into what the tool declared.
//
// A rewritten schema is only ever shown. Arguments are checked against the
// original, so a constraint that an API cannot express is still enforced.
package dialect

import (
	"encoding/json"
	"regexp"
	"sync"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

type schema = jsontree.Value

// Dialect is the JSON Schema that one API accepts.
type Dialect struct {
	// Name is the API's name, for messages.
	Name string
	// Strict is the dialect of the API's strict mode, if it has one for each tool.
	Strict *Dialect

	keywords map[string]bool // nil for any
	formats  map[string]bool // nil for any
	enums    []jsontree.Kind // nil for any
	names    *regexp.Regexp  // of properties; nil for any
	maxDepth int             // of nested schemas; 0 for any

	noRefs      bool
	oneType     bool // "type" is never a list
	closed      bool // every value has a type, and every object lists all its keys
	allRequired bool // null stands for an absent property
	explicit    bool // the root has properties, and no schema is empty
	fewMinItems bool // minItems is 0 or 1
	floats      bool // the SDK reads numbers as float64
	someExact   bool // with floats: other SDKs in its place keep every digit

	// limit says why a rewritten schema is too much for the API, if it is.
	limit func(*schema) error
}

const (
	structure     = "type description title properties required additionalProperties items enum anyOf format "
	strictFormats = "date-time time date duration email hostname ipv4 ipv6 uuid "
)

var (
	anthropicNames = regexp.MustCompile(`^[a-zA-Z0-9_.-]{1,64}$`)
	geminiNames    = regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_]{0,63}$`)
	scalars        = []jsontree.Kind{jsontree.String, jsontree.Number, jsontree.Bool, jsontree.Null}
)

// The dialects.
var (
	OpenAI = &Dialect{Name: "OpenAI", Strict: &Dialect{
		keywords:    set(structure + "$ref $defs const pattern minItems maxItems minimum maximum exclusiveMinimum exclusiveMaximum multipleOf"),
		formats:     set(strictFormats),
		enums:       scalars,
		closed:      true,
		allRequired: true,
		limit:       openAILimit,
	}}
	Anthropic = &Dialect{Name: "Anthropic", names: anthropicNames, Strict: &Dialect{
		keywords:    set(structure + "$ref $defs const pattern minItems default"),
		formats:     set(strictFormats + "uri"),
		enums:       scalars,
		names:       anthropicNames,
		closed:      true,
		fewMinItems: true,
		limit:       anthropicLimit,
	}}
	Gemini = &Dialect{
		Name:     "Gemini",
		keywords: set(structure + "minimum maximum minItems maxItems"),
		enums:    []jsontree.Kind{jsontree.String, jsontree.Number},
		names:    geminiNames,
		maxDepth: 14, // a schema is up to two levels of JSON, and Vertex takes 32
		noRefs:   true,
		oneType:  true,
		floats:   true,
	}
	// Copilot passes a schema on to whichever model the user has chosen.
	Copilot = &Dialect{Name: "Copilot", names: geminiNames, floats: true}
	// Framework is what every API takes, for a framework that may pass a schema to any of
	// them. It has no references, because some frameworks keep only the root's properties.
	Framework = &Dialect{
		Name:      "a framework",
		keywords:  Gemini.keywords,
		enums:     Gemini.enums,
		names:     geminiNames,
		maxDepth:  Gemini.maxDepth,
		noRefs:    true,
		oneType:   true,
		floats:    true,
		someExact: true,
		explicit:  true,
	}
)

// Schema is an input schema as one API is shown it.
type Schema struct {
	root      *schema
	floats    bool
	someExact bool
	aliases   map[string]string           // by the tool's own name for a property
	absent    map[*schema]map[string]bool // for each object, the properties whose null means absent

	applicable func() jsonschema.Set // compiled when the first call comes back
}

// Rewrite returns input in the dialect. Only a strict dialect can fail, with the
// reason why the schema cannot be strict. keepNulls says that the tool may tell
// null from an absent value.
func (d *Dialect) Rewrite(input json.RawMessage, keepNulls bool) (*Schema, error) {
	s := &Schema{root: portable(input, !d.noRefs), floats: d.floats, someExact: d.someExact, absent: map[*schema]map[string]bool{}}
	s.applicable = sync.OnceValue(s.compile)
	s.aliases = rename(s.root, d.names)
	if d.noRefs && len(s.aliases) > 0 {
		// A model goes on using an alias below the depth to which recursion is shown.
		s.applicable = sync.OnceValue(func() jsonschema.Set { return compile(withAliases(portable(input, true), s.aliases)) })
	}
	r := rewriter{Dialect: d, keepNulls: keepNulls, absent: s.absent}
	s.root = r.rewrite(s.root, "", 0)
	if d.explicit {
		makeExplicit(s.root)
	}
	if r.err == nil && d.limit != nil {
		r.err = d.limit(s.root)
	}
	return s, r.err
}

// JSON returns the schema.
func (s *Schema) JSON() json.RawMessage { return s.root.Append(nil) }

// Map returns the schema for an SDK that wants a map. Its values are raw JSON,
// which keeps the properties in the order in which a model should write them.
func (s *Schema) Map() map[string]any {
	m := map[string]any{}
	for _, member := range s.root.Members {
		m[member.Key] = json.RawMessage(member.Value.Append(nil))
	}
	return m
}

// IsEmpty reports whether the tool takes no arguments.
func (s *Schema) IsEmpty() bool {
	return len(s.root.Get("properties").Fields()) == 0 && !isMap(s.root)
}

// Describe adds text to the schema's description.
func (s *Schema) Describe(text string) { jsonschema.Describe(s.root, text) }

// Aliases returns the name shown for each property whose own name the API refuses.
func (s *Schema) Aliases() map[string]string { return s.aliases }
