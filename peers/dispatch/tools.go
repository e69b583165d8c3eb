// Package dispatch measures one call, from argument bytes to result text, in
// Helve and in other libraries. All of them run the same three functions.
package dispatch

import (
	"context"
	"time"
)

//go:generate go tool helvegen

// WeatherQuery is the small workload.
type WeatherQuery struct {
	City string `json:"city" helve:"min=1,max=100"`
	Unit string `json:"unit" helve:"enum=celsius|fahrenheit"`
	Days int    `json:"days" helve:"min=1,max=14"`
}

// Weather is its result.
type Weather struct {
	City        string  `json:"city"`
	Temperature float64 `json:"temperature"`
	Summary     string  `json:"summary"`
}

// Followup is the medium workload, and its result.
type Followup struct {
	CustomerID    int64     `json:"customer_id" helve:"min=1"`
	Title         string    `json:"title" helve:"min=1,max=120"`
	Notes         string    `json:"notes" helve:"max=2000"`
	Priority      string    `json:"priority" helve:"enum=low|normal|high"`
	DueAt         time.Time `json:"due_at"`
	Tags          []string  `json:"tags" helve:"max=10,item_max=32"`
	Contact       Contact   `json:"contact"`
	RemindMinutes *int      `json:"remind_minutes,omitempty" helve:"min=0,max=10080"`
}

// Contact is part of a Followup.
type Contact struct {
	Name  string `json:"name" helve:"max=100"`
	Email string `json:"email" helve:"max=254"`
	Phone string `json:"phone,omitempty" helve:"max=32"`
}

// Batch is the large workload.
type Batch struct {
	CustomerID int64      `json:"customer_id" helve:"min=1"`
	Items      []Followup `json:"items" helve:"min=1,max=500"`
}

// Created is its result.
type Created struct {
	IDs []int64 `json:"ids"`
}

// GetWeather returns a forecast.
//
//helve:tool
func GetWeather(_ context.Context, in WeatherQuery) (Weather, error) {
	return Weather{City: in.City, Temperature: 18.5, Summary: "Partly cloudy"}, nil
}

// CreateFollowup returns its input.
//
//helve:tool
func CreateFollowup(_ context.Context, in Followup) (Followup, error) { return in, nil }

// BatchCreateFollowups returns an id for each item.
//
//helve:tool
func BatchCreateFollowups(_ context.Context, in Batch) (Created, error) {
	ids := make([]int64, len(in.Items))
	for i := range in.Items {
		ids[i] = in.Items[i].CustomerID
	}
	return Created{ids}, nil
}
