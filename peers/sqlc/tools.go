// Package sqlc makes tools of sqlc's output, for pgx and for database/sql.
package sqlc

import (
	"context"

	"github.com/helve/helve/peers/sqlc/pgxdb"
	"github.com/helve/helve/peers/sqlc/sqldb"
)

//go:generate go tool helvegen

//helve:types sql

// Pilots offers some of the generated queries.
//
//helve:tool prefix=pilots_
//helve:method ListPilots "Lists the pilots." risk=R1
//helve:method GetPilot risk=R1
//helve:method FindByBio "Finds pilots by their biography." risk=R1
//helve:method CreatePilot "Adds a pilot." risk=R2
//helve:method DeletePilot "Removes a pilot." risk=R4
//helve:method SetBio "Changes a pilot's biography."
//helve:before GetPilot
//helve:undo restoreBio
type Pilots struct{ *pgxdb.Queries }

func (p Pilots) restoreBio(ctx context.Context, before pgxdb.Pilot) error {
	return p.SetBio(ctx, pgxdb.SetBioParams{ID: before.ID, Bio: before.Bio})
}

// Crew offers the same through database/sql, and through sqlc's interface.
//
//helve:tool prefix=crew_
//helve:method ListPilots "Lists the pilots." risk=R1
//helve:method GetPilot risk=R1
//helve:method FindByBio "Finds pilots by their biography." risk=R1
//helve:method CreatePilot "Adds a pilot." risk=R2
//helve:method DeletePilot "Removes a pilot." risk=R4
//helve:method SetBio "Changes a pilot's biography."
//helve:before GetPilot
//helve:undo restoreBio
type Crew struct{ sqldb.Querier }

func (c Crew) restoreBio(ctx context.Context, before sqldb.Pilot) error {
	return c.SetBio(ctx, sqldb.SetBioParams{ID: before.ID, Bio: before.Bio})
}
