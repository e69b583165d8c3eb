package search_test

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/examples/weather"
	"github.com/helve/helve/helvemcp"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/search"
)

func ExampleIndex_Disclose() {
	ctx, reg := context.Background(), helve.NewRegistry()
	_ = reg.Add(weather.HelveTools()...)

	index := search.New(reg)
	found, err := index.Find(ctx, "how hot is a city", 5)
	tools := index.Disclose("whoami") // pinned tools, search_tools and call_tool

	call := helve.Call{Name: "call_tool", Arguments: json.RawMessage(`{"name":"get_climate","arguments":{"city":"Lima","month":2}}`)}
	fmt.Println(found[0].Name, err, len(tools.Definitions(ctx)), tools.Call(ctx, call).Text())
	// Output: get_climate <nil> 2 {"celsius":24}
}

func TestTheInnerCallIsValidatedAndGatedAsItself(t *testing.T) {
	tools := search.New(shop(t)).Disclose("tianqi")
	expect.Contains(t, expect.Text(tools.Definitions(t.Context())), "tianqi")
	expect.Equal(t, len(tools.Definitions(t.Context())), 3)
	expect.Contains(t, helvetest.Call[string](t, tools, "search_tools", `{"query":"parcel"}`), `"name":"ship"`, "postalCode")
	expect.Equal(t, helvetest.Call[string](t, tools, "call_tool", `{"name":"ship","arguments":"{\"postalCode\":\"9007199254740993\"}"}`), `{"postalCode":9007199254740993}`)
	expect.Contains(t, helvetest.Fail(t, tools, "call_tool", `{"name":"ship","arguments":{"by":"mule"}}`, helve.CodeInvalidArguments), "/by")
	expect.Contains(t, helvetest.Fail(t, tools, "call_tool", `{"name":"refund_payment"}`, helve.CodeApprovalRequired), "refund_payment")
	expect.Contains(t, helvetest.Fail(t, tools, "call_tool", `{"name":"call_tool"}`, helve.CodeInvalidArguments), "/name")
	expect.Contains(t, helvetest.Fail(t, tools, "ship", `{}`, helve.CodeUnknownTool), "call_tool")
}

func TestAViewOnEitherSideHidesWhatItHides(t *testing.T) {
	for _, tools := range []helve.Toolset{
		search.New(expect.Must(helve.Select(shop(t), "name!=ship"))).Disclose("ship"),
		expect.Must(helve.Select(search.New(shop(t)).Disclose("ship"), "name!=ship")),
		expect.Must(helve.Select(expect.Must(helve.Prefix(search.New(shop(t)).Disclose("ship"), "x_")), "name in (x_t*)")),
	} {
		expect.Lacks(t, expect.Text(tools.Definitions(t.Context())), "ship")
		expect.Lacks(t, helvetest.Call[string](t, tools, "search_tools", `{"query":"parcel lamp"}`), "ship")
		expect.Lacks(t, helvetest.Fail(t, tools, "call_tool", `{"name":"shipp"}`, helve.CodeInvalidArguments), `"ship"`)
		helvetest.Fail(t, tools, "call_tool", `{"name":"ship"}`, helve.CodeInvalidArguments)
		expect.Equal(t, helvetest.Call[string](t, tools, "call_tool", `{"name":"turn_on"}`), "{}")
	}
}

func TestDisclosureWorksOverMCP(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "server"}, nil)
	expect.OK(t, helvemcp.Register(server, search.New(shop(t)).Disclose(), helvemcp.WithContext(t.Context())))
	near, far := mcp.NewInMemoryTransports()
	expect.Must(server.Connect(t.Context(), far, nil))
	session := expect.Must(mcp.NewClient(&mcp.Implementation{Name: "client"}, nil).Connect(t.Context(), near, nil))
	defer session.Close()
	call := func(name, arguments string) string {
		return expect.Text(expect.Must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})))
	}
	expect.Equal(t, len(expect.Must(session.ListTools(t.Context(), nil)).Tools), 2)
	expect.Contains(t, call("search_tools", `{"query":"parcel"}`), "zeppelin")
	expect.Contains(t, call("call_tool", `{"name":"ship","arguments":{"by":"VAN"}}`), "van")
	expect.Contains(t, call("call_tool", `{"name":"refund_payment"}`), `"isError":true`, "approval_required")
}
