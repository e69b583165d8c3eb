package helve_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/shaping"
	"github.com/helve/helve/internal/testkit/expect"
)

func ExampleWithShaping() {
	type pilot struct {
		ID   int    `json:"id"`
		Name string `json:"name"`
		Bio  string `json:"bio"`
	}
	list, _ := helve.Func(helve.Definition{Name: "list_pilots", Risk: helve.R1}, func(context.Context, struct{}) ([]pilot, error) {
		return []pilot{{1, "Amelia", "Crossed the Atlantic."}, {2, "Bessie", "Flew at air shows."}}, nil
	})
	reg := helve.NewRegistry(helve.WithShaping(8192))
	_ = reg.Add(list)
	fmt.Println(reg.Call(context.Background(), helve.Call{Name: "list_pilots", Arguments: []byte(`{"_fields":["name","age"]}`)}).Text())
	// Output:
	// [{"name":"Amelia"},{"name":"Bessie"}]
	// These "_fields" are not in the result: age. It has: id, name, bio.
}

type essay struct {
	ID   int    `json:"id"`
	Text string `json:"text"`
	Key  string `json:"key" helve:"secret"`
}

func TestOnlyTheModelGetsAShapedResult(t *testing.T) {
	long := essay{7, strings.Repeat("word ", 1000), strings.Repeat("k", 2000)}
	var undone essay
	write := expect.Must(helve.Func(helve.Definition{Name: "write"}, func(context.Context, struct{}) (essay, error) { return long, nil },
		helve.WithUndo(func(_ context.Context, result essay, _ struct{}) error {
			undone = result
			return nil
		})))
	var forModel, forPeople string
	watch := func(_ context.Context, r helve.Report) {
		if r.Stage != helve.StageUndo {
			forModel, forPeople = r.Result.Text(), r.Request.MaskedResult(r.Result)
		}
	}
	reg := helve.NewRegistry(helve.WithShaping(1024), helve.WithGate(new(helvetest.Approver)), helve.WithObserver(watch))
	expect.OK(t, reg.Add(write))

	expect.OK(t, helvetest.Write(t, reg, "write", "{}")())
	expect.Equal(t, undone, long)
	expect.Equal(t, len(forModel) <= 1024, true)
	expect.Contains(t, forModel, `{"id":7`, "do not repeat it")
	expect.Contains(t, forPeople, long.Text, `"key":"[secret]"`)

	listed := reg.Definitions(t.Context())[0]
	expect.Lacks(t, string(listed.InputSchema), "_fields")
	expect.Equal(t, listed.OutputSchema, nil)
}

func TestFieldsNeverReachAToolUnlessTheyAreItsOwn(t *testing.T) {
	echo := func(_ context.Context, args json.RawMessage) (any, error) {
		return `{"got":` + string(args) + `,"more":1}`, nil
	}
	reg := helve.NewRegistry(helve.WithShaping(0))
	for name, schema := range map[string]string{"open": `{"type":"object"}`, "own": `{"type":"object","properties":{"_fields":{"type":"string"}}}`} {
		expect.OK(t, reg.Add(expect.Must(helve.New(helve.Definition{Name: name, Risk: helve.R1, InputSchema: []byte(schema)}, echo))))
	}
	expect.Equal(t, helvetest.Call[string](t, reg, "open", `{"a":1,"\u005ffields":"got"}`), `{"got":{"a":1}}`)
	expect.Equal(t, helvetest.Call[string](t, reg, "own", `{"_fields":"got"}`), `{"got":{"_fields":"got"},"more":1}`)
	expect.Contains(t, helvetest.Fail(t, reg, "open", `{"_fields":7}`, helve.CodeInvalidArguments), "/_fields", "dotted paths")
}

func TestJSONOverTheLimitStaysJSON(t *testing.T) {
	rows := make([]map[string]int, 5000)
	for i := range rows {
		rows[i] = map[string]int{"id": i}
	}
	list := expect.Must(helve.New(helve.Definition{Name: "list"}, func(context.Context, json.RawMessage) (any, error) { return rows, nil }))
	for _, limit := range []int{200, 5000} {
		reg := helve.NewRegistry(helve.WithLimits(helve.Limits{ResultBytes: limit}))
		expect.OK(t, reg.Add(list))
		result := reg.Call(t.Context(), helve.Call{Name: "list"})
		parts := result.Content()
		expect.Equal(t, json.Valid([]byte(parts[0].Text)), true)
		expect.Contains(t, parts[1].Text, "Truncated")
		expect.Equal(t, result.Text(), parts[0].Text+"\n"+parts[1].Text)
		expect.Equal(t, len(result.Text()) <= limit, true)
		expect.JSON(t, result.JSON(), expect.Text(rows))
	}
}

func TestAnArgumentNamedLikeASecretIsMasked(t *testing.T) {
	const schema = `{"type":"object","properties":{"password":{"type":"string","maxLength":8},"token":{"enum":["BTC"]}}}`
	fail := func(_ context.Context, args json.RawMessage) (any, error) { return nil, fmt.Errorf("refused %s", args) }
	var masked string
	reg := helve.NewRegistry(helve.WithObserver(func(_ context.Context, r helve.Report) { masked = string(r.Request.MaskedArguments()) }))
	expect.OK(t, reg.Add(expect.Must(helve.New(helve.Definition{Name: "join", InputSchema: []byte(schema)}, fail))))

	said := helvetest.Fail(t, reg, "join", `{"password":"hunter2","token":"BTC","page_token":"p2","reset_password":true,"env":[{"API_KEY":"abc123"}]}`, helve.CodeToolError)
	expect.Equal(t, masked, `{"password":"[secret]","token":"BTC","page_token":"p2","reset_password":true,"env":[{"API_KEY":"[secret]"}]}`)
	expect.Lacks(t, said, "hunter2", "abc123")
	expect.Lacks(t, helvetest.Fail(t, reg, "join", `{"password":"hunter2hunter2"}`, helve.CodeInvalidArguments), "hunter2")
}

func TestAFixedSecretIsInNoPartOfAResult(t *testing.T) {
	const schema = `{"type":"object","properties":{"key":{"type":"string"},"account":{"type":"integer"},"login":{"type":"object"}}}`
	fixed := arguments.Overrides{
		"key":     {Secret: new(true), Fixed: []byte(`"hunter22"`)},
		"account": {Secret: new(true), Fixed: []byte(`"998877"`)},
		"login":   {Secret: new(true), Fixed: []byte(`{"pin":"x1y2z3"}`)},
	}
	for _, returned := range []any{
		json.RawMessage(`{"hunter22":{"account":998877,"pin":"x1y2z3"}}`),
		[]helve.Content{
			{Kind: helve.KindLink, Name: "hunter22", URI: "https://example.com/?key=hunter22"},
			{Kind: helve.KindResource, URI: "file:///998877", Data: []byte("x1y2z3")},
		},
	} {
		run := func(context.Context, json.RawMessage) (any, error) { return returned, nil }
		tool := expect.Must(helve.New(helve.Definition{Name: "read", Risk: helve.R1, InputSchema: []byte(schema)}, run))
		expect.Equal(t, len(shaping.Attach(tool, shaping.Overrides{Arguments: fixed})), 0)
		result := helvetest.Registry(t, tool).Call(t.Context(), helve.Call{Name: "read"})
		expect.Equal(t, result.Failure, nil)
		for _, part := range result.Content() {
			expect.Lacks(t, part.Text+part.Name+part.URI+string(part.Data), "hunter22", "998877", "x1y2z3")
		}
	}
}
