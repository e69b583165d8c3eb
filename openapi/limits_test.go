package openapi_test

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/modelapi/dialect"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/openapi"
)

// linkedEntities returns schemas that each refer to three others.
func linkedEntities(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "\nE%d: {type: object, required: [id], properties: {id: {type: integer, readOnly: true}, name: {type: string, description: What it is called.}, "+
			"a: @E%d, b: @E%d, c: {type: array, items: @E%d}}}", i, (i+1)%count, (i*7+3)%count, (i*13+5)%count)
	}
	return text.String()
}

// linkedAPI has an operation for each of those.
func linkedAPI(count int) string {
	var paths strings.Builder
	for i := range count {
		fmt.Fprintf(&paths, "/e%d: {post: {requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/E%[1]d'}}}}}}, ", i)
	}
	return strings.Replace(withBody("@E0", linkedEntities(count)), "paths: {", "paths: {"+paths.String(), 1)
}

// ladder returns schemas from S0 up, in which each % stands for the next one.
func ladder(steps int, step, last string) string {
	var text strings.Builder
	for i := range steps {
		fmt.Fprintf(&text, "\nS%d: %s", i, strings.ReplaceAll(step, "%", fmt.Sprint("@S", i+1)))
	}
	return fmt.Sprintf("%s\nS%d: %s", &text, steps, last)
}

func longEnum(count int) string {
	var values []string
	for i := range count {
		values = append(values, fmt.Sprint("value-", i))
	}
	return "{type: string, enum: [" + strings.Join(values, ", ") + "]}"
}

// allocated returns how many MiB do allocates in all, which is more than it ever holds.
func allocated(do func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc-before.TotalAlloc) / (1 << 20)
}

// loadAndShow makes tools of a description, and rewrites their schemas as outlets do.
func loadAndShow(tb testing.TB, file string) (*openapi.Description, error) {
	d, err := openapi.Load(tb.Context(), file, openapi.Options{})
	if err != nil {
		return nil, err
	}
	tools, err := endpoint.Service{Infer: true}.Tools(d.Operations...)
	for _, tool := range tools {
		expect.Contains(tb, string(tool.Definition().InputSchema), `"type":"object"`)
		dialect.Portable(tool.Definition().InputSchema)
		_, _ = dialect.Gemini.Rewrite(tool.Definition().InputSchema, true) // only a strict dialect fails
		_ = helve.NewRegistry(helve.WithShaping(0)).Add(tool)
	}
	return d, err
}

func TestSharedPartsStayReferences(t *testing.T) {
	tools := recorded(t, linkedAPI(100))
	def, _ := tools.Lookup(t.Context(), "send")
	if len(def.InputSchema) > 40<<10 {
		t.Errorf("the schema takes %d bytes", len(def.InputSchema))
	}
	sends(t, tools, `{"a":{"b":{"c":[{"a":{"name":"x"}}]}}}`)
	refuses(t, tools, "send", `{"a":{"b":{"c":[{"a":{"nme":"x","id":1}}]}}}`, "/a/b/c/0/a/nme", "/a/b/c/0/a/id")
}

func TestAllocationsGrowWithTheEntities(t *testing.T) {
	count := func(entities int) float64 {
		file := write(t, "api.yaml", linkedAPI(entities))
		return testing.AllocsPerRun(1, func() { loadAll(t, file) })
	}
	perEntity := count(150) / 150
	for _, entities := range []int{15, 50} {
		if fewer := count(entities) / float64(entities); perEntity > 1.2*fewer {
			t.Errorf("each of %d entities takes %.0f allocations, and each of 150 takes %.0f", entities, fewer, perEntity)
		}
	}
}

func BenchmarkLinkedEntities(b *testing.B) {
	for _, count := range []int{15, 30, 50, 100, 150} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.ReportAllocs()
			for file := write(b, "api.yaml", linkedAPI(count)); b.Loop(); {
				loadAll(b, file)
			}
		})
	}
}

