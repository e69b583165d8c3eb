package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

func TestAShellWithoutTheCredentialsReportsWhatTheServerDid(t *testing.T) {
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut {
			w.WriteHeader(http.StatusBadRequest)
		}
	}))
	defer service.Close()
	dir := t.TempDir()
	save(t, dir+"/api.yaml", "openapi: 3.0.0\npaths: {/a: {post: {}, put: {}, delete: {}}}")
	save(t, dir+"/helve.yaml", fmt.Sprintf(`
sources: [{name: a, openapi: api.yaml, base_url: %q, auth: {bearer: "${SERVICE_TOKEN}"}}]
tools: {post_a: {undo: "DELETE /a"}}`, service.URL))
	t.Setenv("SERVICE_TOKEN", "a-token")
	_, url, token := serve(t, "--config", dir+"/helve.yaml")
	t.Setenv("SERVICE_TOKEN", "")

	id := operationID.FindString(post(t, http.DefaultClient, url+"/v1/tools/post_a/call", token, ""))
	expect.Equal(t, helveIn(t, dir, "operations", "approve", id), id+" succeeded\n")
	expect.Equal(t, helveIn(t, dir, "operations", "undo", id), id+" undone\n")

	id = operationID.FindString(post(t, http.DefaultClient, url+"/v1/tools/put_a/call", token, ""))
	expect.Contains(t, helveIn(t, dir, "operations", "approve", id), "the operation is failed")
}
