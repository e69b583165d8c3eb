package console

import (
	"context"
	"strings"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/ledger"
)

// An operation is in the state "approved" whenever it waits for a worker. These are the words
// for a record of that state which no one's approval caused.
const (
	toBeRetried = "To be retried"
	queued      = "Queued"
)

// recordRow is a record of the audit log, as a page shows it.
type recordRow struct {
	govern.Record
	// Who is the actor without their credential, which is Via. It is empty if Helve acted.
	Who, Via string
	// IsAgent says that it was not the person who acted, but an agent on their behalf.
	IsAgent bool
	// TokenLabel is what the credential was named, if it is a token with a label.
	TokenLabel string
}

func (c *console) recordRows(ctx context.Context, records []govern.Record) (rows []recordRow, _ error) {
	tokens := map[string]*ledger.Credential{}
	for _, record := range records {
		row := recordRow{Record: record}
		row.Who, row.Via = splitActor(record.Actor)
		token, isKnown := tokens[row.Via]
		if !isKnown {
			var err error
			token, err = ledger.Of(c.Governor).Token(ctx, row.Via)
			if err != nil {
				return nil, err
			}
			tokens[row.Via] = token
		}
		row.IsAgent = row.Via == ledger.ViaProviderAsAgent
		if token != nil {
			row.IsAgent = token.Role == string(access.Agent)
			row.TokenLabel = token.Label
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// splitActor cuts at the last "via", since a user's id may hold one too.
func splitActor(actor string) (who, via string) {
	const joint = " via "
	at := strings.LastIndex(actor, joint)
	if at < 0 {
		return actor, ""
	}
	return actor[:at], actor[at+len(joint):]
}

// Label is the outcome in words.
func (r recordRow) Label() string {
	switch {
	case r.Outcome == string(govern.Approved) && r.Kind == govern.KindRun:
		return toBeRetried
	case r.Outcome == string(govern.Approved) && r.Kind == govern.KindCall:
		return queued
	}
	return words(r.Outcome)
}

// Tone is the class that colors the outcome.
func (r recordRow) Tone() string {
	switch r.Label() {
	case toBeRetried:
		return "warn"
	case queued:
		return "busy"
	}
	return tone(r.Outcome)
}
