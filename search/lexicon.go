package search

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"

	"github.com/helve/helve/internal/suggest"
)

// term is what is counted: the stem of a word, or two stems that stand together.
type term int

// unknownTerm stands for a word of a query that no tool has.
const unknownTerm term = -1

// lexicon knows the terms of a catalog.
type lexicon struct {
	words map[string]term
	stems map[string]term
	pairs map[[2]term]term
	kinds []termKind

	sorted   []string            // the stems
	misspelt map[string][]string // the words, by each way to drop one letter
}

type termKind uint8

const (
	plainTerm termKind = iota
	stopTerm           // a word like "the", which tells little
	pairTerm
)

// minRelated is the length below which a word is too short to guess from.
const minRelated = 4

func newLexicon() *lexicon {
	return &lexicon{words: map[string]term{}, stems: map[string]term{}, pairs: map[[2]term]term{}, misspelt: map[string][]string{}}
}

func (l *lexicon) add(kind termKind) term {
	l.kinds = append(l.kinds, kind)
	return term(len(l.kinds) - 1)
}

func (l *lexicon) isWord(t term) bool { return l.kinds[t] == plainTerm }

func stem(word string) string {
	if !isASCII(word) || len(word) > 40 {
		return word
	}
	return english.Stem(word, false)
}

// learn appends the terms of a text.
func (l *lexicon) learn(terms []term, text string) []term {
	for _, word := range words(text) {
		t, known := l.words[word]
		if !known {
			root := stem(word)
			t, known = l.stems[root]
			if !known {
				t = l.add(plainTerm)
				if english.IsStopWord(word) {
					l.kinds[t] = stopTerm
				}
			}
			l.words[word], l.stems[root] = t, t
		}
		terms = append(terms, t)
	}
	return terms
}

// learnPairs appends a term for each two neighbours.
func (l *lexicon) learnPairs(pairs, terms []term) []term {
	l.neighbours(terms, func(pair [2]term) {
		if _, known := l.pairs[pair]; !known {
			l.pairs[pair] = l.add(pairTerm)
		}
		pairs = append(pairs, l.pairs[pair])
	})
	return pairs
}

// neighbours calls found for each two adjacent terms. It ignores their order and stop
// words, so that "area of a circle" matches circle_area.
func (l *lexicon) neighbours(terms []term, found func([2]term)) {
	last := unknownTerm
	for _, t := range terms {
		if t != unknownTerm && !l.isWord(t) {
			continue
		}
		if last != unknownTerm && t != unknownTerm {
			found([2]term{min(last, t), max(last, t)})
		}
		last = t
	}
}

func (l *lexicon) finish() {
	l.sorted = slices.Sorted(maps.Keys(l.stems))
	for word := range l.words {
		for _, short := range shortenings(word) {
			l.misspelt[short] = append(l.misspelt[short], word)
		}
	}
}

// shortenings returns a word as it is and with each letter dropped. Two words
// that are one typo apart have one in common.
func shortenings(word string) []string {
	runes := []rune(word)
	if len(runes) < minRelated || len(runes) > 40 || slices.ContainsFunc(runes, unicode.IsDigit) {
		return nil
	}
	all := []string{word}
	for i := range runes {
		all = append(all, string(runes[:i])+string(runes[i+1:]))
	}
	return all
}

// corrections returns the terms of the words that are one typo away.
func (l *lexicon) corrections(word string) (terms []term) {
	for _, short := range shortenings(word) {
		for _, candidate := range l.misspelt[short] {
			if suggest.Distance([]rune(word), []rune(candidate), 1) <= 1 {
				terms = append(terms, l.words[candidate])
			}
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// relatives returns the terms that a stem begins with or that begin with it, which
// catches abbreviations and what the stemmer keeps apart.
func (l *lexicon) relatives(root string) (terms []term) {
	const most = 8
	for end := minRelated; end < min(len(root), 40); end++ {
		if t, known := l.stems[root[:end]]; known && l.isWord(t) {
			terms = append(terms, t)
		}
	}
	if len(root) < minRelated {
		return terms
	}
	i, _ := slices.BinarySearch(l.sorted, root+"\x00") // the first stem after root itself
	for ; i < len(l.sorted) && len(terms) < most && strings.HasPrefix(l.sorted[i], root); i++ {
		terms = append(terms, l.stems[l.sorted[i]])
	}
	return terms
}
