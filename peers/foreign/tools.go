// Package foreign has a tool with the common types of other modules.
package foreign

import (
	"net/url"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/shopspring/decimal"
	"gorm.io/gorm"
)

//go:generate go tool helvegen

//helve:types sql

// Order has a field of each type.
type Order struct {
	gorm.Model
	Total    decimal.Decimal     `json:"total"`
	Discount decimal.NullDecimal `json:"discount"`
	Buyer    uuid.UUID           `json:"buyer"`
	Seller   uuid.NullUUID       `json:"seller"`
	Page     url.URL             `json:"page"`
	Receipt  *url.URL            `json:"receipt"`
	Note     pgtype.Text         `json:"note" helve:"type=string,max=5"`
	Placed   pgtype.Timestamp    `json:"placed"`
	Paid     pgtype.Timestamptz  `json:"paid"`
	Weights  []pgtype.Float8     `json:"weights"`
	Place    pgtype.Point        `json:"place"`
}

// Echo returns an order.
//
//helve:tool risk=R0
func Echo(order Order) Order { return order }

// Clock returns a time of day.
//
//helve:tool risk=R0
func Clock(at pgtype.Time) pgtype.Time { return at }
