package zoo

import (
	"context"
	"encoding/json"
	"flag"
	"os"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/helve/helve"
	"github.com/helve/helve/codec"
	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/internal/testkit/sample"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // a flag on the command line still wins
	_ = flag.Set("rapid.checks", "3000")
	os.Exit(m.Run())
}

// paths is one type behind the three ways to read it.
type paths[T any] struct {
	name                 string
	decode               func(*codec.Reader, *T)
	schema, outputSchema *jsontree.Value
	output               *arguments.Schema
	generated, reflected *helve.Registry
	echo                 *Echo
}

func newPaths[T any](tb testing.TB, name string, decode func(*codec.Reader, *T)) *paths[T] {
	p := &paths[T]{name: name, decode: decode, generated: helve.NewRegistry(), reflected: helve.NewRegistry(), echo: new(Echo)}
	expect.OK(tb, p.generated.Add(p.echo.HelveTools()...))
	def, _ := p.generated.Lookup(context.Background(), name)
	p.schema, p.outputSchema = jsontree.MustParse(string(def.InputSchema)), jsontree.MustParse(string(def.OutputSchema))
	p.output = expect.Must(arguments.Compile(p.outputSchema))
	// Reflection sees no constants, so it is given the generated schema.
	tool, err := helve.Func(def, func(_ context.Context, in T) (T, error) { return keep(p.echo, in), nil })
	expect.OK(tb, err)
	expect.OK(tb, p.reflected.Add(tool))
	return p
}

type outcome struct {
	value any
	text  string
}

func (p *paths[T]) call(reg *helve.Registry, text string) (outcome, helve.Result) {
	p.echo.Reset()
	result := reg.Call(context.Background(), helve.Call{Name: p.name, Arguments: json.RawMessage(text)})
	return outcome{p.echo.Last, result.Text()}, result
}

// check reports whether the fast path took the text.
func (p *paths[T]) check(t expect.T, text string) bool {
	generated, result := p.call(p.generated, text)
	careful, carefulResult := p.call(p.reflected, text) // Func has no fast path
	if !reflect.DeepEqual(generated, careful) || !reflect.DeepEqual(result.Repairs, carefulResult.Repairs) {
		t.Fatalf("%s\ngenerated: %+v %v\nreflected: %+v %v", text, generated, result.Repairs, careful, carefulResult.Repairs)
	}
	if result.Failure != nil && result.Failure.Code != helve.CodeInvalidArguments {
		t.Fatalf("%s: %s", text, result.Text())
	}
	if result.Failure == nil {
		if problems := p.output.Check(jsontree.MustParse(string(result.JSON()))); problems != nil {
			t.Fatalf("%s breaks the output schema: %v", result.JSON(), problems)
		}
	}
	var fast T
	if !codec.Decode(text, 64, &fast, p.decode) {
		return false
	}
	var reviewed T
	codec.Review(jsontree.MustParse(text).String(), &reviewed, p.decode, func(_ int, expected string, _ error) { t.Fatalf("%s: a review expects %s", text, expected) })
	expect.Equal(t, reviewed, fast)
	return true
}

func (p *paths[T]) test(t *testing.T) {
	fast, all := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		v := sample.Value(t, p.schema)
		if p.name == "shapes" && rapid.Bool().Draw(t, "complete") { // their defaults are the careful path's
			v.Set("tags", jsontree.NewArray()).Set("inline", jsontree.NewObject())
		}
		all++
		if p.check(t, v.String()) {
			fast++
		}
	})
	if fast < all/20 || fast > all*19/20 {
		t.Errorf("the fast path took %d of %d samples, which leaves one path untested", fast, all)
	}
}

func TestFastPathCarefulPathAndFuncAgree(t *testing.T) {
	t.Run("numbers", newPaths(t, "numbers", helveDecodeNumbers).test)
	t.Run("texts", newPaths(t, "texts", helveDecodeTexts).test)
	t.Run("shapes", newPaths(t, "shapes", helveDecodeShapes).test)
	t.Run("tree", newPaths(t, "tree", helveDecodeNode).test)
}

func FuzzPathsAgree(f *testing.F) {
	f.Add(`{"i":1,"i8":-128,"u64":18446744073709551615,"f32":0.1,"id":"7","count":"255","quoted":"\"x\"","big":12}`)
	f.Add(`{"title":"é\ud83d\ude00","due":"2027-01-15T09:30:00Z","every":"1h","data":"AQID","addr":"::1"}`)
	f.Add(`{"tags":[],"inline":{},"grid":[[1,2]],"by_id":{"1":[true]},"tree":{"a":{}},"any":[1e2,{}],"address":{"street":"s","geo":{"lat":1}}}`)
	numbers, texts, shapes := newPaths(f, "numbers", helveDecodeNumbers), newPaths(f, "texts", helveDecodeTexts), newPaths(f, "shapes", helveDecodeShapes)
	f.Fuzz(func(t *testing.T, text string) {
		numbers.check(t, text)
		texts.check(t, text)
		shapes.check(t, text)
	})
}

func TestFuncDescribesATypeAsTheGeneratorDoes(t *testing.T) {
	p := newPaths(t, "shapes", helveDecodeShapes)
	tool := expect.Must(helve.Func(helve.Definition{Name: "n"}, func(_ context.Context, in Shapes) (Shapes, error) { return in, nil }))
	// Comments and constants exist only in source.
	bare := func(schema *jsontree.Value) string {
		jsonschema.Walk(schema, func(s *jsontree.Value) {
			s.Delete("description", "enum")
			if s.At("propertyNames", "enum") != nil {
				s.Delete("propertyNames")
			}
		})
		return schema.String()
	}
	expect.Equal(t, bare(jsontree.MustParse(string(tool.Definition().InputSchema))), bare(p.schema))
	expect.Equal(t, bare(jsontree.MustParse(string(tool.Definition().OutputSchema))), bare(p.outputSchema))
}

func TestNumbersAreReadAndWrittenAsEncodingJSONDoes(t *testing.T) {
	p := newPaths(t, "numbers", helveDecodeNumbers)
	rapid.Check(t, func(t *rapid.T) {
		text := sample.Value(t, p.schema).String()
		got, result := p.call(p.generated, text)
		if result.Failure != nil || result.Repairs != nil || strings.Contains(text, "-0") { // encoding/json refuses an unsigned -0
			return
		}
		want := Numbers{U64: 1<<64 - 1, F64: 0.5, Level: Info}
		expect.OK(t, json.Unmarshal([]byte(text), &want))
		expect.Equal[any](t, got.value, want)
		expect.Equal(t, got.text, expect.Text(want))
	})
}
