package govern

import (
	"context"
	"database/sql"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/store"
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
func (g *Governor) Usage(ctx context.Context, since time.Time) ([]Usage, error) {
	return store.All(ctx, g.db, func(rows *sql.Rows) (u Usage, err error) {
		var hour int64
		err = rows.Scan(&hour, &u.Tool, &u.Calls, &u.Failures, &u.Repairs, &u.Runs, &u.Duration)
		u.Hour, u.Duration = time.UnixMicro(hour).UTC(), u.Duration*time.Microsecond
		return u, err
	}, `SELECT hour, tool, calls, failures, repairs, runs, duration FROM helve_usage WHERE hour >= $1 ORDER BY hour, tool`, since.Truncate(time.Hour).UnixMicro())
}

func (t *txn) countUsage() error {
	sums := map[string]Usage{}
	for _, r := range t.records {
		if r.Kind != KindCall && r.Duration == 0 {
			continue
		}
		if r.Outcome == string(helve.CodeUnknownTool) {
			r.Tool = "" // a model can make up any number of names
		}
		u := sums[r.Tool]
		if r.Kind == KindCall {
			u.Calls, u.Repairs = u.Calls+1, u.Repairs+int64(r.Repairs)
		}
		if r.Duration > 0 {
			u.Runs, u.Duration = u.Runs+1, u.Duration+r.Duration
		}
		switch State(r.Outcome) {
		case "ok", "repeated", "late", Pending, Approved, Running, Succeeded:
		default:
			u.Failures++
		}
		sums[r.Tool] = u
	}
	for tool, u := range sums {
		_, err := t.ExecContext(t.ctx, `INSERT INTO helve_usage AS u (hour, tool, calls, failures, repairs, runs, duration) VALUES ($1, $2, $3, $4, $5, $6, $7)
			ON CONFLICT (hour, tool) DO UPDATE SET calls = u.calls + excluded.calls, failures = u.failures + excluded.failures,
				repairs = u.repairs + excluded.repairs, runs = u.runs + excluded.runs, duration = u.duration + excluded.duration`,
			t.now.Truncate(time.Hour).UnixMicro(), tool, u.Calls, u.Failures, u.Repairs, u.Runs, u.Duration.Microseconds())
		if err != nil {
			return err
		}
	}
	return nil
}
