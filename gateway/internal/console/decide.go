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
	id := r.PathValue("id")
	err = c.decideOnce(r.Context(), id, decision)
	if err == nil {
		ctx, cancel := context.WithTimeout(r.Context(), outcomeWait)
		defer cancel()
		_, _ = c.Governor.Wait(ctx, id) // the page follows a slower one
	}
	return c.decided(w, r, err)
}

// decideOnce carries out a decision. One that is sent twice, as by a double click, is no error.
func (c *console) decideOnce(ctx context.Context, id string, decision access.Decision) error {
	// The governor would record the second as refused, so it is kept from it where that can be seen.
	if c.isRepeated(ctx, id, decision) {
		return nil
	}
	_, err := c.Authorizer.Decide(ctx, id, decision)
	if errors.Is(err, govern.ErrConflict) && c.isRepeated(ctx, id, decision) {
		return nil
	}
	return err
}

// isRepeated reports whether the caller has done, since the card was shown, what they now ask for.
func (c *console) isRepeated(ctx context.Context, id string, decision access.Decision) bool {
	op, err := c.Authorizer.Operation(ctx, id)
	if err != nil || decision.Version == nil || *decision.Version == op.Version {
		return false
	}
	by := access.From(ctx).ID
	switch decision.Verb {
	case "approve":
		return isSignedBy(op, by) && (decision.Grant == nil || op.Granted != "")
	case "deny":
		return op.State == govern.Denied && strings.TrimSuffix(op.Reason, ": "+decision.Reason) == "denied by "+by
	case "undo":
		return op.State == govern.Undoing || op.State == govern.Undone
	}
	return false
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
		told.text = "Nothing was done. " + told.text
		return c.showOperation(w, r, told, nil)
	case err != nil:
		return err
	case r.PostForm.Has("inbox"):
		c.redirect(w, inboxPath(r.PostForm, id)+"#card-"+url.PathEscape(id))
	default:
		c.redirect(w, "/operations/"+url.PathEscape(id))
	}
	return nil
}
