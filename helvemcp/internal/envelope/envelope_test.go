package envelope

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve/internal/testkit/expect"
)

var ordinary = []string{
	`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a","arguments":{"b":[1,-2.5e3,"é\n\ud83d\ude00",true,null,{}]}}}`,
	` { "params" : { "_meta" : {"progressToken":7}, "name" : "a" } , "method" : "tools\/call" , "id" : "x\"y" , "jsonrpc" : "2.0" } `,
	`{"jsonrpc":"2.0","id":-3,"method":"tools/list"}`,
	`{"jsonrpc":"2.0","id":0,"method":"tools/list","params":{"cursor":"abc"}}`,
}

func TestOrdinaryRequestsAreRead(t *testing.T) {
	for _, body := range ordinary {
		_, ok := Read([]byte(body))
		expect.Equal(t, ok, true)
	}
}

func TestSurprisesAreLeftAlone(t *testing.T) {
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a","arguments":{"b":1}}}`
	deep := strings.Repeat("[", 1000) + strings.Repeat("]", 1000)
	for _, change := range [][2]string{
		{`"2.0"`, `"1.0"`},
		{`"id":1,`, ``},
		{`"id":1`, `"id":null`},
		{`"id":1`, `"id":1.5`},
		{`"id":1`, `"id":9007199254740993`},
		{`"id":1`, `"id":1,"id":2`},
		{`"id"`, `"ID"`},
		{`tools/call`, `ping`},
		{`tools/call`, `tools/list`},
		{`"name":"a"`, `"name":"a","n\u0061me":"b"`},
		{`"name":"a"`, `"name":"a","requestState":"s"`},
		{`"name":"a"`, `"name":"a","_meta":{"n":1e400}`},
		{`"name":"a",`, ``},
		{`{"b":1}`, `"{}"`},
		{`{"b":1}`, `{"b":1,}`},
		{`{"b":1}`, "{\"b\":\"\n\"}"},
		{`{"b":1}`, `{"b":` + deep + `}`},
		{`}}}`, `}}}{}`},
		{`}}}`, `}}`},
		{call, "[" + call + "]"},
		{call, ``},
	} {
		if _, ok := Read([]byte(strings.Replace(call, change[0], change[1], 1))); ok {
			t.Errorf("it read a call with %.40s in place of %.40s", change[1], change[0])
		}
	}
}

// FuzzRead holds that the SDK reads whatever Read accepts, and reads the same.
func FuzzRead(f *testing.F) {
	for _, body := range ordinary {
		f.Add([]byte(body))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		got, ok := Read(body)
		if !ok {
			return
		}
		message, err := jsonrpc.DecodeMessage(body)
		expect.OK(t, err)
		want := message.(*jsonrpc.Request)
		var params struct {
			mcp.CallToolParamsRaw
			Cursor string `json:"cursor"`
		}
		if want.Params != nil {
			expect.OK(t, json.Unmarshal(want.Params, &params))
		}
		expect.Equal(t, []any{got.ID, got.Method, got.Name, got.Cursor}, []any{want.ID.Raw(), want.Method, params.Name, params.Cursor})
		expect.Equal(t, string(got.Arguments), string(params.Arguments))
		expect.Equal(t, len(got.Meta.Fields()), len(params.Meta))
	})
}
