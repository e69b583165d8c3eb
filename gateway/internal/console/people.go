package console

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/helve/helve/internal/access"
)

var errNotAnAdmin = refusal{http.StatusForbidden, "Only an admin who sees all tools can manage people."}

func personPath(user string) string { return "/people?user=" + url.QueryEscape(user) }

// people shows who is signed in, or one person's sessions and tokens.
func (c *console) people(w http.ResponseWriter, r *http.Request) error {
	caller := access.From(r.Context())
	if !caller.ManagesPeople() {
		return errNotAnAdmin
	}
	user := r.URL.Query().Get("user")
	sessions, err := c.Authenticator.Sessions(r.Context(), c.Authenticator.Colleague(caller, user))
	if err != nil {
		return err
	}
	tokens, err := c.Authenticator.TokensOf(r.Context(), caller, user)
	if err != nil {
		return err
	}
	c.render(w, r, http.StatusOK, page{Name: "people", Section: "people", Title: "People", Data: struct {
		Sessions []access.Session
		Tokens   []access.Token
	}{sessions, tokens}})
	return nil
}

func (c *console) endSessions(w http.ResponseWriter, r *http.Request) error {
	caller := access.From(r.Context())
	if !caller.ManagesPeople() {
		return errNotAnAdmin
	}
	user := r.PostForm.Get("user")
	_, err := c.Authenticator.EndSessions(r.Context(), c.Authenticator.Colleague(caller, user), caller.Principal())
	if errors.Is(err, access.ErrNoUser) {
		return refusal{http.StatusBadRequest, sentence(err.Error())}
	}
	if err != nil {
		return err
	}
	c.redirect(w, personPath(user))
	return nil
}
