package console

import (
	"errors"
	"net/http"

	"github.com/helve/helve/internal/access"
)

// CallbackPath is where the identity provider sends people back to.
const CallbackPath = "/sign-in/callback"

// maxNext keeps the page to return to within what a cookie can hold.
const maxNext = 1500

var errNoProvider = refusal{http.StatusNotFound, "This gateway has no identity provider to sign in with."}

// ticketCookie is named for the state, so that sign-ins in two tabs do not disturb each other.
func ticketCookie(state string) string { return "helve_sign_in_" + state }

// beginSignIn is reached by a link, since the content security policy keeps a form from
// leading to another site.
func (c *console) beginSignIn(w http.ResponseWriter, r *http.Request) error {
	if !c.Authenticator.HasProvider() {
		return errNoProvider
	}
	next := r.URL.Query().Get("next")
	if len(next) > maxNext {
		next = "/"
	}
	redirect, err := c.Authenticator.BeginSignIn(r.Context(), next)
	if err != nil {
		return c.signInFailed(w, r, next, err)
	}
	c.setCookie(w, ticketCookie(redirect.State), redirect.Ticket, int(access.SignInTime.Seconds()))
	w.Header().Set("Location", redirect.URL)
	w.WriteHeader(http.StatusSeeOther)
	return nil
}

func (c *console) finishSignIn(w http.ResponseWriter, r *http.Request) error {
	if !c.Authenticator.HasProvider() {
		return errNoProvider
	}
	w.Header().Set("Referrer-Policy", "strict-origin") // this page's address has the code
	name := ticketCookie(r.URL.Query().Get("state"))
	ticket := c.cookie(r, name)
	if ticket != "" {
		c.setCookie(w, name, "", -1)
	}
	secret, next, err := c.Authenticator.FinishSignIn(r.Context(), ticket, r.URL.Query())
	if err != nil {
		return c.signInFailed(w, r, next, err)
	}
	c.enter(w, secret, next)
	return nil
}

// signInFailed offers another try. The cause goes to the log, since a stranger may have written it.
func (c *console) signInFailed(w http.ResponseWriter, r *http.Request, next string, err error) error {
	switch {
	case errors.Is(err, access.ErrUnauthenticated):
		c.Log.WarnContext(r.Context(), "helve: a sign-in was refused", "cause", err)
		c.askToSignIn(w, r, http.StatusUnauthorized, next, "The sign-in was refused, took too long or was used before. Try again. The gateway's log has the cause.")
	case errors.Is(err, access.ErrProviderDown):
		c.Log.ErrorContext(r.Context(), "helve: a sign-in failed", "error", err)
		c.askToSignIn(w, r, http.StatusServiceUnavailable, next, sentence(access.ErrProviderDown.Error()))
	default:
		return err
	}
	return nil
}
