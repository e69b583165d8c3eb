package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

const searchedAPI = `{"openapi":"3.0.3","paths":{
	"/refunds":{"post":{"operationId":"refund","summary":"Gives money back"}},
	"/issues":{"get":{"operationId":"issues","summary":"Lists issues"}}}}`

// embeddingsServer answers as OpenAI does, last text first, and quotes a key that it refuses.
func embeddingsServer(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Model string
		Input []string
	}
	_ = json.NewDecoder(r.Body).Decode(&request)
	if key := r.Header.Get("Authorization"); key != "Bearer right-key" || r.URL.Path != "/v1/embeddings" || request.Model != "tiny" {
		http.Error(w, "incorrect key: "+key, http.StatusUnauthorized)
		return
	}
	var data []string
	for i, text := range request.Input {
		vector := "[0,1]"
		if strings.Contains(text, "money") || strings.Contains(text, "reimburse") {
			vector = "[1,0]"
		}
		data = append([]string{fmt.Sprintf(`{"index":%d,"embedding":%s}`, i, vector)}, data...)
	}
	fmt.Fprintf(w, `{"data":[%s]}`, strings.Join(data, ","))
}

func TestSearchUsesConfiguredSynonymsAndEmbeddings(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(embeddingsServer))
	defer server.Close()
	dir := t.TempDir()
	expect.OK(t, os.WriteFile(filepath.Join(dir, "api.json"), []byte(searchedAPI), 0o600))
	search := func(key, query string) string {
		config := fmt.Sprintf(`
sources: [{name: shop, openapi: api.json, base_url: "%[1]s"}]
search:
  synonyms: {ticket: [issue]}
  embeddings: {url: "%[1]s/v1", model: tiny, api_key: %[2]s}
`, server.URL, key)
		expect.OK(t, os.WriteFile(filepath.Join(dir, "helve.yaml"), []byte(config), 0o600))
		cmd := exec.CommandContext(t.Context(), "helve", "search", query) //nolint:gosec // the query is the test's own
		cmd.Dir = dir
		return string(expect.Must(cmd.CombinedOutput()))
	}
	expect.Contains(t, search("right-key", "reimburse"), "Gives money back")

	refused := search("wrong-key", "tickets")
	expect.Contains(t, refused, "Lists issues", "401")
	expect.Lacks(t, refused, "wrong-key")
}
