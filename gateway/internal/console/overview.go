package console

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/auditlog"
	"github.com/helve/helve/internal/ledger"
)

// seesUsage reports whether a caller may see sums that cover all people and all tools.
func seesUsage(c access.Caller) bool { return c.SeesAll() && c.IsUnconfined() }

// period is a span that the overview can cover, as so many columns of a step each.
type period struct {
	Key, Label string
	step       time.Duration
	columns    int
}

var periods = []period{
	{"day", "24 hours", time.Hour, 24},
	{"week", "7 days", 6 * time.Hour, 28},
	{"month", "30 days", 24 * time.Hour, 30},
}

// sums is the usage of one tool, of one column or of everything.
type sums govern.Usage

func (s *sums) add(u govern.Usage) {
	s.Calls += u.Calls
	s.Failures += u.Failures
	s.Repairs += u.Repairs
	s.Runs += u.Runs
}

// chart is the overview's figures. Lengths are percentages, so it fits any screen unscaled.
type chart struct {
	Period  period
	Periods []period
	Total   sums
	Columns []sums
	Tools   []sums
	// Top is the top of the columns' axis, and Most the longest bar of each measure.
	Top  int64
	Most struct{ Calls, Failures, Repairs int64 }
	auditlog.Summary
}

func (c *console) overview(w http.ResponseWriter, r *http.Request) error {
	if !seesUsage(access.From(r.Context())) {
		return refusal{http.StatusForbidden, "The overview is for an approver or an admin whose token is not limited to some tools."}
	}
	p := periods[max(slices.IndexFunc(periods, func(p period) bool { return p.Key == r.URL.Query().Get("period") }), 0)]
	start := time.Now().UTC().Truncate(p.step).Add(-time.Duration(p.columns-1) * p.step)
	usage, err := c.Governor.Usage(r.Context(), start)
	if err != nil {
		return err
	}
	data := newChart(p, start, usage)
	data.Summary, err = ledger.Of(c.Governor).Log.Summarize(r.Context(), start)
	if err != nil {
		return err
	}
	c.render(w, r, http.StatusOK, page{Name: "overview", Section: "overview", Title: "Overview", Data: data})
	return nil
}

func newChart(p period, start time.Time, usage []govern.Usage) chart {
	c := chart{Period: p, Periods: periods, Columns: make([]sums, p.columns), Top: 2}
	tools := map[string]sums{}
	for _, u := range usage {
		if u.Hour.Before(start) {
			continue
		}
		c.Total.add(u)
		c.Columns[min(int(u.Hour.Sub(start)/p.step), p.columns-1)].add(u) // another replica's clock may be ahead
		tool := tools[u.Tool]
		tool.Tool = u.Tool
		tool.add(u)
		tools[u.Tool] = tool
	}
	for i, column := range c.Columns {
		c.Columns[i].Hour = start.Add(time.Duration(i) * p.step)
		c.Top = max(c.Top, roundUp(max(column.Calls, column.Failures)))
	}
	c.Tools = slices.SortedFunc(maps.Values(tools), func(a, b sums) int {
		return cmp.Or(cmp.Compare(b.Calls, a.Calls), cmp.Compare(a.Tool, b.Tool))
	})
	for _, t := range c.Tools {
		c.Most.Calls = max(c.Most.Calls, t.Calls)
		c.Most.Failures = max(c.Most.Failures, t.Failures)
		c.Most.Repairs = max(c.Most.Repairs, t.Repairs)
	}
	return c
}

// roundUp returns a round number, no less than n, whose half is whole.
func roundUp(n int64) int64 {
	step := int64(2)
	for step*10 < n {
		step *= 10
	}
	return (n + step - 1) / step * step
}

// Share returns the length of a bar.
func (chart) Share(part, whole int64) string {
	return percent(float64(part) / float64(max(whole, 1)))
}

// Half returns the middle of the axis.
func (c chart) Half() int64 { return c.Top / 2 }

// Y returns where the column of a count begins, from the top.
func (c chart) Y(n int64) string { return c.Share(c.Top-n, c.Top) }

// X returns where a column begins.
func (c chart) X(i int) string { return percent((float64(i) + 0.15) / float64(len(c.Columns))) }

// Width returns that of a column.
func (c chart) Width() string { return percent(0.7 / float64(len(c.Columns))) }

// Tick returns the label under a column. Only four have one, which fits a phone.
func (c chart) Tick(i int) string {
	switch {
	case i%((len(c.Columns)+3)/4) != 0:
		return ""
	case c.Period.step == time.Hour:
		return c.Columns[i].Hour.Format("15:04")
	}
	return c.Columns[i].Hour.Format("Jan 2")
}

func percent(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) }
