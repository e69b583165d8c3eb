package gateway_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/helve/helve/gateway"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestARequestIsLoggedWithItsUserAndNoSecret(t *testing.T) {
	var log strings.Builder
	s := open(t, dbtest.SQLite(t), gateway.Config{Logger: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))})
	token := s.token("u17", gateway.RoleUser)
	for _, path := range []string{"/v1/operations/", "/operations/"} { // the REST API, and the console
		log.Reset()
		r := httptest.NewRequestWithContext(t.Context(), http.MethodGet, s.url+path+token, nil)
		r.Header.Set("Authorization", "Bearer "+token)
		s.ServeHTTP(httptest.NewRecorder(), r)
		expect.Contains(t, log.String(), "status=404 user=u17")
		expect.Lacks(t, log.String(), token)
	}
}
