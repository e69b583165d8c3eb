package document

import (
	"math"

	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/gotypes/reflected"
	"github.com/helve/helve/internal/gotypes/shape"
	"github.com/helve/helve/internal/jsontree"
)

// Decoder returns a function that reads a document into a struct by the rules for a
// tool's arguments: helve tags constrain it, and every problem is reported with its
// path. It panics if T has a mistake in it.
func Decoder[T any]() func(*jsontree.Value) (T, []arguments.Problem) {
	t, err := reflected.Shape[T](shape.Input)
	if err != nil {
		panic(err)
	}
	schema, err := arguments.Compile(shape.Schema(t, shape.Input))
	if err != nil {
		panic(err)
	}
	decode := reflected.Decoder[T](t)
	return func(value *jsontree.Value) (out T, _ []arguments.Problem) {
		if value.Is(jsontree.Null) {
			value = jsontree.NewObject()
		}
		outcome := schema.Read(value.Append(nil), arguments.Options{
			MaxBytes: math.MaxInt,
			MaxDepth: jsontree.DefaultDepth,
			Decode:   func(text string) []arguments.Rejection { return arguments.Review(text, &out, decode) },
		})
		return out, outcome.Problems
	}
}
