package gateway

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
)

// undoJob is the body of an answer about an undo of several operations.
type undoJob struct {
	ID    string            `json:"id"`
	Steps []govern.UndoStep `json:"steps"`
}

func (g *Gateway) planConversationUndo(w http.ResponseWriter, r *http.Request) {
	steps, err := g.authorizer.PlanConversationUndo(r.Context(), r.PathValue("id"))
	g.respond(w, r, page("steps", steps, 0), err)
}

func (g *Gateway) undoConversation(w http.ResponseWriter, r *http.Request) {
	var body struct {
		Reason string `json:"reason"` // ignored, as by an undo of one operation
	}
	if !readJSON(w, r, &body, "nothing, or use POST /v1/undos to pick operations") {
		return
	}
	reached, err := g.authorizer.UndoConversation(r.Context(), r.PathValue("id"))
	steps := []govern.UndoStep{}
	for batch := range slices.Chunk(reached, access.MaxUndoJob) {
		steps = append(steps, g.stepsOf(r, batch[0].ID)...) // a job has the id of its first operation
	}
	if errors.Is(err, govern.ErrConflict) {
		steps = append(steps, g.stepsNotBegun(r, steps)...)
		failure := &helve.Failure{Code: "conflict", Message: err.Error()}
		reply(w, http.StatusConflict, map[string]any{"failure": failure, "steps": steps})
		return
	}
	done := page("operations", reached, 0)
	done["steps"] = steps
	g.respond(w, r, done, err)
}

// stepsNotBegun returns the steps of the batches that a conversation's undo did not come to.
func (g *Gateway) stepsNotBegun(r *http.Request, begun []govern.UndoStep) []govern.UndoStep {
	if len(begun)%access.MaxUndoJob != 0 {
		return nil // only the last batch is not full
	}
	isBegun := map[string]bool{}
	for _, step := range begun {
		isBegun[step.Operation] = true
	}
	standing, _ := g.authorizer.PlanConversationUndo(r.Context(), r.PathValue("id")) // the refusal is reported either way
	return access.Left(slices.DeleteFunc(standing, func(step govern.UndoStep) bool { return isBegun[step.Operation] }))
}

func (g *Gateway) startUndoJob(w http.ResponseWriter, r *http.Request) {
	shape := fmt.Sprintf(`{"operations":["op_…"]}, with 1 to %d ids`, access.MaxUndoJob)
	var body struct {
		Operations []string `json:"operations"`
	}
	if !readJSON(w, r, &body, shape) {
		return
	}
	if len(body.Operations) == 0 || len(body.Operations) > access.MaxUndoJob {
		fail(w, http.StatusBadRequest, "nothing was done. Send "+shape)
		return
	}
	id, err := g.authorizer.UndoAll(r.Context(), body.Operations)
	if err != nil {
		g.respond(w, r, nil, err)
		return
	}
	w.Header().Set("Location", g.url.Path+"/v1/undos/"+id)
	reply(w, http.StatusAccepted, undoJob{ID: id, Steps: g.stepsOf(r, id)})
}

// stepsOf returns the steps of a job that the request has begun, or none if they cannot be
// read. The job is stored by then, so the request must not be answered as if it had failed.
func (g *Gateway) stepsOf(r *http.Request, job string) []govern.UndoStep {
	steps, _ := g.authorizer.UndoReport(r.Context(), job)
	return append([]govern.UndoStep{}, steps...)
}

func (g *Gateway) getUndoJob(w http.ResponseWriter, r *http.Request) {
	id := r.PathValue("id")
	steps, err := g.authorizer.UndoReport(r.Context(), id)
	g.respond(w, r, undoJob{ID: id, Steps: steps}, err)
}
