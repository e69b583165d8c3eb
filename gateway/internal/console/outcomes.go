package console

import (
	"cmp"
	"slices"

	"github.com/helve/helve/internal/auditlog"
)

// outcomeCount is how many calls came to one end.
type outcomeCount struct {
	Label, Tone string
	Count       int64
}

// outcomeLabels has the outcomes whose own name would mislead in a count of calls.
var outcomeLabels = map[string]string{
	"ok":                      "Answered at once",
	"pending":                 "Waiting for approval",
	"approved":                "Waiting to run",
	"denied":                  "Denied by a rule, or withdrawn",
	"unknown":                 "Outcome unknown",
	auditlog.DeniedByPerson:   "Denied by a person",
	auditlog.CanceledByPerson: "Canceled by a person",
	auditlog.EditedByPerson:   "Replaced by a person's edit",
	auditlog.ReadByHelve:      "Read by Helve for a preview",
}

// ByKind returns the count of each outcome, the commonest first.
func (c chart) ByKind() (counts []outcomeCount) {
	uncounted := c.Total.Calls
	for outcome, n := range c.Outcomes {
		counts = append(counts, outcomeCount{cmp.Or(outcomeLabels[outcome], words(outcome)), tone(outcome), n})
		uncounted -= n
	}
	slices.SortFunc(counts, func(a, b outcomeCount) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Label, b.Label))
	})
	// The total comes from sums by the hour, which outlast the records.
	if uncounted > 0 && c.CutAt.IsZero() {
		counts = append(counts, outcomeCount{"Record pruned or damaged", "plain", uncounted})
	}
	return counts
}
