package helve

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/naming"
)

// Definition describes a tool. Every Definition that this package returns is a
// copy, so changing it changes no tool.
type Definition struct {
	// Name matches ^[A-Za-z_][A-Za-z0-9_-]{0,63}$.
	Name string `json:"name"`
	// FormerName is what the tool was called before, if it has been renamed. Calls, rules,
	// selectors and stored calls that have that name still mean this tool.
	FormerName string `json:"formerName,omitempty"`
	// Title is a name for people.
	Title string `json:"title,omitempty"`
	// Description tells a model what the tool does and when to use it.
	Description string `json:"description,omitempty"`

	// InputSchema is the JSON Schema of the arguments, which are an object.
	// A property with "writeOnly": true is a secret.
	InputSchema json.RawMessage `json:"inputSchema"`
	// OutputSchema is the JSON Schema of the result, if that is JSON. Results
	// are not checked against it: by then the call has run. A property with
	// "writeOnly": true is masked by [Request.MaskedResult].
	OutputSchema json.RawMessage `json:"outputSchema,omitempty"`

	Metadata Metadata `json:"metadata,omitempty"`
	// Risk is R3 for a tool that has an undo and states no risk.
	Risk Risk `json:"risk,omitzero"`

	// ReturnDirect says that the result is for the user, and ends the model's turn.
	ReturnDirect bool `json:"returnDirect,omitempty"`
	// Idempotent says that repeating a call has no further effect.
	Idempotent bool `json:"idempotent,omitempty"`
	// Deferred asks a model API to load the definition only when it is searched for.
	Deferred bool `json:"deferred,omitempty"`
	// Background asks a durable gate to run the tool apart from the request.
	Background bool `json:"background,omitempty"`
	// Experimental hides the tool unless the registry has [WithExperimental].
	Experimental bool `json:"experimental,omitempty"`
	// LeaveDefaults shows the schema's defaults to the model but does not fill
	// them in, for a backend that applies its own.
	LeaveDefaults bool `json:"leaveDefaults,omitempty"`

	// Undoable is set by Helve: the tool declares an undo.
	Undoable bool `json:"undoable,omitempty"`
	// Previewed is set by Helve: the tool has a before, from which its calls are previewed.
	Previewed bool `json:"previewed,omitempty"`
	// BeforeNote and UndoNote are set by Helve, for operators. They say what the before and
	// the undo are, or why none was inferred. Models never see them.
	BeforeNote string `json:"-"`
	UndoNote   string `json:"-"`
	// Builtin is set by Helve: the tool is Helve's own, as a gate's are, and no
	// view hides or renames it.
	Builtin bool `json:"builtin,omitempty"`

	// Timeout limits one run. Zero leaves it to the registry.
	Timeout time.Duration `json:"-"`
	// Target names what the tool acts on, such as a URL. Models never see it.
	// A stored call is neither run nor undone once its tool has another target.
	Target string `json:"-"`
}

// HasName reports whether a name is the tool's, or its former one.
func (d Definition) HasName(name string) bool {
	return name == d.Name || name == d.firstName()
}

// firstName returns the name from which the fingerprint and the target are made, so that
// stored calls outlive a renaming.
func (d Definition) firstName() string { return cmp.Or(d.FormerName, d.Name) }

func (d Definition) clone() Definition {
	d.InputSchema = slices.Clone(d.InputSchema)
	d.OutputSchema = slices.Clone(d.OutputSchema)
	d.Metadata = d.Metadata.clone()
	return d
}

// normalized returns a checked copy that shares nothing with d.
func (d Definition) normalized(undoable bool) (_ Definition, err error) {
	if err := naming.Check(d.Name); err != nil {
		return d, err
	}
	if err := naming.Check(d.firstName()); err != nil {
		return d, fmt.Errorf("the former name: %w", err)
	}
	if d.Risk > R5 {
		return d, fmt.Errorf("%s is not a risk; use R0 to R5", d.Risk)
	}
	if d.Timeout < 0 {
		return d, errors.New("the timeout is negative")
	}
	d.Builtin = false
	d.Previewed = false
	d.BeforeNote = ""
	d.UndoNote = ""
	d.Undoable = undoable
	if undoable {
		d.Risk = d.Risk.Effective()
	}
	d.InputSchema = slices.Clone(d.InputSchema)
	d.OutputSchema = slices.Clone(d.OutputSchema)
	d.Metadata, err = d.Metadata.normalized()
	return d, err
}

// fingerprint identifies what a stored call would do. Wording is left out, so
// that a better description does not void what is waiting for approval.
func (d Definition) fingerprint() string {
	schema := jsontree.MustParse(string(d.InputSchema)).Sorted()
	jsonschema.Walk(schema, func(s *jsontree.Value) { s.Delete("title", "description", "examples", "$comment") })
	sum := sha256.Sum256(jsontree.NewStrings(d.firstName(), d.Target, schema.String()).Append(nil))
	return hex.EncodeToString(sum[:])
}

// targetDigest identifies what a tool acts on. Gates store it, so it must never change.
func targetDigest(name, target string) string {
	sum := sha256.Sum256(jsontree.NewStrings(name, target).Append(nil))
	return hex.EncodeToString(sum[:16])
}

// listOrder is the order of every list: highest priority first, then by name.
func listOrder(a, b Definition) int {
	return cmp.Or(cmp.Compare(b.Metadata.Priority(), a.Metadata.Priority()), strings.Compare(a.Name, b.Name))
}
