package routers

import (
	"net/http"

	echo4 "github.com/labstack/echo/v4"
	"github.com/labstack/echo/v5"
)

// Rename is read from a path and a JSON body.
type Rename struct {
	ID   int    `param:"id" json:"-"`
	Name string `json:"name" validate:"required"`
}

// RenameShelf renames a shelf.
//
//helve:tool
//helve:route PUT /shelves/:id
//helve:param id type=integer
//helve:body Rename
func RenameShelf(c echo4.Context) error {
	var in Rename
	if err := c.Bind(&in); err != nil {
		return err
	}
	return c.JSON(http.StatusOK, []any{in.ID, in.Name})
}

// Lookup is read from a path and a query.
type Lookup struct {
	Aisle int      `param:"aisle"`
	Tags  []string `query:"tag"`
}

// FindShelves finds shelves.
//
//helve:tool
//helve:route GET /aisles/:aisle/shelves
//helve:param lookup type=Lookup
func FindShelves(c *echo.Context) error {
	var in Lookup
	if err := c.Bind(&in); err != nil {
		return err
	}
	return c.JSON(http.StatusOK, in)
}
