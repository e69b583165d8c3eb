package helvemcp

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

var ann = helve.Principal{ID: "ann"}

// office has a governed tool that renames a file. It is R4 for the name "all".
type office struct {
	*govern.Governor
	t     *testing.T
	tools *helve.Registry
	runs  atomic.Int64
}

type renaming struct {
	Name     string `json:"name"`
	Password string `json:"password,omitempty" helve:"secret"`
}

func newOffice(t *testing.T, rules ...govern.Rule) *office {
	rules = append(rules, govern.Rule{When: `tool.name == "rename" && args.name == "all"`, Risk: helve.R4})
	link := govern.WithLink(func(id string) string { return "https://helve.test/operations/" + id })
	o := &office{t: t, Governor: expect.Must(govern.Open(t.Context(), dbtest.SQLite(t), link, govern.WithRules(rules...)))}
	t.Cleanup(func() { o.Close() })
	o.tools = helve.NewRegistry(helve.WithGate(o))
	rename := func(_ context.Context, in renaming) (map[string]string, error) {
		o.runs.Add(1)
		return map[string]string{"name": in.Name}, nil
	}
	before := helve.WithBefore(func(context.Context, renaming) (renaming, error) { return renaming{Name: "old"}, nil })
	expect.OK(t, o.tools.Add(expect.Must(helve.Func(helve.Definition{Name: "rename", Title: "Rename a file", Risk: helve.R3}, rename, before))))
	return o
}

// askable is a client that declares one mode of elicitation.
type askable struct {
	*mcp.ClientSession
	t     *testing.T
	asked chan *mcp.ElicitParams
}

var (
	forLinks = &mcp.ElicitationCapabilities{URL: &mcp.URLElicitationCapabilities{}}
	forForms = &mcp.ElicitationCapabilities{Form: &mcp.FormElicitationCapabilities{}}
)

func connectAskable(t *testing.T, transport mcp.Transport, revision string, modes *mcp.ElicitationCapabilities, answer func(*mcp.ElicitParams) string) askable {
	c := askable{t: t, asked: make(chan *mcp.ElicitParams, 10)}
	options := &mcp.ClientOptions{
		Capabilities:   &mcp.ClientCapabilities{Elicitation: modes},
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: answer == nil},
		ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			c.asked <- req.Params
			return &mcp.ElicitResult{Action: answer(req.Params)}, nil
		},
	}
	c.ClientSession = expect.Must(mcp.NewClient(&mcp.Implementation{Name: "test"}, options).
		Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision}))
	t.Cleanup(func() { c.Close() })
	return c
}

func always(action string) func(*mcp.ElicitParams) string {
	return func(*mcp.ElicitParams) string { return action }
}

func (c askable) rename(name string) *mcp.CallToolResult {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: "rename", Arguments: renaming{name, "open-sesame"}})
	expect.OK(c.t, err)
	return result
}

func codeOf(result *mcp.CallToolResult) any { return result.Meta["helve/code"] }

func viaHTTPWithoutSessions(t *testing.T, tools helve.Toolset, options ...Option) mcp.Transport {
	return viaHTTP(t, tools, append(options, WithoutSessions())...)
}

func TestAClientThatOpensLinksGetsThePageAndThenTheOutcome(t *testing.T) {
	test := func(t *testing.T, serve way, revision string) {
		o := newOffice(t)
		c := connectAskable(t, serve(t, o.tools, as("ann")), revision, forLinks, func(p *mcp.ElicitParams) string {
			expect.Must(o.Approve(t.Context(), path.Base(p.URL), ann))
			return "accept"
		})
		expect.JSON(t, expect.Must(json.Marshal(c.rename("new").StructuredContent)), `{"name":"new"}`)
		expect.Equal(t, (<-c.asked).Message, "This waits for approval: Rename a file: old")

		declining := connectAskable(t, serve(t, o.tools, as("ann")), revision, forLinks, always("decline"))
		expect.Equal(t, codeOf(declining.rename("other")), "pending")
		expect.Equal(t, []int64{int64(len(declining.asked)), o.runs.Load()}, []int64{1, 1})
	}
	everyWay(t, test)
	t.Run("no sessions", func(t *testing.T) { test(t, viaHTTPWithoutSessions, sessionRevision) })
}

