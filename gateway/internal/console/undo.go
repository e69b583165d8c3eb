package console

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
)

// conversationWait answers before a proxy gives up.
const conversationWait = 20 * time.Second

// undoList is the writes of an undo job, before it begins or after.
type undoList struct {
	// Job is empty in a plan.
	Job   string
	Steps []govern.UndoStep
}

// Count returns how many steps have an outcome.
func (l undoList) Count(outcome govern.UndoOutcome) (n int) {
	for _, step := range l.Steps {
		if step.Outcome == outcome {
			n++
		}
	}
	return n
}

// Revision changes when the list does, which is how the script knows to replace it.
func (l undoList) Revision() string {
	return fmt.Sprint(l.Count(govern.StepWaiting), l.Count(govern.StepUndone), l.Count(govern.StepRefused), l.Count(govern.StepLeft))
}

// pickedOperations returns the ids that a form names.
func pickedOperations(form url.Values) ([]string, error) {
	ids := form["operation"]
	if len(ids) == 0 || len(ids) > access.MaxUndoJob {
		return nil, refusal{http.StatusBadRequest, fmt.Sprintf("Go back, and tick from 1 to %d operations to undo.", access.MaxUndoJob)}
	}
	return ids, nil
}

func (c *console) planUndo(w http.ResponseWriter, r *http.Request) error {
	ids, err := pickedOperations(r.URL.Query())
	if err != nil {
		return err
	}
	steps, err := c.Authorizer.PlanUndo(r.Context(), ids)
	if err != nil {
		return err
	}
	c.render(w, r, http.StatusOK, page{Name: "undo-plan", Section: "operations", Title: "Undo several operations", Data: undoList{Steps: steps}})
	return nil
}

func (c *console) planConversationUndo(w http.ResponseWriter, r *http.Request) error {
	steps, err := c.Authorizer.PlanConversationUndo(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	c.render(w, r, http.StatusOK, page{Name: "undo-plan", Section: "operations", Title: "Undo a conversation", Data: undoList{Steps: steps}})
	return nil
}

// startUndo begins a job for the operations that a plan listed, and for no write made since.
func (c *console) startUndo(w http.ResponseWriter, r *http.Request) error {
	ids, err := pickedOperations(r.PostForm)
	if err != nil {
		return err
	}
	job, err := c.Authorizer.UndoAll(r.Context(), ids)
	if err != nil {
		return err
	}
	c.redirect(w, "/undos/"+url.PathEscape(job))
	return nil
}

func (c *console) undoReport(w http.ResponseWriter, r *http.Request) error {
	job := r.PathValue("id")
	steps, err := c.Authorizer.UndoReport(r.Context(), job)
	if err != nil {
		return err
	}
	c.render(w, r, http.StatusOK, page{Name: "undo-report", Section: "operations", Title: "Undo report", Data: undoList{Job: job, Steps: steps}})
	return nil
}

// undoConversation undoes a conversation with no plan shown. Only pages that a replica of an
// earlier release has drawn send this form.
func (c *console) undoConversation(w http.ResponseWriter, r *http.Request) error {
	ctx, cancel := context.WithTimeout(r.Context(), conversationWait)
	defer cancel()
	_, err := c.Authorizer.UndoConversation(ctx, r.PathValue("id"))
	if err != nil && ctx.Err() != nil {
		return c.showOperation(w, r, refusal{http.StatusAccepted, "The undo is still under way, and goes on by itself."}, nil)
	}
	return c.decided(w, r, err)
}
