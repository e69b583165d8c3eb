package console

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
)

// outcomeWait lets a quick tool end before the page that follows a decision is drawn.
const outcomeWait = time.Second

var states = []govern.State{
	govern.Pending, govern.Approved, govern.Running, govern.Succeeded, govern.Failed, govern.Unknown,
	govern.Denied, govern.Expired, govern.Undoing, govern.Undone, govern.UndoFailed,
}

func (c *console) inbox(w http.ResponseWriter, r *http.Request) error {
	found, next, err := c.Authorizer.Decidable(r.Context(), govern.OperationFilter{
		States: []govern.State{govern.Pending, govern.Unknown, govern.UndoFailed}, Before: before(r), Limit: pageSize,
	})
	if err != nil {
		return err
	}
	data := struct {
		Cards   []card
		Next    int64
		Decided *govern.Operation
	}{Next: next}
	// The oldest come first, so that a new card moves no other.
	for _, op := range slices.Backward(found) {
		data.Cards = append(data.Cards, c.card(r, op, true))
	}
	if id := r.URL.Query().Get("decided"); id != "" {
		if op, err := c.Authorizer.Operation(r.Context(), id); err == nil {
			data.Decided = &op
		}
	}
	c.render(w, r, http.StatusOK, page{Name: "inbox", Section: "inbox", Title: "Inbox", Data: data})
	return nil
}

func (c *console) operations(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	filter := govern.OperationFilter{
		Principal: query.Get("user"), Tool: query.Get("tool"), Conversation: query.Get("conversation"),
		Before: before(r), Limit: pageSize,
	}
	if state := query.Get("state"); state != "" {
		filter.States = []govern.State{govern.State(state)}
	}
	found, next, err := c.Authorizer.Operations(r.Context(), filter)
	if err != nil {
		return err
	}
	c.render(w, r, http.StatusOK, page{Name: "operations", Section: "operations", Title: "Operations", Data: struct {
		Operations []govern.Operation
		States     []govern.State
		Next       int64
	}{found, states, next}})
	return nil
}

func (c *console) operation(w http.ResponseWriter, r *http.Request) error {
	return c.showOperation(w, r, refusal{status: http.StatusOK}, nil)
}

// showOperation draws an operation's page. An edit form that was sent and refused is shown again.
func (c *console) showOperation(w http.ResponseWriter, r *http.Request, told refusal, sent *editForm) error {
	op, err := c.Authorizer.Operation(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	timeline, err := c.Authorizer.Timeline(r.Context(), op.ID)
	if err != nil {
		return err
	}
	k := c.card(r, op, false)
	if sent != nil {
		k.Edit = sent
	}
	c.render(w, r, told.status, page{Name: "operation", Section: "operations", Title: "Operation " + op.ID, Problem: told.text, Data: struct {
		Card     card
		Timeline []govern.Record
	}{k, timeline}})
	return nil
}

func (c *console) decide(w http.ResponseWriter, r *http.Request) error {
	version, err := shownVersion(r)
	if err != nil {
		return err
	}
	terms, err := grantTerms(r)
	if err != nil {
		return err
	}
	effect := r.PostForm.Get("effect")
	decision := access.Decision{
		Verb:       r.PathValue("verb"),
		Version:    version,
		Reason:     strings.TrimSpace(r.PostForm.Get("reason")),
		TookEffect: effect == "yes",
		Force:      r.PostForm.Has("force"),
		Grant:      terms,
	}
	switch {
	case !slices.Contains(access.Verbs, decision.Verb):
		return errNoPage
	case decision.Verb == "settle" && effect != "yes" && effect != "no":
		return refusal{http.StatusBadRequest, "Say whether the operation took effect."}
	}
	op, err := c.Authorizer.Decide(r.Context(), r.PathValue("id"), decision)
	if err == nil {
		ctx, cancel := context.WithTimeout(r.Context(), outcomeWait)
		defer cancel()
		_, _ = c.Governor.Wait(ctx, op.ID) // the page follows a slower one
	}
	return c.decided(w, r, err)
}

// shownVersion returns the version of the card from which a form was sent, or nil if it names none.
func shownVersion(r *http.Request) (*int64, error) {
	var shown *int64
	if r.PostForm.Has("version") {
		version, err := strconv.ParseInt(r.PostForm.Get("version"), 10, 64)
		if err != nil {
			return nil, refusal{http.StatusBadRequest, "The form's version is not a number. Reload the page and try again."}
		}
		shown = &version
	}
	return shown, nil
}

// decided answers a decision. One that came too late shows the operation as it now is.
func (c *console) decided(w http.ResponseWriter, r *http.Request, err error) error {
	id := r.PathValue("id")
	switch {
	case errors.Is(err, govern.ErrConflict):
		told, _ := refusalOf(err)
		return c.showOperation(w, r, told, nil)
	case err != nil:
		return err
	case r.PostForm.Has("inbox"):
		c.redirect(w, "/?decided="+url.QueryEscape(id))
	default:
		c.redirect(w, "/operations/"+url.PathEscape(id))
	}
	return nil
}
