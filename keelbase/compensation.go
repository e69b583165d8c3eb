package keelbase

import (
	"context"
	"errors"
	"hash/maphash"
	"net/http"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/helve/helve"
)

// Compensation takes back one kind of write, by the id in that write's result.
// Its functions are called concurrently, but one request at a time for each id.
type Compensation[ID ~int | ~int64 | ~string] struct {
	// Find looks up a write, and must still find it once it is revoked.
	Find func(ctx context.Context, id ID) (effect Effect, found bool, err error)
	// Revoke takes back a write that stands. If several processes serve the route,
	// two may call it at once, so it must be safe to repeat.
	Revoke func(ctx context.Context, by helve.Principal, id ID) error
	// Allow decides who may revoke a write. By default only its owner may.
	Allow func(ctx context.Context, by helve.Principal, effect Effect) bool
	// Audit, if set, is told of each request that has a principal and a well-formed
	// id, refused or not. Its context outlasts a client that hangs up.
	Audit func(ctx context.Context, r Revocation[ID])
}

// Effect is what a service knows of a write.
type Effect struct {
	// Owner is the ID of the principal that it was made for.
	Owner   string
	Revoked bool
}

// Revocation is one request to take back a write.
type Revocation[ID any] struct {
	By      helve.Principal
	ID      ID
	Outcome Outcome
	// Err is the error from Find or Revoke. The client is not shown it.
	Err error
}

// Outcome is how a revocation ended.
type Outcome string

// The outcomes.
const (
	Revoked        Outcome = "revoked"
	AlreadyRevoked Outcome = "already_revoked"
	UnknownID      Outcome = "unknown_result_id"
	Forbidden      Outcome = "forbidden"
	Failed         Outcome = "failed"
)

// Handler returns the route's handler, which belongs behind a verifier's middleware.
// The id is the path value "id" or, with a router that sets none, the last segment.
func (c Compensation[ID]) Handler() (http.Handler, error) {
	if c.Find == nil || c.Revoke == nil {
		return nil, errors.New("keelbase: a compensation needs Find and Revoke")
	}
	if c.Allow == nil {
		c.Allow = func(_ context.Context, by helve.Principal, effect Effect) bool { return effect.Owner == by.ID }
	}
	return &compensator[ID]{Compensation: c, seed: maphash.MakeSeed()}, nil
}

type compensator[ID ~int | ~int64 | ~string] struct {
	Compensation[ID]
	seed  maphash.Seed
	locks [256]sync.Mutex // an id's hash picks its lock, so memory does not grow with the ids
}

func (c *compensator[ID]) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	by, known := helve.PrincipalFrom(r.Context())
	id, wellFormed := readID[ID](r)
	switch {
	case !known:
		refuse(w, http.StatusUnauthorized, "delegation.missing", "a revocation needs a delegation token")
		return
	case r.Method != http.MethodPost && r.Method != http.MethodDelete && r.Method != http.MethodPut && r.Method != http.MethodPatch:
		w.Header().Set("Allow", "DELETE, PATCH, POST, PUT")
		refuse(w, http.StatusMethodNotAllowed, "compensation.invalid_method", "a revocation is a write")
		return
	case !wellFormed:
		refuse(w, http.StatusBadRequest, "compensation.invalid_result_id", "the path has no valid id")
		return
	}
	outcome, err := c.revoke(r.Context(), by, id)
	if c.Audit != nil {
		c.Audit(context.WithoutCancel(r.Context()), Revocation[ID]{by, id, outcome, err})
	}
	code := "compensation." + string(outcome)
	switch outcome {
	case Revoked:
		reply(w, object{"idempotent": false, "resultId": id, "status": "revoked"})
	case AlreadyRevoked:
		reply(w, object{"idempotent": true, "resultId": id})
	case UnknownID: // KeelBase invents an id for a result without a numeric one, and takes any 2xx as done
		refuse(w, http.StatusNotFound, code, "this id was never issued; nothing was revoked")
	case Forbidden:
		refuse(w, http.StatusForbidden, code, "this user may not revoke it")
	default:
		refuse(w, http.StatusInternalServerError, code, "the revocation failed, and can be repeated")
	}
}

func (c *compensator[ID]) revoke(ctx context.Context, by helve.Principal, id ID) (Outcome, error) {
	lock := &c.locks[maphash.Comparable(c.seed, id)%uint64(len(c.locks))]
	lock.Lock()
	defer lock.Unlock()
	switch effect, found, err := c.Find(ctx, id); {
	case err != nil:
		return Failed, err
	case !found:
		return UnknownID, nil
	case !c.Allow(ctx, by, effect):
		return Forbidden, nil
	case effect.Revoked:
		return AlreadyRevoked, nil
	}
	if err := c.Revoke(ctx, by, id); err != nil {
		return Failed, err
	}
	return Revoked, nil
}

func readID[ID ~int | ~int64 | ~string](r *http.Request) (id ID, ok bool) {
	text := r.PathValue("id")
	if text == "" {
		path := r.URL.EscapedPath()
		text, _ = url.PathUnescape(path[strings.LastIndexByte(path, '/')+1:])
	}
	value := reflect.ValueOf(&id).Elem()
	if value.Kind() == reflect.String {
		value.SetString(text)
		return id, text != ""
	}
	number, err := strconv.ParseInt(text, 10, value.Type().Bits())
	value.SetInt(number)
	return id, err == nil
}
