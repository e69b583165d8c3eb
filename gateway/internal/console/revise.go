package console

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
)

// revise answers a card's edit form. It leads to the new card, or shows the form again as it was sent.
func (c *console) revise(w http.ResponseWriter, r *http.Request) error {
	version, err := shownVersion(r)
	if err != nil {
		return err
	}
	op, err := c.Authorizer.Operation(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	def, _ := c.Authorizer.ToolOf(op)
	form := c.schemas.of(def).formOf(op.Arguments)
	if form == nil {
		return refusal{http.StatusRequestEntityTooLarge, "These arguments are too long to edit in the console."}
	}
	form.fill(r.PostForm)
	arguments, ok := form.arguments()
	if !ok {
		return c.showOperation(w, r, refusal{http.StatusBadRequest, "Nothing was changed. Correct the marked fields."}, form)
	}

	successor, err := c.Authorizer.Revise(r.Context(), op.ID, version, arguments)
	if failure, ok := errors.AsType[*helve.Failure](err); ok {
		for _, problem := range failure.Problems {
			form.addProblem(problem.Path, problem.Message)
		}
		return c.showOperation(w, r, refusal{http.StatusBadRequest, "Nothing was changed: " + failure.Error()}, form)
	}
	if errors.Is(err, govern.ErrConflict) {
		told, _ := refusalOf(err)
		return c.showOperation(w, r, told, form)
	}
	if err != nil {
		return err
	}
	c.redirect(w, "/operations/"+url.PathEscape(successor.ID))
	return nil
}
