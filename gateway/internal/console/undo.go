package console

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
)

// conversationWait answers before a proxy gives up.
const conversationWait = 20 * time.Second

// maxPicked is how many writes one form names. It is under the 10,000 values that net/url parses.
const maxPicked = 9 * access.MaxUndoJob

// undoList is the writes of an undo job, before it begins or after.
type undoList struct {
	// Job is empty in a plan.
	Job   string
	Steps []govern.UndoStep
	// Digests has the start of the arguments of a plan's first writes, by their ids.
	Digests map[string]string
	// Unlisted counts the writes that a plan has no room for.
	Unlisted int
	// Later are the jobs of the batches after the first, and NotBegun counts those without a report.
	Later    []string
	NotBegun int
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
	return fmt.Sprint(l.Count(govern.StepWaiting), l.Count(govern.StepUndone), l.Count(govern.StepRefused), l.Count(govern.StepLeft), l.NotBegun)
}

// pickedOperations returns the ids that a form names.
func pickedOperations(form url.Values) ([]string, error) {
	ids := form["operation"]
	if len(ids) == 0 || len(ids) > maxPicked {
		return nil, refusal{http.StatusBadRequest, fmt.Sprintf("Go back, and tick from 1 to %d operations to undo.", maxPicked)}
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
	return c.showPlan(w, r, "Undo several operations", steps)
}

func (c *console) planConversationUndo(w http.ResponseWriter, r *http.Request) error {
	steps, err := c.Authorizer.PlanConversationUndo(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	return c.showPlan(w, r, "Undo a conversation", steps)
}

// showPlan draws what an undo would do. Writes to one subject differ only in their arguments, so
// it shows those too, for as many as a person will read.
func (c *console) showPlan(w http.ResponseWriter, r *http.Request, title string, steps []govern.UndoStep) error {
	listed := min(len(steps), maxPicked)
	plan := undoList{Steps: steps[:listed], Digests: map[string]string{}, Unlisted: len(steps) - listed}
	for _, step := range steps[:min(len(steps), pageSize)] {
		op, err := c.Authorizer.Operation(r.Context(), step.Operation)
		if errors.Is(err, govern.ErrNotFound) {
			continue
		}
		if err != nil {
			return err
		}
		plan.Digests[op.ID] = card{Operation: op}.Digest()
	}
	c.render(w, r, http.StatusOK, page{Name: "undo-plan", Section: "operations", Title: title, Data: plan})
	return nil
}

// startUndo begins a job for the operations that a plan listed, and for no write made since.
func (c *console) startUndo(w http.ResponseWriter, r *http.Request) error {
	ids, err := pickedOperations(r.PostForm)
	if err != nil {
		return err
	}
	jobs, err := c.Authorizer.UndoInBatches(r.Context(), ids)
	if err != nil {
		return err
	}
	c.redirect(w, undoList{Job: jobs[0], Later: jobs[1:]}.Path())
	return nil
}

// Path is that of the report.
func (l undoList) Path() string {
	path := "/undos/" + url.PathEscape(l.Job)
	if len(l.Later) == 0 {
		return path
	}
	return path + "?" + url.Values{"then": l.Later}.Encode()
}

func (c *console) undoReport(w http.ResponseWriter, r *http.Request) error {
	report := undoList{Job: r.PathValue("id"), Later: r.URL.Query()["then"]}
	if len(report.Later) >= maxPicked/access.MaxUndoJob {
		return refusal{http.StatusBadRequest, "No undo has so many batches."}
	}
	var err error
	report.Steps, err = c.Authorizer.UndoReport(r.Context(), report.Job)
	if err != nil {
		return err
	}
	report.NotBegun = len(report.Later)
	for _, job := range report.Later {
		if report.Count(govern.StepUndone) < len(report.Steps) {
			break
		}
		steps, err := c.Authorizer.UndoReport(r.Context(), job)
		if errors.Is(err, govern.ErrNotFound) {
			break
		}
		if err != nil {
			return err
		}
		report.Steps = append(report.Steps, steps...)
		report.NotBegun--
	}
	c.render(w, r, http.StatusOK, page{Name: "undo-report", Section: "operations", Title: "Undo report", Data: report})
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
