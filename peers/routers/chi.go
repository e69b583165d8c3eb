package routers

import (
	"encoding/json"
	"net/http"

	"github.com/go-chi/chi/v5"
)

// GetInvoice shows an invoice.
//
//helve:tool
//helve:route GET /invoices/{number:[A-Z]{2}[0-9]+}
//helve:param X-Tenant "whose invoice" in=header
//helve:param theme in=cookie enum=light|dark default=light
//helve:param fields type=[]string collection=pipes optional
func GetInvoice(w http.ResponseWriter, r *http.Request) {
	_ = json.NewEncoder(w).Encode([]string{chi.URLParam(r, "number"), r.Header.Get("X-Tenant"), r.Header.Get("Cookie"), r.FormValue("fields")})
}

// ReadNote shows a note.
//
//helve:tool
//helve:route GET /notes/{name...}
func ReadNote() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode([]string{r.PathValue("name")})
	})
}
