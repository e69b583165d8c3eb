package helve

import (
	"fmt"
	"strings"
)

// Risk says what a tool can do, and so what must happen before it runs.
type Risk uint8

// The levels of risk, in rising order.
const (
	// Unrated claims nothing. Such a tool runs in a registry that has no
	// durable gate, and counts as R3 in selectors and under governance.
	Unrated Risk = iota
	R0           // informational
	R1           // read
	R2           // low-risk write: runs unless a rule says otherwise
	R3           // write: one person must approve
	R4           // high impact: two different people must approve
	R5           // forbidden: never runs and is not offered to models
)

// Effective returns R3 for Unrated, and any other risk as it is.
func (r Risk) Effective() Risk {
	if r == Unrated {
		return R3
	}
	return r
}

// IsRead reports whether r promises that a tool changes nothing.
func (r Risk) IsRead() bool { return r == R0 || r == R1 }

// String returns "R0" to "R5", or "unrated".
func (r Risk) String() string {
	if r == Unrated {
		return "unrated"
	}
	return fmt.Sprintf("R%d", r-R0)
}

// MarshalText returns the same text as String.
func (r Risk) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads what String returns, in either letter case.
func (r *Risk) UnmarshalText(text []byte) error {
	for level := Unrated; level <= R5; level++ {
		if strings.EqualFold(string(text), level.String()) {
			*r = level
			return nil
		}
	}
	return fmt.Errorf("%q is not a risk; use R0, R1, R2, R3, R4 or R5", text)
}
