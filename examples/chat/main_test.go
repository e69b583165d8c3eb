package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/apitest"
	"github.com/helve/helve/internal/testkit/expect"
)

// The test binary is also the backend.
func TestMain(m *testing.M) {
	if os.Getenv("CHAT_ADDRESS") != "" {
		main()
		return
	}
	m.Run()
}

type backend struct {
	url     string
	process *exec.Cmd
}

func startBackend(t *testing.T, dir string, model *apitest.Server) *backend {
	b := &backend{process: exec.Command(expect.Must(os.Executable()))} //nolint:gosec // it is this program
	b.process.Dir = dir
	b.process.Env = append(os.Environ(), "CHAT_ADDRESS=127.0.0.1:0", "OPENAI_BASE_URL="+model.URL, "OPENAI_API_KEY=key")
	b.process.Stderr = os.Stderr
	output := expect.Must(b.process.StdoutPipe())
	expect.OK(t, b.process.Start())
	t.Cleanup(b.kill)
	expect.Must(fmt.Fscan(output, &b.url))
	return b
}

func (b *backend) kill() {
	_ = b.process.Process.Kill()
	_ = b.process.Wait()
}

func (b *backend) request(method, path, body string) string {
	request := expect.Must(http.NewRequest(method, b.url+path, strings.NewReader(body)))
	response := expect.Must(http.DefaultClient.Do(request)) //nolint:bodyclose // it is closed below
	defer response.Body.Close()
	return string(expect.Must(io.ReadAll(response.Body)))
}

// await returns the conversation once it has the text.
func (b *backend) await(t *testing.T, text string) (conversation string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		conversation = b.request(http.MethodGet, "/chats/c1", "")
		if strings.Contains(conversation, text) {
			return conversation
		}
	}
	t.Fatalf("the conversation never had %q: %s", text, conversation)
	return ""
}

// askAndCrash asks for a refund, and kills the backend while that waits.
func askAndCrash(t *testing.T, dir string) (model *apitest.Server, operation string) {
	model = apitest.Serve(t,
		apitest.Reply{Text: "One moment.", Calls: []apitest.Call{{Name: "refund", Arguments: `{"order":7}`}}},
		apitest.Reply{Text: "Please approve it."},
		apitest.Reply{Text: "That is settled."})
	b := startBackend(t, dir, model)
	defer b.kill()
	answer := b.request(http.MethodPost, "/chats/c1", "Refund order 7.")
	match := regexp.MustCompile(`^One moment\.\n\[waiting for approval: (.+)\]\nPlease approve it\.$`).FindStringSubmatch(answer)
	if match == nil {
		t.Fatalf("the answer was %q", answer)
	}
	expect.Equal(t, model.Last().Get("stream").IsTrue(), true)
	expect.Lacks(t, model.Last().String(), "is refunded")
	return model, match[1]
}

func TestAnApprovalAfterARestartResumesTheConversation(t *testing.T) {
	dir := t.TempDir()
	model, operation := askAndCrash(t, dir)
	b := startBackend(t, dir, model)
	expect.Equal(t, b.request(http.MethodPost, "/operations/"+operation+"/approve", ""), "")
	expect.Contains(t, b.await(t, "That is settled."), `"waiting":[]`)
	expect.Contains(t, model.Last().String(), "Refund order 7.", "Please approve it.", "Order 7 is refunded.")
}

func TestADenialWhileTheBackendIsDownReachesTheModel(t *testing.T) {
	dir := t.TempDir()
	model, operation := askAndCrash(t, dir)
	gov := expect.Must(govern.Open(t.Context(), filepath.Join(dir, "helve.db")))
	expect.Must(gov.Deny(t.Context(), operation, user, "it has shipped"))
	expect.OK(t, gov.Close())

	startBackend(t, dir, model).await(t, "That is settled.")
	expect.Contains(t, model.Last().String(), "it has shipped")
	expect.Lacks(t, model.Last().String(), "is refunded")
}

func TestAWaitingCallIsRememberedWhenTheNextRequestFails(t *testing.T) {
	model := apitest.Serve(t,
		apitest.Reply{Calls: []apitest.Call{{Name: "refund", Arguments: `{"order":7}`}}},
		apitest.Reply{Text: "Please", Broken: true},
		apitest.Reply{Text: "That is settled."})
	b := startBackend(t, t.TempDir(), model)
	answer := b.request(http.MethodPost, "/chats/c1", "Refund order 7.")
	expect.Contains(t, answer, "[failed: ")
	operation := regexp.MustCompile(`op_\w+`).FindString(answer)
	expect.Equal(t, b.request(http.MethodPost, "/operations/"+operation+"/approve", ""), "")
	expect.Contains(t, b.await(t, "That is settled."), "Refund order 7.", "Order 7 is refunded.")
}

func TestAnAnswerThatIsCutShortSaysSo(t *testing.T) {
	b := startBackend(t, t.TempDir(), apitest.Serve(t, apitest.Reply{Text: "Ye", Cut: true}))
	expect.Equal(t, b.request(http.MethodPost, "/chats/c1", "Is it?"), "Ye\n[stopped: limit]\n")
}
