package console

import (
	"errors"
	"net/http"
	"strconv"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
)

func (c *console) grants(w http.ResponseWriter, r *http.Request) error {
	grants, err := c.Authorizer.Grants(r.Context())
	if err != nil {
		return err
	}
	c.render(w, r, http.StatusOK, page{Name: "grants", Section: "grants", Title: "Grants", Data: grants})
	return nil
}

func (c *console) revokeGrant(w http.ResponseWriter, r *http.Request) error {
	err := c.Authorizer.RevokeGrant(r.Context(), r.PathValue("id"))
	if errors.Is(err, govern.ErrNotFound) {
		return refusal{http.StatusNotFound, sentence(err.Error())}
	}
	if err == nil {
		c.redirect(w, "/grants")
	}
	return err
}

// grantTerms returns the terms that a form for approving has, or nil if it has none.
func grantTerms(r *http.Request) (*access.GrantTerms, error) {
	if !r.PostForm.Has("for") {
		return nil, nil
	}
	var uses *int
	if text := r.PostForm.Get("uses"); text != "" {
		n, _ := strconv.Atoi(text) // what is no number is refused as 0 is
		uses = &n
	}
	terms, err := access.ParseGrantTerms(r.PostForm.Get("for"), uses)
	if err != nil {
		return nil, refusal{http.StatusBadRequest, "Nothing was approved. " + sentence(err.Error())}
	}
	return terms, nil
}
