// Package suggest finds the name that someone probably meant.
package suggest

import (
	"strconv"
	"strings"
	"unicode"
)

// maxLength is the longest name that gets a suggestion, which bounds the work on a huge one.
const maxLength = 128

// Closest returns the candidate nearest to name, or "" if none is near. Letter
// case and separators do not count. The first of equally near ones wins.
func Closest(name string, candidates []string) string {
	if len(name) > maxLength {
		return ""
	}
	given := fold(name)
	allowed := min(len(given)/3, 4)
	best, bestCost := "", allowed+2
	for _, candidate := range candidates {
		folded := fold(candidate)
		cost := Distance(given, folded, allowed)
		if cost > allowed && !overlaps(string(given), string(folded)) {
			continue
		}
		if cost < bestCost {
			best, bestCost = candidate, cost
		}
	}
	return best
}

// Hint returns `; did you mean "x"?`, or "" if no candidate is near.
func Hint(name string, candidates []string) string {
	if best := Closest(name, candidates); best != "" {
		return "; did you mean " + strconv.Quote(best) + "?"
	}
	return ""
}

// overlaps reports whether one name contains the other, and that one is long enough to mean something.
func overlaps(a, b string) bool {
	return min(len(a), len(b)) >= 4 && (strings.Contains(a, b) || strings.Contains(b, a))
}

func fold(s string) []rune {
	var folded []rune
	for _, r := range s {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			folded = append(folded, unicode.ToLower(r))
		}
	}
	return folded
}

// Distance counts the insertions, deletions, replacements and swaps of
// neighbours that turn a into b. Any count above limit is returned as limit+1.
func Distance(a, b []rune, limit int) int {
	if max(len(a)-len(b), len(b)-len(a)) > limit {
		return limit + 1
	}
	// Only three rows of the table are kept: a swap looks two rows back.
	n := len(b) + 1
	rows := make([]int, 3*n)
	older, old, row := rows[:n], rows[n:2*n], rows[2*n:]
	for j := range old {
		old[j] = j
	}
	for i := 1; i <= len(a); i++ {
		row[0] = i
		least := i
		for j := 1; j < n; j++ {
			replace := old[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(replace, old[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
			least = min(least, row[j])
		}
		if least > limit {
			return limit + 1
		}
		older, old, row = old, row, older
	}
	return min(old[len(b)], limit+1)
}
