package frameworks

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/apitest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/provider"
)

// order has a recursive type, a name that APIs refuse, and an integer that a float64 cannot hold.
type order struct {
	Account int64 `json:"account[id]"`
	Item    item  `json:"item"`
}

type item struct {
	Name  string `json:"name"`
	Parts []item `json:"parts,omitempty"`
}

const orderSchema = `{"type":"object","required":["account[id]","item"],
	"properties":{"account[id]":{"type":"integer"},"item":{"$ref":"#/$defs/item"}},
	"$defs":{"item":{"type":"object","required":["name"],
		"properties":{"name":{"type":"string"},"parts":{"type":"array","items":{"$ref":"#/$defs/item"}}}}}}`

// bike nests deeper than the model is shown.
const bike = `{"name":"bike","parts":[{"name":"wheel","parts":[{"name":"hub","parts":[{"name":"bearing","parts":[{"name":"ball"}]}]}]}]}`

const (
	asWritten  = `{"account_id":9007199254740993,"item":` + bike + `}`
	asDeclared = `{"account[id]":9007199254740993,"item":` + bike + `}`
)

// describe is what every tool of these tests does.
func describe(_ context.Context, o order) (string, error) {
	if o.Account == 0 {
		return "", errors.New("no such account")
	}
	var names []string
	for items := []item{o.Item}; len(items) > 0; items = items[0].Parts {
		names = append(names, items[0].Name)
	}
	return fmt.Sprintf("%d: %s", o.Account, strings.Join(names, "/")), nil
}

func describeJSON(ctx context.Context, arguments string) (string, error) {
	var o order
	if err := json.Unmarshal([]byte(arguments), &o); err != nil {
		return "", err
	}
	return describe(ctx, o)
}

// agent runs a framework's loop against the model at url, and returns the model's last words.
type agent func(ctx context.Context, url string, functions []provider.Function) (string, error)

// scenario has a model call a read named shop_quote and a write named shop_order.
type scenario struct {
	agent agent
	tool  func(name string, risk helve.Risk) (helve.Tool, error)
	// takesText says that the tools take one string, with the order in it.
	takesText bool
}

func helveTool(name string, risk helve.Risk) (helve.Tool, error) {
	return helve.Func(helve.Definition{Name: provider.ToolName(name), Risk: risk}, describe)
}

func (s scenario) run(t *testing.T) {
	const described = "9007199254740993: bike/wheel/hub/bearing/ball"
	user := helve.Principal{ID: "ada"}
	ctx := helve.WithPrincipal(t.Context(), user)
	gov := expect.Must(govern.Open(ctx, filepath.Join(t.TempDir(), "helve.db")))
	defer gov.Close()
	reg := helve.NewRegistry(helve.WithGate(gov))
	expect.OK(t, reg.Add(expect.Must(s.tool("shop.quote", helve.R1)), expect.Must(s.tool("shop.order", helve.R3))))

	good, failing := asWritten, `{"account_id":0,"item":{"name":"x"}}`
	invalid := `{"account_id":"many","item":{"name":"x"}}`
	if s.takesText {
		good = expect.Text(map[string]string{"input": asDeclared})
		failing, invalid = `{"input":"{}"}`, `{"input":null}`
	}
	model := apitest.Serve(t, calling("shop_quote", good), calling("shop_quote", failing), calling("shop_quote", invalid), calling("shop_order", good))

	functions, err := provider.Functions(ctx, reg, provider.WithConversation("c1"))
	expect.OK(t, err)
	answer, err := s.agent(ctx, model.URL, functions)
	expect.OK(t, err)
	expect.Equal(t, answer, "Done.")

	shown := model.Last().Get("tools").String()
	expect.Lacks(t, shown, `"$ref"`, `"account[id]":`, "__arg1")
	if !s.takesText {
		expect.Contains(t, shown, `"account_id":`, `"parts":`)
	}
	var results []string
	for _, message := range model.Last().Get("messages").List() {
		if message.Get("role").Str() == "tool" {
			results = append(results, message.Get("content").Str())
		}
	}
	if len(results) != 4 {
		t.Fatalf("the model read %q, want four results", results)
	}
	expect.Equal(t, results[0], described)
	expect.Contains(t, results[1], "tool_error", "no such account")
	expect.Contains(t, results[2], "invalid_arguments")

	waiting := expect.Must(gov.Operations(ctx, govern.OperationFilter{}))
	expect.Equal(t, len(waiting), 1)
	op := waiting[0]
	expect.Equal(t, op.State, govern.Pending)
	expect.Equal(t, op.Conversation, "c1")
	expect.Contains(t, results[3], "Pending", op.ID)
	expect.Must(gov.Approve(ctx, op.ID, user))
	expect.Must(gov.Wait(ctx, op.ID))
	expect.Equal(t, expect.Must(gov.Result(ctx, op.ID)).Text(), described)
}

func calling(name, arguments string) apitest.Reply {
	return apitest.Reply{Calls: []apitest.Call{{Name: name, Arguments: arguments}}}
}
