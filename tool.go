package helve

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/helve/helve/codec"
	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/gotypes/reflected"
	"github.com/helve/helve/internal/gotypes/shape"
	"github.com/helve/helve/internal/jsontree"
)

// Tool is a definition together with the code that runs it. It comes from a
// generated HelveTools, from [Func] or from [New], and runs only through a [Registry].
type Tool struct{ tool *tool }

type tool struct {
	def            Definition
	err            error // why a generated tool cannot be added
	needsPrincipal bool
	hasFastPath    bool         // its decoder is generated, and so checks what it reads
	plan           *change.Plan // nil for a tool without a before or an inferred undo
	frames         sync.Pool    // of execution
	overrides      *overrides   // nil unless a source has given some

	// Generated tools seldom need these, so they are made on first use.
	schema      func() (*arguments.Schema, error)
	fingerprint func() string
	target      func() string
	// secretOutput gives the output schema if it marks a secret, and nil otherwise.
	secretOutput func() (*arguments.Schema, error)
}

func (t *tool) newFrame() execution { return t.frames.Get().(execution) }

// withDefaults returns accepted arguments with the schema's defaults filled in.
func (t *tool) withDefaults(args *jsontree.Value) *jsontree.Value {
	schema, err := t.schema()
	if err != nil {
		panic(toolError(t.def.Name, err)) // generated code whose schema was edited by hand
	}
	return schema.Complete(args)
}

// Definition returns the tool's definition.
func (t Tool) Definition() Definition {
	if t.tool == nil {
		return Definition{}
	}
	return t.tool.def.clone()
}

// New makes a tool with a JSON Schema of one's own: 2020-12, or draft-07 if its
// $schema says so. References must stay inside the schema. With no InputSchema,
// the tool takes no arguments.
//
// The handler gets compact JSON that is repaired, valid and completed with
// defaults. What it returns is sent as [NewResult] describes.
func New(def Definition, handler func(ctx context.Context, args json.RawMessage) (any, error), options ...ToolOption) (Tool, error) {
	if len(def.InputSchema) == 0 {
		def.InputSchema = json.RawMessage(`{"type":"object","properties":{},"additionalProperties":false}`)
	}
	return build(def, handler, options, Binding[json.RawMessage, any]{
		takeText: func(text string, args *json.RawMessage) { *args = json.RawMessage(text) },
		Encode:   encodeAny,
	})
}

// Func makes a tool from a function by reflection, with the rules that helvegen
// applies: In is a struct whose fields are the arguments, constrained by their
// helve tags. Reflection sees neither comments nor constants, so write
// description= and enum= in the tags. Schemas that def states are kept.
//
// Nor does it see what an undo reads. Only the JSON of a result is kept for one; see [WithUndo].
func Func[In, Out any](def Definition, handler func(context.Context, In) (Out, error), options ...ToolOption) (Tool, error) {
	in, err := reflected.Shape[In](shape.Input)
	if kind := in.Deref().Kind; err == nil && kind != shape.Struct && kind != shape.Map {
		err = fmt.Errorf("the arguments are a %s, which is not an object; use a struct", in.Go)
	}
	encode, outputSchema, outErr := reflectResult[Out]()
	if err := errors.Join(err, outErr); err != nil {
		return Tool{}, toolError(def.Name, err)
	}
	if len(def.InputSchema) == 0 {
		def.InputSchema = shape.Schema(in, shape.Input).Append(nil)
	}
	if len(def.OutputSchema) == 0 {
		def.OutputSchema = outputSchema
	}
	return build(def, handler, options, Binding[In, Out]{Decode: reflected.Decoder[In](in), Encode: encode})
}

// reflectResult returns the encoder of a result type, and its schema if results
// of that type are always JSON.
func reflectResult[T any]() (encode func(*codec.Writer, *T), schema json.RawMessage, err error) {
	if _, none := any((*T)(nil)).(*struct{}); none {
		return nil, nil, nil
	}
	t, err := reflected.Shape[T](shape.Output)
	if err == nil && !isDynamic[T]() && t.Kind != shape.String {
		schema = shape.Schema(t, shape.Output).Append(nil)
	}
	return reflected.Encoder[T](t), schema, err
}

func build[In, Out any](def Definition, handler func(context.Context, In) (Out, error), options []ToolOption, b Binding[In, Out]) (Tool, error) {
	if handler == nil {
		return Tool{}, toolError(def.Name, errors.New("the handler is nil"))
	}
	b.Run = func(ctx context.Context, in *In) (Out, error) { return handler(ctx, *in) }
	if err := b.apply(&def, options); err != nil {
		return Tool{}, toolError(def.Name, err)
	}
	def.InputSchema = withoutBOM(def.InputSchema)
	def.OutputSchema = withoutBOM(def.OutputSchema)
	t := bind(def, b)
	if t.tool.err != nil {
		return Tool{}, t.tool.err
	}
	if !b.schemaHints.IsChecked {
		if _, err := t.tool.schema(); err != nil {
			return Tool{}, toolError(def.Name, fmt.Errorf("input schema: %w", err))
		}
	}
	if len(def.OutputSchema) > 0 {
		if _, err := compile(def.OutputSchema); err != nil {
			return Tool{}, toolError(def.Name, fmt.Errorf("output schema: %w", err))
		}
	}
	return t, nil
}

// withoutBOM lets a schema be embedded from a file as an editor saved it.
func withoutBOM(schema json.RawMessage) json.RawMessage {
	return bytes.TrimPrefix(schema, []byte("\uFEFF"))
}

func newTool(def Definition, undoable bool) *tool {
	t := new(tool)
	var err error
	if t.def, err = def.normalized(undoable); err != nil {
		t.def.Metadata = nil
		t.err = toolError(def.Name, err)
	}
	t.fingerprint = sync.OnceValue(t.def.fingerprint)
	t.secretOutput = sync.OnceValues(func() (*arguments.Schema, error) { return compileIfSecret(t.def.OutputSchema) })
	t.schema = sync.OnceValues(func() (*arguments.Schema, error) {
		schema, err := compile(t.def.InputSchema)
		if err == nil && (!schema.AllowsObject() || bytes.TrimSpace(t.def.InputSchema)[0] != '{') {
			err = errors.New(`arguments are an object, so the schema needs "type": "object"`)
		}
		if err != nil {
			return nil, err
		}
		return schema.MaskingByName(), nil
	})
	return t
}

func compile(schema json.RawMessage) (*arguments.Schema, error) {
	tree, err := jsontree.Parse(string(schema))
	if err != nil {
		return nil, err
	}
	return arguments.Compile(tree)
}

func toolError(name string, err error) error { return fmt.Errorf("helve: tool %q: %w", name, err) }
