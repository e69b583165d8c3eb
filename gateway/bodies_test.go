package gateway

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestOneUsersStalledUploadsHoldUpNoOneElse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		handler := newBodyLimiter().limit(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
		upload := func(user string, rest io.Reader) int {
			ctx := helve.WithPrincipal(t.Context(), helve.Principal{ID: user})
			body := io.MultiReader(strings.NewReader(strings.Repeat("a", 2*smallBody)), rest)
			answer := httptest.NewRecorder()
			handler.ServeHTTP(answer, httptest.NewRequestWithContext(ctx, http.MethodPost, "/", body))
			return answer.Code
		}
		stalled, sender := io.Pipe()
		defer sender.Close()
		for range 2 * maxReading {
			go upload("ann", stalled)
		}
		synctest.Wait()
		expect.Equal(t, upload("bob", http.NoBody), http.StatusOK)
	})
}
