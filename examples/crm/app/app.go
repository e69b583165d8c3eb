// Package app is a small CRM: a REST API on SQLite, whose handlers are also tools.
package app

import (
	"context"
	"database/sql"
	"errors"
	"net/http"
	"slices"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
)

//go:generate go tool helvegen

// App is the CRM.
type App struct {
	// Router serves the REST API.
	Router http.Handler
	// Tools call Router in this process.
	Tools []helve.Tool

	db *sql.DB
}

// New opens the CRM whose data is in a SQLite file, or in ":memory:". A new
// database is given sample data.
func New(ctx context.Context, database string) (*App, error) {
	db, err := open(ctx, database)
	if err != nil {
		return nil, err
	}
	customers, followups := &customerAPI{db}, &followupAPI{db}

	mux := http.NewServeMux()
	mux.HandleFunc("GET /health", customers.Health)
	mux.HandleFunc("GET /customers", customers.ListCustomers)
	mux.HandleFunc("POST /customers", customers.CreateCustomer)
	mux.HandleFunc("GET /customers/{id}", customers.GetCustomer)
	mux.HandleFunc("PATCH /customers/{id}", customers.UpdateCustomer)
	mux.HandleFunc("DELETE /customers/{id}", customers.DeleteCustomer)
	mux.HandleFunc("GET /followups", followups.ListFollowups)
	mux.HandleFunc("POST /followups", followups.CreateFollowup)
	mux.HandleFunc("POST /followups/batch", followups.BatchCreateFollowups)
	mux.HandleFunc("DELETE /followups/{id}", followups.CancelFollowup)
	router := identify(mux)

	operations := slices.Concat(customers.HelveEndpoints(), followups.HelveEndpoints())
	tools, err := endpoint.Service{Handler: router}.Tools(operations...)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &App{Router: router, Tools: tools, db: db}, nil
}

// Close closes the database.
func (a *App) Close() error { return a.db.Close() }

// identify gives every request a principal. A tool's call brings its own in the
// context. For any other request, a real service would check a session here.
func identify(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, known := helve.PrincipalFrom(r.Context()); !known {
			r = r.WithContext(helve.WithPrincipal(r.Context(), helve.Principal{ID: "guest"}))
		}
		next.ServeHTTP(w, r)
	})
}
