package naming

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// MinShortened is the least limit within which Shorten can keep a verb and a noun.
const MinShortened = 24

// Rules and stored calls have the names that Shorten makes, so neither it nor these lists may change.
var (
	fillers = strings.Fields("a an the of for by in on at with")
	// verbs also has the words without which a name would say something else.
	verbs = strings.Fields("get list read watch search find create add set update replace patch put post delete remove " +
		"enable disable register cancel revoke run start stop all collection not or")
)

// What a word is worth, least first.
const (
	filler = iota
	repeated
	ordinary
	version
	noun
	verb
)

// Shorten fits a snake_case name into limit by leaving out its least telling words, and ends
// it with a short hash of the whole. Earlier words go first, since names tend to start with
// the group of an API and end with the thing. Words that are part of subject count as nouns.
func Shorten(name string, limit int, subject string) string {
	if len(name) <= limit {
		return name
	}
	hash := fmt.Sprintf("_%.2x", sha256.Sum256([]byte(name)))
	room := limit - len(hash)
	words := strings.Split(name, "_")
	worths := worthsOf(words, subject)

	length := len(name)
	for worth := filler; worth <= verb; worth++ {
		// The first word and the last always stay.
		for i := 1; i < len(words)-1 && length > room; i++ {
			if worths[i] == worth {
				length -= len(words[i]) + 1
				words[i] = ""
			}
		}
	}
	kept := strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), "_")
	return kept[:min(len(kept), room)] + hash
}

func worthsOf(words []string, subject string) []int {
	last := map[string]int{}
	for i, word := range words {
		last[word] = i
	}
	worths := make([]int, len(words))
	for i, word := range words {
		switch {
		case slices.Contains(fillers, word):
			worths[i] = filler
		case last[word] != i, word == words[0]:
			worths[i] = repeated
		case slices.Contains(verbs, word):
			worths[i] = verb
		case strings.ContainsAny(word, "0123456789"):
			worths[i] = version
		case len(word) > 2 && strings.Contains(subject, strings.TrimSuffix(word, "y")): // policy is in policies
			worths[i] = noun
		default:
			worths[i] = ordinary
		}
	}
	return worths
}
