package console

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/helve/helve/internal/jsontree"
)

// This file finds the secrets in JSON that a person has typed. The text need not parse, so a
// secret is known by the key before it. Where its end is unclear, more is hidden rather than less.

var (
	// beforeValue matches what follows a key. The colon may be missing.
	beforeValue = regexp.MustCompile(`[:=]\s*|"\s+`)
	// afterValue matches what can follow a whole value: the end, a closing bracket, or the next key.
	afterValue = regexp.MustCompile(`^\s*(?:,?\s*$|,?\s*[}\]](?:[\s,}\]]|$)|,?\s*"[^"]*"\s*:|,\s*["']?[\w-]+["']?\s*:)`)
	// nextKey matches where a value that does not parse has surely ended.
	nextKey = regexp.MustCompile(`,\s*"[\w-]+"\s*:|\s*}?\s*$`)
	// secretMark matches what stands in a secret's place.
	secretMark = regexp.MustCompile(`"\[secret \d+\]"`)
)

// span is a part of a text, by its offsets.
type span struct{ start, end int }

// findSecrets returns the values of the keys that may be secret.
func findSecrets(text string, keys schemaKeys) (spans []span) {
	done := 0
	for _, match := range beforeValue.FindAllStringIndex(text, -1) {
		start := match[1]
		if start < done || start == len(text) || strings.ContainsAny(text[start:start+1], ":=,}]") {
			continue
		}
		quoted, word := keyBefore(text[:start])
		if keys.mayBeSecret(quoted) || keys.mayBeSecret(word) {
			done = valueEnd(text, start)
			spans = append(spans, span{start, done})
		}
	}
	return spans
}

// keyBefore returns the key at the end of a text in two readings: back to a quote, and as a bare word.
func keyBefore(text string) (quoted, word string) {
	const longest = 256
	text = strings.TrimRightFunc(text, unicode.IsSpace)
	text = strings.TrimRight(text[max(len(text)-longest, 0):], " \t\n:=\"'\\")
	quoted = text[strings.LastIndex(text, `"`)+1:]
	if unescaped, err := jsontree.Parse(`"` + quoted + `"`); err == nil {
		quoted = unescaped.Text
	}
	isInWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' }
	return quoted, text[len(strings.TrimRightFunc(text, isInWord)):]
}

func valueEnd(text string, start int) int {
	end := jsontree.SkipValue(text, start, jsontree.DefaultDepth)
	if end > 0 && afterValue.MatchString(text[end:]) {
		return end
	}
	if strings.ContainsAny(text[start:start+1], "{[") { // the next key may be inside it
		return len(text)
	}
	return start + nextKey.FindStringIndex(text[start:])[0]
}

// hideSecrets puts a numbered mark in place of each span, and returns what it took out.
func hideSecrets(text string, spans []span) (shown string, kept map[string]string) {
	kept = map[string]string{}
	isTaken := map[string]bool{} // by a mark whose secret is lost
	for _, mark := range secretMark.FindAllString(text, -1) {
		isTaken[mark] = true
	}
	var b strings.Builder
	done, number := 0, 0
	for _, s := range spans {
		value := text[s.start:s.end]
		if isTaken[value] {
			continue
		}
		mark := ""
		for mark == "" || isTaken[mark] {
			number++
			mark = fmt.Sprintf(`"[secret %d]"`, number)
		}
		b.WriteString(text[done:s.start])
		kept[placeOf(b.String(), mark)] = value
		b.WriteString(mark)
		done = s.end
	}
	b.WriteString(text[done:])
	return b.String(), kept
}

// placeOf names a mark together with its key. A mark that is moved to another key then stands
// for nothing, so it cannot carry its secret into an argument that is shown.
func placeOf(before, mark string) string {
	_, word := keyBefore(before)
	return word + " " + mark
}

// restoreSecrets undoes hideSecrets. It reports false if a mark is left. A mark can also move
// to a key that is surely secret, as when the key's spelling is corrected.
func restoreSecrets(shown string, kept map[string]string, keys schemaKeys) (text string, isWhole bool) {
	places := map[string]string{} // by their marks
	for place := range kept {
		places[secretMark.FindString(place)] = place
	}
	var b strings.Builder
	done := 0
	for _, match := range secretMark.FindAllStringIndex(shown, -1) {
		before, mark := shown[:match[0]], shown[match[0]:match[1]]
		place, isKept := places[mark]
		key, _ := keyBefore(before)
		if isKept && (place == placeOf(before, mark) || keys.isSecret(key)) {
			delete(places, mark) // or copies of a mark could make a small form into a huge text
			b.WriteString(shown[done:match[0]] + kept[place])
			done = match[1]
		}
	}
	b.WriteString(shown[done:])
	return b.String(), !secretMark.MatchString(b.String())
}
