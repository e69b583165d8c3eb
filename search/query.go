package search

import (
	"cmp"
	"maps"
	"slices"
	"unicode"

	"github.com/kljensen/snowball/english"
)

// The weights of a query's terms. An ordinary word weighs 1, as does a user's synonym.
const (
	stopWeight       = 0.3
	numberWeight     = 0.3 // a number is more often an argument than a topic
	correctionWeight = 0.7
	relativeWeight   = 0.5
	pairWeight       = 0.3
	synonymWeight    = 0.7
)

// effect is whether a tool reads or writes, or which of the two a query asks for.
type effect uint8

const (
	unknownEffect effect = iota
	reads
	writes
)

// query is a query as an index understands it.
type query struct {
	// choices has an entry for each term that is asked for, in the order of their ideas.
	choices []choice
	// verb is the idea that says what to do, unless the effect is unknown.
	verb   int
	effect effect
}

// choice is one way to say an idea: a word itself, a synonym or a correction. A tool
// scores once for each idea, so it gains nothing by having several words for it.
type choice struct {
	term   term
	weight float32
	idea   int
}

// queryReader collects the choices of a query.
type queryReader struct {
	*lexicon
	byTerm map[term]choice
	ideas  int
}

func (l *lexicon) readQuery(text string, own thesaurus) query {
	all := words(text)
	stems := newPhrase(text)
	r := queryReader{lexicon: l, byTerm: map[term]choice{}, ideas: len(all)}
	verbAt, verbs, effect := findVerb(all)
	var sequence []term
	for i, word := range all {
		t, isTopic := r.askWord(i, word, stems[i])
		if t != unknownTerm || isTopic {
			sequence = append(sequence, t)
		}
		// "follow up" may be written as one word.
		if i > 0 {
			if t, known := l.stems[stem(all[i-1]+word)]; known && l.isWord(t) {
				r.ask(r.newIdea(), 1, t)
			}
		}
	}
	r.askPhrases(verbAt, synonymWeight, verbs)
	for i := range all {
		r.askPhrases(i, 1, own.at(stems[i:]))
		r.askPhrases(i, synonymWeight, general().common.at(all[i:]))
	}
	l.neighbours(sequence, func(pair [2]term) {
		if t, known := l.pairs[pair]; known {
			r.ask(r.newIdea(), pairWeight, t)
		}
	})
	choices := slices.SortedFunc(maps.Values(r.byTerm), func(a, b choice) int {
		return cmp.Or(cmp.Compare(a.idea, b.idea), cmp.Compare(a.term, b.term))
	})
	return query{choices: choices, verb: verbAt, effect: effect}
}

// findVerb returns the place of the word that says what to do, and what that may mean.
// Only the first counts: in "list open orders", nothing is to be opened.
func findVerb(all []string) (at int, means []phrase, _ effect) {
	for i, word := range all {
		if means = general().reading.at(all[i:]); means != nil {
			return i, means, reads
		}
		if means = general().writing.at(all[i:]); means != nil {
			return i, means, writes
		}
		if i == 0 && len(all) > 2 && !english.IsStopWord(word) && slices.Contains(articles, all[1]) {
			return i, []phrase{{stem("create")}}, writes // to "book a room" is to create a booking
		}
	}
	return 0, nil, unknownEffect
}

// askWord asks for a word and for those that are spelled like it. isTopic is false for a
// stop word or a number.
func (r *queryReader) askWord(idea int, word, root string) (_ term, isTopic bool) {
	t, known := r.stems[root]
	weight := float32(1)
	switch {
	case english.IsStopWord(word):
		weight = stopWeight
	case unicode.IsDigit(rune(word[0])):
		weight = numberWeight
	case !known:
		r.ask(idea, correctionWeight, r.corrections(word)...)
		fallthrough
	default:
		r.ask(idea, relativeWeight, r.relatives(root)...)
	}
	if !known {
		return unknownTerm, weight == 1
	}
	r.ask(idea, weight, t)
	return t, weight == 1
}

// askPhrases asks for other ways to say an idea. The further words of a phrase are ideas
// of their own, so that a tool with all of it scores more than one with a part.
func (r *queryReader) askPhrases(idea int, weight float32, phrases []phrase) {
	for _, p := range phrases {
		for i, root := range p {
			t, known := r.stems[root]
			switch {
			case !known:
			case i == 0:
				r.ask(idea, weight, t)
			default:
				r.ask(r.newIdea(), weight, t)
			}
		}
	}
}

func (r *queryReader) newIdea() int {
	r.ideas++
	return r.ideas
}

// ask adds terms to an idea. A term that is asked for twice stays where it weighs most.
func (r *queryReader) ask(idea int, weight float32, terms ...term) {
	for _, t := range terms {
		if weight > r.byTerm[t].weight {
			r.byTerm[t] = choice{term: t, weight: weight, idea: idea}
		}
	}
}
