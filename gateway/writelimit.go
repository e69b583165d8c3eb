package gateway

import (
	"net/http"
	"time"
)

const (
	// writeTimeout is how long a client has to take each piece of a response.
	writeTimeout = time.Minute
	// writePiece is the size of the largest such piece.
	writePiece = 32 << 10
)

// dropStalledClients ends a request whose client has stopped reading. The server's own
// WriteTimeout limits a whole response, so it would also cut off streams and slow calls.
func dropStalledClients(next http.Handler, timeout time.Duration) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		limited := &limitedWriter{ResponseWriter: w, control: http.NewResponseController(w), timeout: timeout}
		next.ServeHTTP(limited, r)
		// The server now sends what is left in its buffer, and then clears the deadline.
		limited.setDeadline()
	})
}

// limitedWriter has a deadline only while it writes. HTTP/2 would end a quiet stream when one passed.
type limitedWriter struct {
	http.ResponseWriter
	control *http.ResponseController
	timeout time.Duration
}

// Setting a deadline fails only on a closed connection, which the write then reports.
func (w *limitedWriter) setDeadline()   { _ = w.control.SetWriteDeadline(time.Now().Add(w.timeout)) }
func (w *limitedWriter) clearDeadline() { _ = w.control.SetWriteDeadline(time.Time{}) }

// Write gives each piece its own deadline, so that a large body can take as long as its reader needs.
func (w *limitedWriter) Write(data []byte) (written int, _ error) {
	defer w.clearDeadline()
	for {
		end := min(written+writePiece, len(data))
		w.setDeadline()
		n, err := w.ResponseWriter.Write(data[written:end])
		written += n
		if err != nil || written == len(data) {
			return written, err
		}
	}
}

// FlushError is for [http.ResponseController].
func (w *limitedWriter) FlushError() error {
	w.setDeadline()
	defer w.clearDeadline()
	return w.control.Flush()
}

func (w *limitedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
