package app

import (
	"cmp"
	"database/sql"
	"errors"
	"net/http"
)

// NewCustomer is what it takes to add a customer.
type NewCustomer struct {
	// Name is the company's name.
	Name string `json:"name" validate:"required,max=120"`
	// Email is where to write to.
	Email string `json:"email" validate:"required,email"`
	// Stage says how far the relationship has come.
	Stage string `json:"stage" validate:"omitempty,oneof=lead active churned" default:"lead"`
	// Address is where the company is.
	Address Address `json:"address" validate:"required"`
}

// CustomerChanges is an edit of a customer. What it leaves out stays as it is.
type CustomerChanges struct {
	// Name is the company's name.
	Name string `json:"name,omitempty" validate:"omitempty,min=1,max=120"`
	// Email is where to write to.
	Email string `json:"email,omitempty" validate:"omitempty,email"`
	// Stage says how far the relationship has come.
	Stage string `json:"stage,omitempty" validate:"omitempty,oneof=lead active churned"`
}

// Address is a postal address.
type Address struct {
	// Street is the street and number.
	Street string `json:"street,omitempty" validate:"max=200"`
	// City is the city or town.
	City string `json:"city" validate:"required,max=80"`
	// Country is a two-letter code, such as NL.
	Country string `json:"country" validate:"required,len=2"`
}

// Customer is a company that buys, or might.
type Customer struct {
	ID int `json:"id"`
	NewCustomer
	Archived bool `json:"archived"`
}

const customerColumns = "id, name, email, stage, street, city, country, archived"

func (c *Customer) columns() []any {
	return []any{&c.ID, &c.Name, &c.Email, &c.Stage, &c.Address.Street, &c.Address.City, &c.Address.Country, &c.Archived}
}

// customerAPI serves the customers. Its handlers are described for swag.
//
//helve:tool category=crm
type customerAPI struct{ db *sql.DB }

// Health godoc
//
//	@Summary	Check that the database answers
//	@Router		/health [get]
//
//helve:skip
func (api *customerAPI) Health(w http.ResponseWriter, r *http.Request) {
	respond(w, http.StatusNoContent, nil, api.db.PingContext(r.Context()))
}

// ListCustomers godoc
//
//	@Summary		List customers
//	@Description	Finds customers by a part of their name or email address, in order of name.
//	@Tags			customers
//	@Param			keyword				query		string	false	"A part of the name or email address."
//	@Param			stage				query		string	false	"Only customers at this stage."		Enums(lead, active, churned)
//	@Param			include_archived	query		bool	false	"Whether archived customers count."	default(false)
//	@Param			page				query		int		false	"The page, from 1."					default(1)	minimum(1)	maximum(1000000)
//	@Param			limit				query		int		false	"The most customers on a page."		default(20)	minimum(1)	maximum(100)
//	@Success		200					{object}	helve.Page[Customer]
//	@Router			/customers [get]
func (api *customerAPI) ListCustomers(w http.ResponseWriter, r *http.Request) {
	keyword := r.URL.Query().Get("keyword")
	stage := r.URL.Query().Get("stage")
	archived, flagErr := flag(r, "include_archived")
	paging, err := readPaging(r)
	if validate.Var(stage, "omitempty,oneof=lead active churned") != nil {
		err = refuse("stage must be lead, active or churned")
	}
	if err = errors.Join(err, flagErr); err != nil {
		fail(w, err)
		return
	}
	page, err := list[Customer](r.Context(), api.db, paging, `SELECT `+customerColumns+` FROM customers
		WHERE instr(lower(name || ' ' || email), lower(?)) AND ? IN ('', stage) AND (? OR NOT archived)
		ORDER BY name, id`, keyword, stage, archived)
	respond(w, http.StatusOK, page, err)
}

// GetCustomer godoc
//
//	@Summary	Get one customer by id
//	@Tags		customers
//	@Param		id	path		int	true	"The customer's id."
//	@Success	200	{object}	Customer
//	@Router		/customers/{id} [get]
func (api *customerAPI) GetCustomer(w http.ResponseWriter, r *http.Request) {
	customer, err := one[Customer](r.Context(), api.db, `SELECT `+customerColumns+` FROM customers WHERE id = ?`, r.PathValue("id"))
	respond(w, http.StatusOK, customer, err)
}

// CreateCustomer godoc
//
//	@Summary	Add a customer, with its address
//	@Tags		customers
//	@Accept		json
//	@Param		customer	body		NewCustomer	true	"The customer."
//	@Success	201			{object}	Customer
//	@Router		/customers [post]
func (api *customerAPI) CreateCustomer(w http.ResponseWriter, r *http.Request) {
	in, err := decode[NewCustomer](w, r, "required")
	if err != nil {
		fail(w, err)
		return
	}
	customer, err := one[Customer](r.Context(), api.db,
		`INSERT INTO customers (name, email, stage, street, city, country) VALUES (?, ?, ?, ?, ?, ?) RETURNING `+customerColumns,
		in.Name, in.Email, cmp.Or(in.Stage, "lead"), in.Address.Street, in.Address.City, in.Address.Country)
	respond(w, http.StatusCreated, customer, err)
}

// UpdateCustomer godoc
//
//	@Summary		Edit a customer
//	@Description	Changes the fields that are given, and leaves the others.
//	@Tags			customers
//	@Accept			json
//	@Param			id		path		int				true	"The customer's id."
//	@Param			changes	body		CustomerChanges	true	"The new values."
//	@Success		200		{object}	Customer
//	@Router			/customers/{id} [patch]
//
//helve:before GET /customers/{args.id}
//helve:undo restore
func (api *customerAPI) UpdateCustomer(w http.ResponseWriter, r *http.Request) {
	in, err := decode[CustomerChanges](w, r, "required")
	if err != nil {
		fail(w, err)
		return
	}
	customer, err := one[Customer](r.Context(), api.db,
		`UPDATE customers SET
			name  = coalesce(nullif(?, ''), name),
			email = coalesce(nullif(?, ''), email),
			stage = coalesce(nullif(?, ''), stage)
		WHERE id = ? RETURNING `+customerColumns,
		in.Name, in.Email, in.Stage, r.PathValue("id"))
	respond(w, http.StatusOK, customer, err)
}

// DeleteCustomer godoc
//
//	@Summary		Delete a customer
//	@Description	Removes the customer and all its follow-ups for good.
//	@Tags			customers
//	@Param			id	path	int	true	"The customer's id."
//	@Success		204
//	@Router			/customers/{id} [delete]
//
//helve:tool risk=R4
//helve:before GET /customers/{args.id}
func (api *customerAPI) DeleteCustomer(w http.ResponseWriter, r *http.Request) {
	_, err := one[Customer](r.Context(), api.db, `DELETE FROM customers WHERE id = ? RETURNING `+customerColumns, r.PathValue("id"))
	respond(w, http.StatusNoContent, nil, err)
}
