package console

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/helve/helve/internal/access"
)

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
			back := "/"
			if r.Method == http.MethodGet {
				back = r.URL.RequestURI()
			}
			c.askToSignIn(w, r, http.StatusUnauthorized, back, "")
			return nil
		case err != nil:
			return err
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
		next.ServeHTTP(w, r.WithContext(context.WithValue(access.Admit(w, r, caller), formTokenKey{}, token)))
		return nil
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

func (c *console) cookieName() string {
	if c.Secure && c.Base == "" {
		return "__Host-helve_session" // which a sibling domain cannot set
	}
	return "helve_session"
}

func (c *console) session(r *http.Request) string {
	if cookie, err := r.Cookie(c.cookieName()); err == nil {
		return cookie.Value
	}
	return ""
}

// setSession is Lax so that a link in a chat opens its operation. No GET changes anything.
func (c *console) setSession(w http.ResponseWriter, secret string, seconds int) {
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // Secure is off only where the gateway is served over plain HTTP
		Name: c.cookieName(), Value: secret, Path: c.Base + "/", MaxAge: seconds,
		HttpOnly: true, Secure: c.Secure, SameSite: http.SameSiteLaxMode,
	})
}

func (c *console) askToSignIn(w http.ResponseWriter, r *http.Request, status int, next, problem string) {
	if status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	c.render(w, r, status, page{Name: "sign-in", Title: "Sign in", Problem: problem, Data: next})
}

func (c *console) signIn(w http.ResponseWriter, r *http.Request) error {
	if err := readForm(r); err != nil {
		return err
	}
	next := r.PostForm.Get("next")
	secret, err := c.Authenticator.SignIn(r.Context(), r.PostForm.Get("token"))
	switch {
	case errors.Is(err, access.ErrUnauthenticated):
		c.askToSignIn(w, r, http.StatusUnauthorized, next, sentence(access.ErrUnauthenticated.Error()))
	case errors.Is(err, access.ErrNotAPerson):
		c.askToSignIn(w, r, http.StatusForbidden, next, sentence(err.Error()))
	case err != nil:
		return err
	default:
		c.setSession(w, secret, int(access.SessionLife.Seconds()))
		c.redirect(w, next)
	}
	return nil
}

func (c *console) signOut(w http.ResponseWriter, r *http.Request) error {
	if err := c.Authenticator.SignOut(r.Context(), c.session(r)); err != nil {
		return err
	}
	c.setSession(w, "", -1)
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
