package policy

import "time"

// MaxGrant is how long a grant can last.
const MaxGrant = 7 * 24 * time.Hour
