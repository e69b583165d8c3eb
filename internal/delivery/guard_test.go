package delivery

import (
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/internal/testkit/gatetest"
)

// Over HTTP/1 the writing of a request races with its cancellation, so a test at the server
// would pass by luck. This one looks at the connection just before net/http would write.
func TestALostClaimClosesTheConnectionBeforeAnyByte(t *testing.T) {
	server := httptest.NewServer(nil)
	defer server.Close()
	var writeErr error
	// The guard's hook runs before this one.
	ctx := httptrace.WithClientTrace(gatetest.ClaimLostAfter(t.Context(), 1), &httptrace.ClientTrace{
		GotConn: func(info httptrace.GotConnInfo) { _, writeErr = info.Conn.Write(nil) },
	})
	request := expect.Must(http.NewRequestWithContext(ctx, http.MethodPost, server.URL, nil))
	guard := new(Guard)
	_, err := guard.RoundTrip(server.Client().Transport, request) //nolint:bodyclose // there is no response
	expect.Error(t, err, "the claim was lost")
	expect.Error(t, writeErr, net.ErrClosed.Error())
	expect.Equal(t, guard.Stop(), false)
}
