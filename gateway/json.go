package gateway

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/document"
)

// maxBody is the size of the largest request body.
const maxBody = 4 << 20

func reply(w http.ResponseWriter, status int, v any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(v) // the client has gone
}

// fail answers with a failure of the gateway's own, whose code is the status in words.
func fail(w http.ResponseWriter, status int, message string) {
	code := strings.ReplaceAll(strings.ToLower(http.StatusText(status)), " ", "_")
	reply(w, status, answer{Failure: &helve.Failure{Code: helve.Code(code), Message: message}})
}

// broken answers for an error that is no fault of the caller's, and no business of theirs.
func (g *Gateway) broken(w http.ResponseWriter, r *http.Request, err error) {
	if r.Context().Err() == nil {
		g.config.Logger.ErrorContext(r.Context(), "helve: a request could not be answered", "route", r.Pattern, "error", err)
	}
	fail(w, http.StatusServiceUnavailable, "the gateway cannot answer now; its log says why")
}

// respond answers with v, or with the status for an error of package govern.
func (g *Gateway) respond(w http.ResponseWriter, r *http.Request, v any, err error) {
	switch {
	case err == nil:
		reply(w, http.StatusOK, v)
	case errors.Is(err, govern.ErrNotFound):
		fail(w, http.StatusNotFound, err.Error())
	case errors.Is(err, govern.ErrForbidden):
		fail(w, http.StatusForbidden, err.Error())
	case errors.Is(err, govern.ErrConflict):
		fail(w, http.StatusConflict, err.Error())
	default:
		g.broken(w, r, err)
	}
}

// readBody returns a request's text, or else answers it.
func readBody(w http.ResponseWriter, r *http.Request) (text []byte, ok bool) {
	text, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		fail(w, http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is larger than the limit of %d MiB", maxBody>>20))
		return nil, false
	}
	if err == nil {
		text, err = document.Text(text)
	}
	if err != nil {
		fail(w, http.StatusBadRequest, "the body could not be read: "+err.Error())
	}
	return text, err == nil
}

// readJSON reads a body that is empty or an object into a struct, or else answers the request
// with the shape that it should have. An unknown key is refused, since whoever sent it
// expects something that would not happen.
func readJSON(w http.ResponseWriter, r *http.Request, into any, shape string) bool {
	text, ok := readBody(w, r)
	if !ok || len(bytes.TrimSpace(text)) == 0 {
		return ok
	}
	problem := "it is not JSON"
	if json.Valid(text) {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.DisallowUnknownFields()
		err := decoder.Decode(into)
		if err == nil {
			return true
		}
		problem = strings.TrimPrefix(err.Error(), "json: ")
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			problem = cmp.Or(wrong.Field, "it") + " cannot be this " + wrong.Value
		}
	}
	fail(w, http.StatusBadRequest, fmt.Sprintf("nothing was done, since the body is wrong: %.200s. Send %s", problem, shape))
	return false
}

// paging reads the parameters limit and cursor, or else answers the request.
func paging(w http.ResponseWriter, r *http.Request, fallback, most int) (limit int, cursor int64, ok bool) {
	var errs [2]error
	limit = fallback
	if r.URL.Query().Get("limit") != "" {
		limit, errs[0] = strconv.Atoi(r.URL.Query().Get("limit"))
	}
	if text := r.URL.Query().Get("cursor"); text != "" {
		cursor, errs[1] = strconv.ParseInt(text, 10, 64)
	}
	if ok = errors.Join(errs[:]...) == nil && limit >= 1 && limit <= most && cursor >= 0; !ok {
		fail(w, http.StatusBadRequest, fmt.Sprintf(`limit is a number from 1 to %d, and cursor is the "next" of the page before`, most))
	}
	return limit, cursor, ok
}

// page is a part of a list under its name, with the cursor of the next part if there is one.
func page[T any](name string, items []T, next int64) map[string]any {
	body := map[string]any{name: append([]T{}, items...)}
	if next > 0 {
		body["next"] = strconv.FormatInt(next, 10)
	}
	return body
}
