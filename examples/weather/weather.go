// Package weather has the tool that the examples for model APIs offer.
package weather

import (
	"fmt"
	"strings"
)

//go:generate go tool helvegen

// Question is what the examples ask.
const Question = "Is July warmer in Oslo or in Lima?"

// Climate is what a month is like.
type Climate struct {
	Celsius int `json:"celsius"`
}

var means = map[string][12]int{
	"oslo": {-3, -2, 1, 6, 11, 15, 18, 17, 12, 7, 2, -2},
	"lima": {23, 24, 23, 21, 19, 18, 17, 17, 17, 18, 19, 21},
}

// GetClimate gives a city's rough mean temperature in a month.
//
//helve:tool risk=R0
//helve:param city "the city's English name"
//helve:param month "1 for January" min=1 max=12
func GetClimate(city string, month int) (Climate, error) {
	year, ok := means[strings.ToLower(city)]
	if !ok {
		return Climate{}, fmt.Errorf("there are no records for %q, only for Oslo and Lima", city)
	}
	return Climate{year[month-1]}, nil
}
