// Package naming makes and checks the names of tools.
package naming

import (
	"crypto/sha256"
	"fmt"
	"path"
	"regexp"
	"strings"
	"unicode"
)

var valid = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]{0,63}$`)

// MaxLength is the length of the longest name.
const MaxLength = 64

// Fit shortens a name that is longer than limit, by replacing its end with a hash of the whole.
func Fit(name string, limit int) string {
	if len(name) <= limit {
		return name
	}
	return fmt.Sprintf("%s_%.4x", name[:limit-9], sha256.Sum256([]byte(name)))
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9_-]`)

// Legal replaces each character that a tool's name cannot have.
func Legal(name string) string {
	name = Fit(notInName.ReplaceAllString(name, "_"), MaxLength)
	if Check(name) != nil {
		name = Fit("_"+name, MaxLength)
	}
	return name
}

// MatchesGlob reports whether a glob matches a tool's name, or its former name if it has one.
func MatchesGlob(glob, name, formerName string) bool {
	matched, _ := path.Match(glob, name)
	if !matched && formerName != "" {
		matched, _ = path.Match(glob, formerName)
	}
	return matched
}

// Check reports why name cannot be a tool's name, if it cannot.
func Check(name string) error {
	if !valid.MatchString(name) {
		return fmt.Errorf("%q is not a valid tool name; use 1 to 64 ASCII letters, digits, _ or -, starting with a letter or _", name)
	}
	return nil
}

// Snake returns an identifier in snake_case: GetCRMSummary as get_crm_summary.
func Snake(identifier string) string { return strings.ToLower(strings.Join(Words(identifier), "_")) }

// Words splits text at anything that is not a letter or digit, and inside
// camelCase. The plural of an initialism, as in ListIDs, stays one word.
func Words(text string) []string {
	var words []string
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) }
	for field := range strings.FieldsFuncSeq(text, separates) {
		if !strings.ContainsFunc(field, unicode.IsUpper) {
			words = append(words, field)
			continue
		}
		runes := []rune(field)
		start := 0
		for i := 1; i < len(runes); i++ {
			if startsWord(runes, i) {
				words = append(words, string(runes[start:i]))
				start = i
			}
		}
		words = append(words, string(runes[start:]))
	}
	return words
}

func startsWord(runes []rune, i int) bool {
	lowerAt := func(i int) bool { return i < len(runes) && unicode.IsLower(runes[i]) }
	switch {
	case !unicode.IsUpper(runes[i]):
		return false
	case !unicode.IsUpper(runes[i-1]):
		return true
	}
	// In a run of capitals, the last starts a word (CRMSummary), unless only a plural s follows (IDs).
	return lowerAt(i+1) && (runes[i+1] != 's' || lowerAt(i+2))
}
