package govern

import (
	"context"
	"time"
)

// Usage sums up one tool's records in one hour, over all processes.
type Usage struct {
	Hour time.Time `json:"hour"`
	// Tool is empty for calls to tools that do not exist.
	Tool     string `json:"tool"`
	Calls    int64  `json:"calls"`
	Failures int64  `json:"failures"`
	Repairs  int64  `json:"repairs"`
	// Runs is how often the tool ran, and Duration how long in all.
	Runs     int64         `json:"runs"`
	Duration time.Duration `json:"durationNs"`
}

// Usage returns the sums for each hour that ends after a time, oldest first.
func (g *Governor) Usage(ctx context.Context, since time.Time) (sums []Usage, _ error) {
	rows, err := g.ledger.Log.Usage(ctx, since.Truncate(time.Hour).UnixMicro())
	for _, u := range rows {
		sums = append(sums, Usage{
			Hour:     time.UnixMicro(u.Hour).UTC(),
			Tool:     u.Tool,
			Calls:    u.Calls,
			Failures: u.Failures,
			Repairs:  u.Repairs,
			Runs:     u.Runs,
			Duration: time.Duration(u.Duration) * time.Microsecond,
		})
	}
	return sums, err
}
