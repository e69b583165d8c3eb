package console

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
)

// maxSeveral is how many operations are decided together.
const maxSeveral = 2 * pageSize

var errSeveral = refusal{http.StatusBadRequest, fmt.Sprintf("Go back, and tick from 1 to %d operations to decide.", maxSeveral)}

// severalPage shows operations in full, so that they can be decided together.
type severalPage struct {
	Cards []card
	// LeftOut are those that were ticked, and must be decided by themselves.
	LeftOut []card
	// Inbox is the query of the inbox to return to.
	Inbox string
}

// CanApprove reports whether the reader can approve them all.
func (p severalPage) CanApprove() bool {
	return !slices.ContainsFunc(p.Cards, func(k card) bool { return !k.CanApprove || k.HasSigned || k.IsToolGone })
}

func (c *console) reviewSeveral(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	ids := slices.Compact(query["operation"])
	if len(ids) == 0 || len(ids) > maxSeveral {
		return errSeveral
	}
	data := severalPage{Inbox: query.Get("inbox")}
	for _, id := range ids {
		op, err := c.Authorizer.Operation(r.Context(), id)
		if err != nil {
			return err
		}
		k := c.card(r, op, place{kind: amongSeveral})
		if k.CanBeTicked() && !k.TooLong {
			data.Cards = append(data.Cards, k)
		} else {
			data.LeftOut = append(data.LeftOut, k)
		}
	}
	c.render(w, r, http.StatusOK, page{Name: "several", Section: "inbox", Title: "Decide several", Data: data})
	return nil
}

// decideSeveral decides each operation that is still as it was shown, and leaves the others.
func (c *console) decideSeveral(w http.ResponseWriter, r *http.Request) error {
	ids, shown := r.PostForm["operation"], r.PostForm["version"]
	decision := access.Decision{Verb: r.PostForm.Get("verb"), Reason: strings.TrimSpace(r.PostForm.Get("reason"))}
	if len(ids) == 0 || len(ids) > maxSeveral || len(shown) != len(ids) || decision.Verb != "approve" && decision.Verb != "deny" {
		return errSeveral
	}
	skipped := 0
	for i, id := range ids {
		version, _ := strconv.ParseInt(shown[i], 10, 64) // what is no number is no operation's version
		decision.Version = &version
		err := c.decideAmongSeveral(r.Context(), id, decision)
		if _, isRefused := refusalOf(err); isRefused {
			skipped++
		} else if err != nil {
			c.Log.ErrorContext(r.Context(), "console request failed", "route", r.Pattern, "error", err)
			return refusal{http.StatusInternalServerError, fmt.Sprintf("Something went wrong after %d were decided. The inbox has the rest.", i-skipped)}
		}
	}
	path := inboxPath(r.PostForm, ids...)
	if skipped > 0 {
		path += "&skipped=" + strconv.Itoa(skipped)
	}
	c.redirect(w, path)
	return nil
}

func (c *console) decideAmongSeveral(ctx context.Context, id string, decision access.Decision) error {
	op, err := c.Authorizer.Operation(ctx, id)
	if err != nil {
		return err
	}
	// A risk that rises after this changes the version too.
	if !isDecidedWithOthers(op) || *decision.Version > op.Version {
		return govern.ErrForbidden
	}
	return c.decideOnce(ctx, id, decision)
}
