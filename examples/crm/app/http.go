package app

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strconv"

	"github.com/go-playground/validator/v10"
)

// refusal is an error that the caller can correct.
type refusal string

func (r refusal) Error() string { return string(r) }

func refuse(format string, args ...any) error { return refusal(fmt.Sprintf(format, args...)) }

// respond writes the value, or else the error.
func respond(w http.ResponseWriter, status int, value any, err error) {
	if err != nil {
		fail(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	if value != nil {
		_ = json.NewEncoder(w).Encode(value) // it fails only if the caller has gone
	}
}

func fail(w http.ResponseWriter, err error) {
	status, message := http.StatusInternalServerError, "internal error"
	switch {
	case errors.As(err, new(refusal)):
		status, message = http.StatusBadRequest, err.Error()
	case errors.Is(err, sql.ErrNoRows):
		status, message = http.StatusNotFound, "nothing has this id"
	default:
		slog.Error("crm: a request failed", "error", err)
	}
	respond(w, status, map[string]string{"error": message}, nil)
}

var validate = validator.New(validator.WithRequiredStructEnabled())

// decode reads a JSON body, and checks it against the rules and its validate tags.
func decode[T any](w http.ResponseWriter, r *http.Request, rules string) (body T, err error) {
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, 1<<20))
	decoder.DisallowUnknownFields()
	if err = decoder.Decode(&body); err == nil {
		err = validate.Var(body, rules)
	}
	if err != nil {
		return body, refuse("the body is not valid: %v", err)
	}
	return body, nil
}

// paging says which page of a list is wanted.
type paging struct{ page, limit int }

func readPaging(r *http.Request) (paging, error) {
	page, pageErr := number(r, "page", 1, 1_000_000)
	limit, limitErr := number(r, "limit", 20, 100)
	return paging{page, limit}, errors.Join(pageErr, limitErr)
}

// number reads a query parameter that is from 1 to most, if it is there.
func number(r *http.Request, name string, fallback, most int) (int, error) {
	text := r.URL.Query().Get(name)
	if text == "" {
		return fallback, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || n > most {
		return 0, refuse("%s must be a whole number from 1 to %d", name, most)
	}
	return n, nil
}

// flag reads a query parameter that is false unless it is there.
func flag(r *http.Request, name string) (bool, error) {
	on, err := strconv.ParseBool(cmp.Or(r.URL.Query().Get(name), "false"))
	if err != nil {
		return false, refuse("%s must be true or false", name)
	}
	return on, nil
}