func TestASmallDescriptionTakesLittleMemory(t *testing.T) {
	long := strings.Repeat("x", 100_000)
	var manyPaths strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&manyPaths, "/p%d: {$ref: '#/x-item'}, ", i)
	}
	repeating := func(item string) string {
		return "openapi: 3.0.0\npaths: {" + manyPaths.String() + "}\nx-item: " + item
	}
	const doubling = "{properties: {a: %, b: %}}"
	for name, c := range map[string]struct{ text, refusal, warning string }{
		"doubling":          {text: withBody("@S0", ladder(40, doubling, longEnum(5000)))},
		"doubling a little": {text: withBody("@S0", ladder(10, doubling, longEnum(5000)))},
		"a chain that fits": {text: withBody("@S0", ladder(490, "{properties: {a: %}}", "{}"))},
		"a chain":           {text: withBody("@S0", ladder(520, "{properties: {a: %}}", "{}")), warning: "a chain of more than 500 references"},
		"a chain of lists":  {text: withBody("@S0", ladder(5000, "{items: %}", "{}")), warning: "a chain of more than 500 references"},
		"doubling choices":  {text: withBody("@S0", ladder(40, "{anyOf: [%, %]}", longEnum(5000))), warning: "combines more than"},
		"doubling allOf":    {text: withBody("@S0", ladder(40, "{allOf: [%, %]}", longEnum(5000))), warning: "combines more than"},
		"a deep default":    {text: withBody("{default: "+strings.Repeat("[", 900)+strings.Repeat("]", 900)+"}", " {}"), warning: "nested more than"},
		"aliases":           {text: "openapi: 3.0.0\na: &a " + long + "\nb: [" + strings.Repeat("*a,", 20_000) + "]", refusal: "repeats too much"},
		"a repeated text":   {text: repeating("{get: {description: " + long + "}}"), refusal: "load fewer"},
		"a repeated schema": {text: repeating("{get: {parameters: [{name: a, in: query, schema: {description: " + long + "}}]}}"), refusal: "load fewer"},
	} {
		t.Run(name, func(t *testing.T) {
			file := write(t, "api.yaml", c.text)
			var d *openapi.Description
			var err error
			if used := allocated(func() { d, err = loadAndShow(t, file) }); used > 256 {
				t.Errorf("it allocates %.0f MiB", used)
			}
			if c.refusal != "" {
				expect.Error(t, err, c.refusal)
				return
			}
			expect.OK(t, err)
			expect.Contains(t, strings.Join(d.Warnings, ""), c.warning)
			expect.Equal(t, len(d.Operations) == 1, c.warning == "")
		})
	}
}

func FuzzLoad(f *testing.F) {
	f.Add("openapi: 3.0.0\npaths: {'/a/{b}': {post: {parameters: [{name: b, in: path, schema: {$ref: '#/s'}}], requestBody: {content: {multipart/form-data: {schema: {$ref: '#/s'}}}}}}}\ns: {nullable: true, properties: {a: {$ref: '#/s'}}, allOf: [{required: [a]}]}")
	f.Add("swagger: '2.0'\npaths: {/a: {put: {parameters: [{name: b, in: formData, type: file}, {in: body, schema: {items: [{}]}}]}}}")
	f.Add(withBody("@Pet", pets))
	f.Add(withBody("@Pet", strings.Replace(pets, "discriminator: {", "oneOf: [@Cat, @Dog], discriminator: {mapping: {c: Cat}, ", 1)))
	f.Add(withBody("{properties: @S0}", ladder(14, "{type: object, properties: {a: %, b: {allOf: [%], nullable: true}}}", longEnum(9))))
	f.Add(linkedAPI(8))
	f.Add("{swagger: '2.0', paths: {'/a/{b}': {put: {parameters: [&p {name: b, in: formData, type: file}, *p]}, query: {}}}}")
	file := write(f, "api.yaml", "")
	f.Fuzz(func(t *testing.T, text string) {
		expect.OK(t, os.WriteFile(file, []byte(text), 0o600))
		const capMiB = 512
		if used := allocated(func() { _, _ = loadAndShow(t, file) }); used > capMiB && len(text) < 64<<10 {
			t.Errorf("%d bytes of description allocate %.0f MiB", len(text), used)
		}
	})
}
