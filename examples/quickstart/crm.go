package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/helve/helve"
)

//go:generate go tool helvegen

// CRM is an ordinary service. Only its comments know about models.
type CRM struct {
	mu        sync.Mutex
	customers []Customer
	followups []Followup
}

// Customer is a company that we sell to.
type Customer struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
}

// Priority says how soon a follow-up is due.
type Priority string

// The priorities, which become the enum of the schema.
const (
	Low    Priority = "low"
	Normal Priority = "normal"
	High   Priority = "high"
)

// NewFollowup is what it takes to schedule a follow-up.
type NewFollowup struct {
	// CustomerID is the id that list_customers gave.
	CustomerID int64 `json:"customer_id" helve:"min=1"`
	// Title says what to do.
	Title string `json:"title" helve:"min=1,max=120"`
	// Priority says how urgent it is.
	Priority Priority `json:"priority" helve:"default=normal"`
	// Due is when it should be done.
	Due time.Time `json:"due,omitzero"`
}

// Followup is a task for a salesperson.
type Followup struct {
	ID    int    `json:"id"`
	Owner string `json:"owner"`
	NewFollowup
}

// ListCustomers lists the customers whose name has a keyword.
//
//helve:tool category=crm type=query priority=8 risk=R1
//helve:param keyword "part of a name" optional
//helve:param limit "how many at most" default=20 min=1 max=100
func (c *CRM) ListCustomers(_ context.Context, keyword string, limit int) []Customer {
	found := slices.DeleteFunc(slices.Clone(c.customers), func(customer Customer) bool {
		return !strings.Contains(strings.ToLower(customer.Name), strings.ToLower(keyword))
	})
	return found[:min(len(found), limit)]
}

// CreateFollowup schedules a follow-up task with a customer.
//
//helve:tool category=crm type=command risk=R3
func (c *CRM) CreateFollowup(_ context.Context, by helve.Principal, in NewFollowup) (Followup, error) {
	if !slices.ContainsFunc(c.customers, func(customer Customer) bool { return customer.ID == in.CustomerID }) {
		return Followup{}, fmt.Errorf("there is no customer %d; find the id with list_customers", in.CustomerID)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	followup := Followup{ID: len(c.followups) + 1, Owner: by.ID, NewFollowup: in}
	c.followups = append(c.followups, followup)
	return followup, nil
}
