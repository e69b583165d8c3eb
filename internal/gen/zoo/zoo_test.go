package zoo

import (
	"context"
	"encoding/json"
	"slices"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/codec"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/expect"
)

func registry(t *testing.T) *helve.Registry {
	reg := helve.NewRegistry()
	expect.OK(t, reg.Add(slices.Concat(HelveTools(), new(Echo).HelveTools())...))
	return reg
}

func TestGoTypesBecomeSchemas(t *testing.T) {
	reg := registry(t)
	for _, test := range []struct{ tool, property, want string }{
		{"numbers", "i8", `{"type":"integer","minimum":-128,"maximum":127}`},
		{"numbers", "id", `{"type":"string","pattern":"^-?[0-9]+$","description":"At least 1."}`},
		{"numbers", "level", `{"type":"integer","enum":[0,1,2],"description":"0 = Debug, 1 = Info, 2 = Warn.","default":1}`},
		{"numbers", "size", `{"type":"integer"}`},
		{"numbers", "access", `{"type":"integer","minimum":0,"maximum":255}`},
		{"numbers", "mode", `{"type":"integer","minimum":0,"maximum":4294967295}`},
		{"numbers", "big", `{"type":["integer","null"]}`},
		{"texts", "title", `{"type":"string","minLength":1,"maxLength":5,"description":"Says what to do."}`},
		{"texts", "maybe", `{"type":["string","null"],"enum":["low","normal","high",null],"default":"high"}`},
		{"texts", "done", `{"type":["string","null"],"format":"date-time"}`},
		{"texts", "stamp", `{"type":"string","format":"date-time"}`},
		{"texts", "price", `{"type":["string","null"],"pattern":"^[0-9]{1,6}c$"}`},
		{"texts", "token", `{"type":"string","writeOnly":true}`},
		{"texts", "Skipped", `null`},
		{"shapes", "raw", `{}`},
		{"shapes", "any", `{}`},
		{"shapes", "node", `{"$ref":"#/$defs/Node"}`},
		{"shapes", "note", `{"type":"array","items":{"type":"string","maxLength":3},"minItems":1}`},
		{"shapes", "address/properties/street", `{"type":"string","description":"The street and number."}`},
		{"shapes", "address/properties/color", `{"type":"string","enum":["red","green"],"description":"paint of the door"}`},
		{"get_crm_summary", "limit", `{"type":"integer","minimum":1,"maximum":100,"description":"how many","default":20}`},
	} {
		def, _ := reg.Lookup(t.Context(), test.tool)
		expect.JSON(t, jsontree.MustParse(string(def.InputSchema)).At(jsontree.SplitPointer("/properties/"+test.property)...).String(), test.want)
	}
}

func TestMethodsInheritFromTheirType(t *testing.T) {
	reg := registry(t)
	numbers, _ := reg.Lookup(t.Context(), "numbers")
	texts, _ := reg.Lookup(t.Context(), "texts")
	expect.JSON(t, numbers.Metadata, `{"category":"echo","owner":"Sales Ops","priority":5}`)
	expect.JSON(t, texts.Metadata, `{"category":"echo","owner":"Sales Ops","priority":8,"tags":["a","b"],"ui":{"kind":"card"}}`)
	expect.Equal(t, []any{numbers.Idempotent, texts.Idempotent, texts.Risk, texts.Title}, []any{true, false, helve.R0, "Echo texts"})
	if _, ok := reg.Lookup(t.Context(), "reset"); ok {
		t.Error("a skipped method is a tool")
	}
	summary, _ := reg.Lookup(t.Context(), "get_crm_summary")
	expect.Equal(t, []any{summary.Description, summary.Timeout, summary.ReturnDirect}, []any{"Summarises the customers that match.", 90 * time.Second, true})
}

func TestEverySignatureAnswers(t *testing.T) {
	reg, ctx := registry(t), helve.WithPrincipal(t.Context(), helve.Principal{ID: "u17"})
	for _, test := range []struct{ tool, args, want string }{
		{"get_crm_summary", `{"keyword":"k","tags":["a","b"]}`, "k 20 false a+b"},
		{"get_crm_summary", `{"keyword":"fail"}`, "Error (tool_error): no such customer"},
		{"ping", ``, "Success"},
		{"whoami", `{}`, "u17 c1"},
		{"draw", `{}`, "[image: image/png, 3 bytes]"},
		{"count", `{"n":2}`, `[{"score":1},{"score":2}]`},
		{"double", `{"n":21}`, "#42"},
		{"tree", `{"children":[{}]}`, `{"name":"leaf","children":[{"name":"leaf"}]}`},
		{"shapes", `{}`, `{"note":[],"tags":["low","high"],"deep":null,"list":null,"inline":{"x":7}}`},
	} {
		expect.Equal(t, reg.Call(ctx, helve.Call{ID: "c1", Name: test.tool, Arguments: json.RawMessage(test.args)}).Text(), test.want)
	}
	expect.Equal(t, reg.Call(t.Context(), helve.Call{Name: "whoami"}).Failure.Code, helve.CodeDenied)
}

