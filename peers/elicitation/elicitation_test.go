//go:build linux

package elicitation

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/internal/testkit/nodetest"
	"github.com/helve/helve/peers/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// settings are those of testdata/client.mjs.
type settings struct {
	Version int             `json:"version"`
	Mode    string          `json:"mode"`
	URL     string          `json:"url,omitempty"`
	Token   string          `json:"token,omitempty"`
	Command []string        `json:"command,omitempty"`
	Call    json.RawMessage `json:"call"`
}

type question struct{ Mode, Message, URL string }

// startCall has the client write a thing, and returns what it is asked.
func startCall(t *testing.T, s settings, thing string) (nodetest.Script, question) {
	s.Call = fmt.Appendf(nil, `{"name":%q,"arguments":{"name":%q}}`, rig.WriteR3, thing)
	client := nodetest.Start(t, "client.mjs", string(expect.Must(json.Marshal(s))))
	var q question
	expect.OK(t, json.Unmarshal([]byte(strings.TrimPrefix(client.Line("asked "), "asked ")), &q))
	return client, q
}

func eachVersion(t *testing.T, test func(t *testing.T, version int, site *rig.Site, backend *rig.Recorder)) {
	nodetest.File(t, ".")
	for _, version := range []int{1, 2} {
		t.Run(fmt.Sprint("v", version), func(t *testing.T) {
			backend := new(rig.Recorder)
			test(t, version, rig.NewSite(t, rig.Current(t), dbtest.SQLite(t), rig.Backend(t, backend.Handle), ""), backend)
		})
	}
}

func TestTheGatewayOffersItsPageAndThenGivesTheOutcome(t *testing.T) {
	eachVersion(t, func(t *testing.T, version int, site *rig.Site, backend *rig.Recorder) {
		agent, approver := site.Token("ann", "agent"), site.Token("bob", "approver")
		gateway := site.Serve()
		s := settings{Version: version, Mode: "url", URL: gateway.URL() + "/mcp", Token: agent}

		declining, _ := startCall(t, s, "a")
		declining.Say("decline")
		expect.Contains(t, declining.Line("result "), `"helve/code":"pending"`)

		client, q := startCall(t, s, "b")
		client.Say("accept")
		page, err := http.Get(q.URL)
		expect.OK(t, err)
		defer page.Body.Close()
		expect.Contains(t, string(expect.Must(io.ReadAll(page.Body))), "Sign in")
		expect.Equal(t, backend.Seen(), nil)

		expect.Must(rig.Want(http.StatusOK)(gateway.Client(time.Minute).Decide(approver, path.Base(q.URL), "approve")))
		expect.Contains(t, client.Line("result "), `"structuredContent":{"id":"b"}`)
		expect.Equal(t, backend.Seen(), []string{rig.WriteR3 + " b"})
	})
}

func TestConfirmAsksInAForm(t *testing.T) {
	eachVersion(t, func(t *testing.T, version int, site *rig.Site, backend *rig.Recorder) {
		s := settings{Version: version, Mode: "form", Command: []string{site.Binary, "serve", "--stdio", "--confirm", "--user", "ann", "--config", site.Config()}}

		declining, _ := startCall(t, s, "a")
		declining.Say("decline")
		expect.Contains(t, declining.Line("result "), `"helve/code":"denied"`)

		client, q := startCall(t, s, "b")
		expect.Contains(t, q.Message, rig.WriteR3+` with {"name":"b"}`)
		client.Say("accept")
		expect.Contains(t, client.Line("result "), `"structuredContent":{"id":"b"}`)
		expect.Equal(t, backend.Seen(), []string{rig.WriteR3 + " b"})
		expect.Contains(t, expect.Must(site.Run("audit", "export")), "ann via confirmation in the MCP client")

		_, err := site.Run("serve", "--confirm")
		expect.Error(t, err, "--confirm goes with --stdio")
	})
}
