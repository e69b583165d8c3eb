package console

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/helve/helve/internal/access"
)

const sessionEnded = "Nothing was done, because your session has ended. Sign in, and try again."

type formTokenKey struct{}

// formToken is derived from the session, so that every replica can check it.
func formToken(secret string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte("helve console form"))
	return hex.EncodeToString(mac.Sum(nil))
}

// admit lets people through to next, as the context's caller.
func (c *console) admit(next http.Handler) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		caller, token, err := c.identify(r)
		switch {
		case errors.Is(err, access.ErrUnauthenticated):
			c.turnAway(w, r)
			return nil
		case err != nil:
			return c.signInFailed(w, r, "/", err)
		case !caller.IsPerson():
			return errNotAPerson
		}
		if r.Method == http.MethodPost {
			if err := readForm(r); err != nil {
				return err
			}
			if token != "" && !hmac.Equal([]byte(r.PostForm.Get("csrf")), []byte(token)) {
				return errForged
			}
		}
		r.Header.Del("Authorization") // nothing behind here can pass it on
		next.ServeHTTP(w, r.WithContext(context.WithValue(access.Admit(w, r, caller), formTokenKey{}, token)))
		return nil
	}
}

// turnAway asks someone who has no session to sign in. If they sent a form, it says that the
// form did nothing.
func (c *console) turnAway(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.Method == http.MethodGet:
		c.askToSignIn(w, r, http.StatusUnauthorized, r.URL.RequestURI(), "")
	case r.URL.Path == "/sign-out":
		c.askToSignIn(w, r, http.StatusUnauthorized, "/", "")
	case strings.HasPrefix(r.URL.Path, "/operations/"):
		c.askToSignIn(w, r, http.StatusUnauthorized, path.Dir(r.URL.EscapedPath()), sessionEnded)
	default:
		c.askToSignIn(w, r, http.StatusUnauthorized, "/", sessionEnded)
	}
}

// identify returns the caller, and the token that their forms must carry. A bearer
// needs none, as a browser never sends that header unasked.
func (c *console) identify(r *http.Request) (_ access.Caller, token string, _ error) {
	secret := c.session(r)
	// Another scheme may be meant for a proxy in front.
	if scheme, _, _ := strings.Cut(r.Header.Get("Authorization"), " "); secret == "" || strings.EqualFold(scheme, "Bearer") {
		caller, err := c.Authenticator.Bearer(r)
		return caller, "", err
	}
	caller, err := c.Authenticator.Session(r.Context(), secret)
	return caller, formToken(secret), err
}

func readForm(r *http.Request) error {
	err := r.ParseForm()
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		return refusal{http.StatusRequestEntityTooLarge, "The form is larger than 1 MiB."}
	} else if err != nil {
		return refusal{http.StatusBadRequest, "The form could not be read."}
	}
	return nil
}

const sessionCookie = "helve_session"

func (c *console) cookieName(name string) string {
	if c.Secure && c.Base == "" {
		return "__Host-" + name // which a sibling domain cannot set
	}
	return name
}

func (c *console) cookie(r *http.Request, name string) string {
	if cookie, err := r.Cookie(c.cookieName(name)); err == nil {
		return cookie.Value
	}
	return ""
}

func (c *console) session(r *http.Request) string { return c.cookie(r, sessionCookie) }

// setCookie is Lax so that a link in a chat opens its operation, and the identity provider
// can send people back. No GET changes an operation.
func (c *console) setCookie(w http.ResponseWriter, name, value string, seconds int) {
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // Secure is off only where the gateway is served over plain HTTP
		Name: c.cookieName(name), Value: value, Path: c.Base + "/", MaxAge: seconds,
		HttpOnly: true, Secure: c.Secure, SameSite: http.SameSiteLaxMode,
	})
}

// enter gives the browser its new session, and leads to the page that it came for.
func (c *console) enter(w http.ResponseWriter, secret, next string) {
	c.setCookie(w, sessionCookie, secret, int(c.Authenticator.Lifetime().Seconds()))
	c.redirect(w, next)
}

type signInPage struct {
	Next        string
	HasProvider bool
}

func (c *console) askToSignIn(w http.ResponseWriter, r *http.Request, status int, next, problem string) {
	if status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	c.render(w, r, status, page{Name: "sign-in", Title: "Sign in", Problem: problem, Data: signInPage{next, c.Authenticator.HasProvider()}})
}

func (c *console) signIn(w http.ResponseWriter, r *http.Request) error {
	if err := readForm(r); err != nil {
		return err
	}
	next := r.PostForm.Get("next")
	secret, err := c.Authenticator.SignIn(r.Context(), r.PostForm.Get("token"))
	switch {
	case errors.Is(err, access.ErrUnauthenticated):
		c.Log.WarnContext(r.Context(), "helve: a sign-in was refused", "cause", err)
		c.askToSignIn(w, r, http.StatusUnauthorized, next, sentence(access.ErrUnauthenticated.Error()))
	case errors.Is(err, access.ErrNotAPerson):
		c.askToSignIn(w, r, http.StatusForbidden, next, sentence(err.Error()))
	case err != nil:
		return c.signInFailed(w, r, next, err)
	default:
		c.enter(w, secret, next)
	}
	return nil
}

func (c *console) signOut(w http.ResponseWriter, r *http.Request) error {
	if err := c.Authenticator.SignOut(r.Context(), c.session(r)); err != nil {
		return err
	}
	c.setCookie(w, sessionCookie, "", -1)
	c.redirect(w, "/sign-in")
	return nil
}

// redirect leads to a page of the console, or to the inbox if target could lead elsewhere.
func (c *console) redirect(w http.ResponseWriter, target string) {
	u, err := url.Parse(target)
	if err != nil || !strings.HasPrefix(target, "/") || strings.HasPrefix(target, "//") || strings.Contains(u.Path, `\`) || strings.Contains(u.Path, "..") {
		target = "/"
	}
	w.Header().Set("Location", c.Base+target)
	w.WriteHeader(http.StatusSeeOther)
}
