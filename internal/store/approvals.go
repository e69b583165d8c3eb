package store

import (
	"context"
	"fmt"
	"unicode/utf8"
)

// recentApprovals is how many of the newest records of each kind of approval are searched.
const recentApprovals = 1000

// ApprovedInVain returns the ids of operations that someone has lately approved, and that have
// failed or been denied since a time. The newest come first. The columns that it reads are not
// authenticated, so the caller must check each operation.
func (db *DB) ApprovedInVain(ctx context.Context, person string, since int64, limit int) ([]string, error) {
	// "signed" is an approval that was not the last one needed.
	const recent = "SELECT * FROM (SELECT operation, actor FROM helve_audit WHERE outcome = '%s' ORDER BY seq DESC LIMIT %d) AS %[1]s"
	approvals := fmt.Sprintf(recent, "approved", recentApprovals) + " UNION ALL " + fmt.Sprintf(recent, "signed", recentApprovals)
	// CROSS JOIN has SQLite start from the approvals, and not from all operations that ever failed.
	text := `SELECT o.id FROM (` + approvals + `) AS a CROSS JOIN helve_ops o
		WHERE o.id = a.operation AND (a.actor = $1 OR substr(a.actor, 1, $2) = $3)
			AND o.state IN ('failed', 'denied') AND o.updated_at >= $4
		GROUP BY o.id, o.seq ORDER BY o.seq DESC LIMIT $5`
	actor := Clean(person)
	return query(ctx, db, column[string], text, actor, utf8.RuneCountInString(actor+viaJoint), actor+viaJoint, since, limit)
}
