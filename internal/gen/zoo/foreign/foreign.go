// Package foreign has types that the zoo uses from another package.
package foreign

import "strconv"

// Color is an enum from another package.
type Color string

// The colors.
const (
	Red   Color = "red"
	Green Color = "green"
)

// Address has parts that no other package can name.
type Address struct {
	stamp
	// Street is the street and number.
	Street string  `json:"street"`
	Color  Color   `json:"color,omitempty"` // paint of the door
	Geo    *point  `json:"geo"`
	Route  []point `json:"route,omitempty"`
}

type stamp struct {
	Version uint8 `json:"version" helve:"default=1"`
}

type point struct {
	Lat float64 `json:"lat" helve:"min=-90,max=90"`
}

// Show is a converter from another package.
func Show(n int) string { return "#" + strconv.Itoa(n) }
