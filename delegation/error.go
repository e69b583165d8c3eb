package delegation

import (
	"encoding/json"
	"net/http"
)

// Error is a refusal, as a service sends it. It quotes nothing from the token.
type Error struct {
	// Status is the HTTP status.
	Status int `json:"-"`
	// Code is delegation.missing, delegation.invalid or delegation.expired (401),
	// delegation.audience_mismatch or delegation.issuer_mismatch (403), or
	// delegation.misconfigured (500).
	Code    string `json:"code"`
	Message string `json:"message"`
}

func invalid(message string) *Error {
	return &Error{http.StatusUnauthorized, "delegation.invalid", message}
}

// Error returns the code and the message.
func (e *Error) Error() string { return e.Code + ": " + e.Message }

// ServeHTTP answers a request with the error, as {"code","message"}.
func (e *Error) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	if e.Status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(e.Status)
	_ = json.NewEncoder(w).Encode(e) // the client has gone
}
