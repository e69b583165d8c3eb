package console

import (
	"net/http"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
)

func (c *console) operations(w http.ResponseWriter, r *http.Request) error {
	query, err := c.tidyFilters(r)
	if err != nil {
		return err
	}
	filter := govern.OperationFilter{
		Principal: query.Get("user"), Tool: query.Get("tool"), Conversation: query.Get("conversation"),
		Before: before(r), Limit: pageSize,
	}
	if state := query.Get("state"); state != "" {
		filter.States = []govern.State{govern.State(outcomeNamed(state))}
	}
	found, next, err := c.Authorizer.Operations(r.Context(), filter)
	if err != nil {
		return err
	}
	var rows []card
	for _, op := range found {
		rows = append(rows, c.card(r, op, place{kind: inRow}))
	}
	c.render(w, r, http.StatusOK, page{Name: "operations", Section: "operations", Title: "Operations", Data: struct {
		Operations []card
		States     []govern.State
		Next       int64
	}{rows, access.States, next}})
	return nil
}

func (c *console) operation(w http.ResponseWriter, r *http.Request) error {
	return c.showOperation(w, r, refusal{status: http.StatusOK}, nil)
}

// showOperation draws an operation's page. An edit form that was sent and refused is shown again.
func (c *console) showOperation(w http.ResponseWriter, r *http.Request, told refusal, sent *editForm) error {
	op, err := c.Authorizer.Operation(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	records, err := c.Authorizer.Timeline(r.Context(), op.ID)
	if err != nil {
		return err
	}
	timeline, err := c.recordRows(r.Context(), records)
	if err != nil {
		return err
	}
	k := c.card(r, op, place{kind: onOwnPage})
	if sent != nil {
		k.Edit = sent
	}
	c.render(w, r, told.status, page{Name: "operation", Section: "operations", Title: "Operation " + op.ID, Problem: told.text, Data: struct {
		Card     card
		Timeline []recordRow
	}{k, timeline}})
	return nil
}
