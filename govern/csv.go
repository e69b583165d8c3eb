package govern

import (
	"context"
	"encoding/csv"
	"io"
	"regexp"
	"strconv"
	"time"

	"github.com/helve/helve/internal/store"
)

var csvColumns = []string{
	"seq", "at", "kind", "outcome", "actor", "principal", "tool", "risk", "operation",
	"conversation", "callId", "arguments", "detail", "repairs", "durationNs", "mac", "damaged",
}

// ExportCSV is [Governor.Export] for a spreadsheet. Text that one could take for a formula
// gets an apostrophe before it, so only Export gives the records exactly.
func (g *Governor) ExportCSV(ctx context.Context, w io.Writer, f RecordFilter) error {
	out := csv.NewWriter(w)
	if err := out.Write(csvColumns); err != nil {
		return err
	}
	err := g.ledger.Log.Each(ctx, f.stored(), func(row *store.Record) error { return out.Write(recordOf(row).cells()) })
	if err != nil {
		return err
	}
	out.Flush()
	return out.Error()
}

// formulaStart finds where a cell could begin with a sign that starts a formula. That is also
// after a semicolon, a tab or a line break, since some spreadsheets split a row there. Of
// several such characters it finds the last, which is where the cell with the sign would begin.
var formulaStart = regexp.MustCompile(`(^|[;\t\r\n])([\v\f\p{Z}\p{Cf}"]*[-=+@－＝＋＠])`)

func (r Record) cells() []string {
	var at string
	if !r.At.IsZero() {
		at = r.At.Format(time.RFC3339Nano)
	}
	cells := []string{
		strconv.FormatInt(r.Seq, 10), at, string(r.Kind), r.Outcome, r.Actor, r.Principal, r.Tool, r.Risk, r.Operation,
		r.Conversation, r.CallID, r.Arguments, r.Detail, strconv.Itoa(r.Repairs), strconv.FormatInt(r.Duration.Nanoseconds(), 10),
		r.MAC, strconv.FormatBool(r.Damaged),
	}
	for i, cell := range cells {
		cells[i] = formulaStart.ReplaceAllString(cell, "$1'$2")
	}
	return cells
}
