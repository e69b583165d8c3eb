package helvemcp_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/helvemcp"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestAnAnswerToTheSDKIsLeftToItWhateverItSays(t *testing.T) {
	handler := expect.Must(helvemcp.NewHandler(helve.NewRegistry(), helvemcp.WithContext(t.Context())))
	body := `{"jsonrpc":"2.0","id":1,"result":{"note":"helve-question-"}}`
	r := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", strings.NewReader(body))
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Mcp-Session-Id", "unknown")
	w := httptest.NewRecorder()
	handler.ServeHTTP(w, r)
	expect.Equal(t, w.Code, http.StatusNotFound)
}
