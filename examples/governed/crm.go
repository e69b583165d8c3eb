package main

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Customer is a company that buys.
type Customer struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
}

// Followup is a task about a customer.
type Followup struct {
	ID       int    `json:"id"`
	Customer int    `json:"customer"`
	Title    string `json:"title"`
}

// CRM holds customers and their follow-ups, in memory.
//
//helve:tool category=crm
type CRM struct {
	mu        sync.Mutex
	customers []Customer
	followups []Followup
	lastID    int
}

// NewCRM returns a CRM with two customers.
func NewCRM() *CRM {
	return &CRM{customers: []Customer{{1, "Acme"}, {2, "Globex"}}}
}

// ListCustomers finds customers by a part of their name.
//
//helve:tool risk=R1
//helve:param keyword "a part of the name" optional
func (c *CRM) ListCustomers(keyword string) []Customer {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(c.customers), func(x Customer) bool {
		return !strings.Contains(strings.ToLower(x.Name), strings.ToLower(keyword))
	})
}

// ListFollowups lists the follow-ups about a customer.
//
//helve:tool risk=R1
func (c *CRM) ListFollowups(customer int) []Followup {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(c.followups), func(f Followup) bool { return f.Customer != customer })
}

// CreateFollowup schedules a task about a customer.
//
//helve:tool risk=R3
//helve:undo CancelFollowup
func (c *CRM) CreateFollowup(customer int, title string) (Followup, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.ContainsFunc(c.customers, func(x Customer) bool { return x.ID == customer }) {
		return Followup{}, fmt.Errorf("there is no customer %d", customer)
	}
	c.lastID++
	f := Followup{c.lastID, customer, title}
	c.followups = append(c.followups, f)
	return f, nil
}

// CancelFollowup cancels a follow-up, given as it was listed.
//
//helve:tool risk=R3 idempotent
func (c *CRM) CancelFollowup(f Followup) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.followups = slices.DeleteFunc(c.followups, func(other Followup) bool { return other == f })
}

// DeleteCustomer removes a customer and its follow-ups for good.
//
//helve:tool risk=R4
func (c *CRM) DeleteCustomer(id int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.customers = slices.DeleteFunc(c.customers, func(x Customer) bool { return x.ID == id })
	c.followups = slices.DeleteFunc(c.followups, func(f Followup) bool { return f.Customer == id })
}
