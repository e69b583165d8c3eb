package search

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// phrase is the stems of one or more words.
type phrase []string

func newPhrase(text string) phrase {
	stems := words(text)
	for i, word := range stems {
		stems[i] = stem(word)
	}
	return stems
}

// thesaurus has what else a query may mean. It is keyed by the first word of what is said.
type thesaurus map[string][]synonym

type synonym struct {
	said  []string
	means []phrase
}

func (t thesaurus) add(said []string, means []phrase) {
	if len(said) > 0 {
		t[said[0]] = append(t[said[0]], synonym{said, means})
	}
}

// at returns the meanings of the words with which a list begins.
func (t thesaurus) at(list []string) (means []phrase) {
	for _, s := range t[list[0]] {
		if len(s.said) <= len(list) && slices.Equal(s.said, list[:len(s.said)]) {
			means = append(means, s.means...)
		}
	}
	return means
}

// general is the vocabulary, ready for use. It goes by words as they are written, since
// their stems would take "closed" for "close" and "settings" for "set".
var general = sync.OnceValue(func() (g struct{ reading, writing, common thesaurus }) {
	g.reading = newThesaurus(readingVerbs)
	g.writing = newThesaurus(writingVerbs)
	g.common = newThesaurus(commonSynonyms)
	return g
})

func newThesaurus(table map[string]string) thesaurus {
	t := thesaurus{}
	for _, saids := range slices.Sorted(maps.Keys(table)) {
		var means []phrase
		for text := range strings.SplitSeq(table[saids], ",") {
			means = append(means, newPhrase(text))
		}
		for said := range strings.SplitSeq(saids, ",") {
			t.add(words(said), means)
		}
	}
	return t
}

// WithSynonyms makes each of the words find the others, as with "client" and "customer".
// One can be a phrase, as with "PO" and "purchase order". A lone string is a list of words.
func WithSynonyms(same ...string) Option {
	if len(same) == 1 {
		same = words(same[0])
	}
	var phrases []phrase
	for _, text := range same {
		phrases = append(phrases, newPhrase(text))
	}
	return func(s *settings) {
		for _, said := range phrases {
			s.synonyms.add(said, phrases)
		}
	}
}
