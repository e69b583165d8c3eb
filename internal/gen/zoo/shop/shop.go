// Package shop has tools that read what they change, in each form that helvegen accepts.
package shop

import (
	"context"
	"fmt"

	"github.com/helve/helve"
)

//go:generate go tool helvegen

// Customer is what the tools change.
type Customer struct {
	ID      int     `json:"id"`
	Name    string  `json:"name"`
	Plan    string  `json:"plan"`
	Address Address `json:"address"`
}

// Address is where a customer is.
type Address struct {
	Country string `json:"country"`
}

// Shop holds the customers, and notes who has looked for one.
type Shop struct {
	Customers map[int]Customer
	Readers   []string
}

// GetCustomer returns a customer.
//
//helve:tool risk=R1
func (s *Shop) GetCustomer(_ context.Context, id int) (Customer, error) {
	customer, ok := s.Customers[id]
	if !ok {
		return Customer{}, helve.ErrNotFound
	}
	return customer, nil
}

// UpdateCustomer changes a customer's plan.
//
//helve:tool risk=R3
//helve:before GetCustomer
//helve:watch address.country
//helve:preview previewUpdate
//helve:undo restoreCustomer
func (s *Shop) UpdateCustomer(id int, plan string) Customer {
	customer := s.Customers[id]
	customer.Plan = plan
	s.Customers[id] = customer
	return customer
}

func previewUpdate(plan string, old Customer) helve.Preview {
	return helve.Preview{Subject: fmt.Sprintf("Move %s to %s", old.Name, plan)}
}

func (s *Shop) restoreCustomer(id int, before Customer) {
	s.UpdateCustomer(id, before.Plan)
}

// Key says which customer is meant.
type Key struct {
	ID int `json:"customer_id"`
}

// Renaming is a new name for a customer.
type Renaming struct {
	Key
	Name string `json:"name"`
}

// Rename gives a customer another name.
//
//helve:tool
//helve:before find
//helve:undo renameBack
func (s *Shop) Rename(args *Renaming) string {
	customer := s.Customers[args.ID]
	customer.Name = args.Name
	s.Customers[args.ID] = customer
	return "renamed"
}

func (s *Shop) find(by helve.Principal, id int) *Customer {
	s.Readers = append(s.Readers, by.ID)
	if customer, ok := s.Customers[id]; ok {
		return &customer
	}
	return nil
}

func (s *Shop) renameBack(_ context.Context, said string, old *Customer, args *Renaming) error {
	if said != "renamed" {
		return fmt.Errorf("the result was %q", said)
	}
	s.Rename(&Renaming{Key: args.Key, Name: old.Name})
	return nil
}

// Remove deletes a customer.
//
//helve:tool
//helve:before findByKey
//helve:undo putBack
func (s *Shop) Remove(key Key) { delete(s.Customers, key.ID) }

func (s *Shop) findByKey(ctx context.Context, key Key) (Customer, error) {
	return s.GetCustomer(ctx, key.ID)
}

func (s *Shop) putBack(customer Customer) { s.Customers[customer.ID] = customer }