func TestGoTypesRefuseWhatTheirSchemasCannot(t *testing.T) {
	reg := registry(t)
	result := reg.Call(t.Context(), helve.Call{Name: "numbers", Arguments: json.RawMessage(`{"i":9223372036854775808,"count":"256","i8":128}`)})
	expect.Contains(t, result.Text(),
		"/i: expected an integer from -9223372036854775808 to 9223372036854775807, got 9223372036854775808",
		`/count: expected an integer from 0 to 255, written in a string, got "256"`, "/i8: expected at most 127, got 128")
	result = reg.Call(t.Context(), helve.Call{Name: "texts", Arguments: json.RawMessage(`{"title":"t","every":"3h","addr":"nowhere","data":"!"}`)})
	expect.Contains(t, result.Text(), `/every: expected at most 2h0m0s, got "3h"`, `/addr: expected a valid value, got "nowhere"`, "/data: expected base64")
}

func TestDataThatContainsItselfIsAnError(t *testing.T) {
	loop := &Node{}
	loop.Next = loop
	_, err := codec.Encode(loop, helveEncodeNode)
	expect.Error(t, err, "contains itself")
}

// storingGate keeps the call that it is given, as a durable gate would.
type storingGate struct {
	runner *helve.Runner
	stored helve.StoredCall
}

func (g *storingGate) Install(runner *helve.Runner) helve.Installation {
	g.runner = runner
	return helve.Installation{}
}

func (g *storingGate) Pass(ctx context.Context, req *helve.Request, _ helve.Next) helve.Result {
	g.stored = helve.StoredCall{Call: req.Call(), Fingerprint: req.Fingerprint()}
	g.stored.Call.Arguments = req.Arguments()
	g.stored.Principal, _ = helve.PrincipalFrom(ctx)
	return helve.Result{Failure: &helve.Failure{Code: helve.CodePending}}
}

func TestUndoGetsTheResultAndNotWhatTheModelSaw(t *testing.T) {
	gate, ledger := new(storingGate), new(Ledger)
	reg := helve.NewRegistry(helve.WithGate(gate))
	expect.OK(t, reg.Add(ledger.HelveTools()...))
	def, _ := reg.Lookup(t.Context(), "book")
	expect.Equal(t, def.Risk, helve.R3)

	reg.Call(helve.WithPrincipal(t.Context(), helve.Principal{ID: "u17"}), helve.Call{Name: "book", Arguments: json.RawMessage(`{"room":"A","seats":"3"}`)})
	outcome := gate.runner.Run(t.Context(), gate.stored)
	expect.Equal(t, outcome.Result.Text(), `{"score":1}`)
	expect.OK(t, gate.runner.Undo(t.Context(), gate.stored, outcome.Receipt))
	expect.Equal(t, ledger.Log, []string{"book A 3", "cancel u17 [1m0s] 3"})
}

func TestGeneratedToolsMaskResultsAndUndoBeyondTodaysBounds(t *testing.T) {
	gate := new(storingGate)
	vault := new(Vault)
	reg := helve.NewRegistry(helve.WithGate(gate))
	expect.OK(t, reg.Add(vault.HelveTools()...))
	run := func(name, args string) (masked string, receipt json.RawMessage) {
		reg.Call(t.Context(), helve.Call{Name: name, Arguments: json.RawMessage(args)})
		ctx, req, _ := gate.runner.Resume(t.Context(), gate.stored)
		outcome := gate.runner.Execute(ctx, req, helve.Attempt{})
		expect.Contains(t, outcome.Result.Text(), `"active":true`)
		return req.MaskedResult(outcome.Result), outcome.Receipt
	}
	masked, _ := run("list", `{}`)
	expect.Equal(t, masked, `[{"active":"[secret]","name":"a"}]`)
	masked, receipt := run("issue", `{"days":1}`)
	expect.Equal(t, masked, `{"active":"[secret]","name":"a"}`)

	gate.stored.Call.Arguments = json.RawMessage(`{"days":90}`)
	expect.OK(t, gate.runner.Undo(t.Context(), gate.stored, receipt))
	expect.Equal(t, vault.Revoked, 90)
}
