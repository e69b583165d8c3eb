package app

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"math"
	"net/http"

	"github.com/helve/helve"
)

// NewFollowup is what it takes to schedule a follow-up.
type NewFollowup struct {
	// CustomerID is the id of the customer that it is about.
	CustomerID int `json:"customer_id" validate:"required,min=1"`
	// Title says what to do.
	Title string `json:"title" validate:"required,max=120"`
	// Priority says how urgent it is.
	Priority string `json:"priority" validate:"omitempty,oneof=low normal high" default:"normal"`
	// Due is the day by which to do it.
	Due string `json:"due,omitempty" validate:"omitempty,datetime=2006-01-02"`
}

// Followup is a task about a customer.
type Followup struct {
	ID int `json:"id"`
	NewFollowup
	// Owner is the principal who scheduled it.
	Owner string `json:"owner"`
}

const followupColumns = "id, customer_id, title, priority, due, owner"

func (f *Followup) columns() []any {
	return []any{&f.ID, &f.CustomerID, &f.Title, &f.Priority, &f.Due, &f.Owner}
}

// followupAPI serves the follow-ups. Its handlers are described by directives.
//
//helve:tool category=crm tags=followups
type followupAPI struct{ db *sql.DB }

// ListFollowups lists the follow-ups that are not canceled, oldest first.
//
//helve:route GET /followups
//helve:param customer_id "Only those about this customer." type=integer min=1 optional
//helve:param page "The page, from 1." type=integer default=1 min=1 max=1000000
//helve:param limit "The most follow-ups on a page." type=integer default=20 min=1 max=100
func (api *followupAPI) ListFollowups(w http.ResponseWriter, r *http.Request) {
	customer, customerErr := number(r, "customer_id", 0, math.MaxInt)
	paging, err := readPaging(r)
	if err = errors.Join(err, customerErr); err != nil {
		fail(w, err)
		return
	}
	page, err := list[Followup](r.Context(), api.db, paging,
		`SELECT `+followupColumns+` FROM followups WHERE ? IN (0, customer_id) AND NOT canceled ORDER BY id`, customer)
	respond(w, http.StatusOK, page, err)
}

// CreateFollowup schedules a follow-up task about a customer.
//
//helve:tool risk=R3
//helve:route POST /followups
//helve:body NewFollowup
//helve:undo DELETE /followups/{id}
func (api *followupAPI) CreateFollowup(w http.ResponseWriter, r *http.Request) {
	in, err := decode[NewFollowup](w, r, "required")
	var created []Followup
	if err == nil {
		created, err = api.Schedule(r.Context(), in)
	}
	if err != nil {
		fail(w, err)
		return
	}
	respond(w, http.StatusCreated, created[0], nil)
}

// BatchCreateFollowups schedules several follow-up tasks: all of them, or none.
//
//helve:route POST /followups/batch
//helve:body []NewFollowup "The follow-ups." min=1 max=50
func (api *followupAPI) BatchCreateFollowups(w http.ResponseWriter, r *http.Request) {
	in, err := decode[[]NewFollowup](w, r, "min=1,max=50,dive")
	var created []Followup
	if err == nil {
		created, err = api.Schedule(r.Context(), in...)
	}
	respond(w, http.StatusCreated, created, err)
}

// CancelFollowup cancels a follow-up task. Canceling it again does no harm.
//
//helve:tool idempotent
//helve:route DELETE /followups/{id}
//helve:param id "The follow-up's id." type=integer
func (api *followupAPI) CancelFollowup(w http.ResponseWriter, r *http.Request) {
	_, err := one[Followup](r.Context(), api.db, `UPDATE followups SET canceled = 1 WHERE id = ? RETURNING `+followupColumns, r.PathValue("id"))
	respond(w, http.StatusNoContent, nil, err)
}

// Schedule stores follow-ups for the context's principal. It has no route, so it is no tool.
func (api *followupAPI) Schedule(ctx context.Context, wanted ...NewFollowup) ([]Followup, error) {
	owner, _ := helve.PrincipalFrom(ctx)
	created := make([]Followup, len(wanted))
	return created, transact(ctx, api.db, func(ctx context.Context, tx *sql.Tx) error {
		for i, f := range wanted {
			err := tx.QueryRowContext(ctx, `INSERT INTO followups (customer_id, title, priority, due, owner)
				SELECT id, ?, ?, ?, ? FROM customers WHERE id = ? RETURNING `+followupColumns,
				f.Title, cmp.Or(f.Priority, "normal"), f.Due, owner.ID, f.CustomerID).Scan(created[i].columns()...)
			if errors.Is(err, sql.ErrNoRows) {
				return refuse("there is no customer %d", f.CustomerID)
			} else if err != nil {
				return err
			}
		}
		return nil
	})
}