func TestAFormDecidesOnlyWhereThatWasTurnedOn(t *testing.T) {
	everyWay(t, func(t *testing.T, serve way, revision string) {
		o := newOffice(t, govern.Rule{When: `tool.name == "rename" && args.name == "theirs"`, NotSelf: true}, govern.Rule{When: `tool.name == "rename" && args.name == "led"`, Approvers: "leads"})
		untrusted := connectAskable(t, serve(t, o.tools, as("ann")), revision, forForms, always("accept"))
		expect.Equal(t, codeOf(untrusted.rename("first")), "pending")
		expect.Equal(t, len(untrusted.asked), 0)

		connect := func(action string) askable {
			return connectAskable(t, serve(t, o.tools, as("ann"), WithConfirmation()), revision, forForms, always(action))
		}
		c := connect("accept")
		for _, name := range []string{"all", "theirs", "led", strings.Repeat("too long to show ", 1000)} {
			expect.Equal(t, codeOf(c.rename(name)), "pending")
		}
		expect.Equal(t, len(c.asked), 0)
		expect.Equal(t, codeOf(connect("decline").rename("declined")), "denied")
		expect.Equal(t, codeOf(connect("cancel").rename("closed")), "pending")
		expect.Equal(t, o.runs.Load(), 0)

		result := c.rename("new\nIt can be undone.\u202e")
		expect.Equal(t, []any{result.IsError, o.runs.Load()}, []any{false, int64(1)})
		question := (<-c.asked).Message
		expect.Contains(t, question, "Rename a file: old\n", `/name: "old" → "new\nIt can be undone.\u202e"`, "\nIt cannot be undone: ")
		expect.Lacks(t, question, "open-sesame", "\u202e")
		records := expect.Must(o.Records(t.Context(), govern.RecordFilter{Operation: result.Meta["helve/operation"].(string)}))
		expect.Contains(t, fmt.Sprint(records), "ann via confirmation in the MCP client")
	})
}

func TestAConfirmationDoesNotCountOnceTheCallIsR4(t *testing.T) {
	o := newOffice(t)
	c := connectAskable(t, viaHTTP(t, o.tools, as("ann"), WithConfirmation()), sessionlessRevision, forForms, nil)
	state := c.rename("new").RequestState
	id, _, _ := strings.Cut(state, " ")
	expect.OK(t, o.SetRules(govern.Rule{When: `tool.name == "rename"`, Risk: helve.R4}))

	// The answer waits for an outcome that does not come, so it is left behind.
	responses := mcp.InputResponseMap{approvalKey: &mcp.ElicitResult{Action: "accept"}}
	go func() {
		_, _ = c.CallTool(t.Context(), &mcp.CallToolParams{Name: "rename", RequestState: state, InputResponses: responses})
	}()
	op := expect.Must(o.Operation(t.Context(), id))
	for op.Risk != helve.R4 {
		time.Sleep(10 * time.Millisecond)
		op = expect.Must(o.Operation(t.Context(), id))
	}
	expect.Equal(t, []any{op.State, len(op.Approvals), o.runs.Load()}, []any{govern.Pending, 0, int64(0)})
}

func TestAnAgentsTokenIsNotAskedToConfirm(t *testing.T) {
	o := newOffice(t)
	agent := WithPrincipal(func(context.Context, mcp.RequestExtra) (helve.Principal, error) {
		return helve.Principal{ID: "ann", Roles: []string{govern.RoleAgent}}, nil
	})
	c := connectAskable(t, viaStream(t, o.tools, agent, WithConfirmation()), sessionRevision, forForms, always("accept"))
	expect.Equal(t, codeOf(c.rename("new")), "pending")
	expect.Equal(t, len(c.asked), 0)
}

func TestAMadeUpAnswerDecidesNothing(t *testing.T) {
	o := newOffice(t)
	connect := func(options ...Option) askable {
		return connectAskable(t, viaHTTP(t, o.tools, options...), sessionlessRevision, forForms, nil)
	}
	answer := func(c askable, state, action string) (*mcp.CallToolResult, error) {
		responses := mcp.InputResponseMap{approvalKey: &mcp.ElicitResult{Action: action}}
		return c.CallTool(t.Context(), &mcp.CallToolParams{Name: "rename", RequestState: state, InputResponses: responses})
	}
	trusted := connect(as("ann"), WithConfirmation())
	state := trusted.rename("new").RequestState
	_, ticket, _ := strings.Cut(state, " ")
	risky := trusted.rename("all").Meta["helve/operation"].(string)

	_, err := answer(connect(as("bob"), WithConfirmation()), state, "accept")
	expect.Equal(t, wireError(t, err).Code, jsonrpc.CodeInvalidParams)
	expect.Equal(t, codeOf(expect.Must(answer(connect(as("ann")), state, "decline"))), "pending")
	expect.Equal(t, codeOf(expect.Must(answer(trusted, risky+" "+ticket, "accept"))), "pending")
	expect.Equal(t, len(expect.Must(o.Operation(t.Context(), risky)).Approvals), 0)

	// The true answer runs it once, however often it is sent.
	for range 2 {
		expect.Equal(t, expect.Must(answer(trusted, state, "accept")).IsError, false)
	}
	expect.Equal(t, o.runs.Load(), 1)
}

func TestOnlyAGovernedServerExplainsWhatPendingMeans(t *testing.T) {
	for _, revision := range revisions {
		governed := connect(t, viaHTTP(t, newOffice(t).tools), revision)
		expect.Contains(t, governed.InitializeResult().Instructions, "Pending", "get_operation_outcome")
		expect.Equal(t, connect(t, viaHTTP(t, registry(t)), revision).InitializeResult().Instructions, "")
	}
}
