package search

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
)

// The weights of a query's terms. An ordinary word weighs 1.
const (
	stopWeight       = 0.3
	numberWeight     = 0.3 // a number is more often an argument than a topic
	correctionWeight = 0.7
	relativeWeight   = 0.5
	pairWeight       = 0.3
	// nameBonus is the part by which a score grows if the query has all of a name.
	nameBonus = 0.1
)

// read returns the terms that a query asks for, with their weights.
func (s *snapshot) read(query string, synonyms map[string][]string) map[term]float32 {
	weights := map[term]float32{}
	ask := func(weight float32, terms ...term) {
		for _, t := range terms {
			weights[t] = max(weights[t], weight)
		}
	}
	var sequence []term
	all := words(query)
	for i, word := range all {
		root := stem(word)
		t, known := s.stems[root]
		weight := float32(1)
		switch {
		case english.IsStopWord(word):
			weight = stopWeight
		case unicode.IsDigit(rune(word[0])):
			weight = numberWeight
		case !known:
			ask(correctionWeight, s.corrections(word)...)
			fallthrough
		default:
			ask(relativeWeight, s.relatives(root)...)
		}
		if known {
			ask(weight, t)
			sequence = append(sequence, t)
		} else if weight == 1 {
			sequence = append(sequence, unknownTerm)
		}
		for _, synonym := range synonyms[root] {
			if t, known := s.stems[synonym]; known {
				ask(1, t)
			}
		}
		// "follow up" may be written as one word.
		if i > 0 {
			if t, known := s.stems[stem(all[i-1]+word)]; known && s.isWord(t) {
				ask(1, t)
			}
		}
	}
	s.neighbours(sequence, func(pair [2]term) {
		if t, known := s.pairs[pair]; known {
			ask(pairWeight, t)
		}
	})
	return weights
}

type tally struct{ score, share float32 }

// rank yields the names of the tools that match, best first.
func (s *snapshot) rank(query string, synonyms map[string][]string) iter.Seq[string] {
	return func(yield func(string) bool) {
		pooled := s.tallies.Get().(*[]tally)
		defer s.tallies.Put(pooled)
		tallies := *pooled
		s.score(tallies, query, synonyms)

		// A few are nearly always enough, and picking them costs less than sorting all.
		const few = 16
		best := top(tallies, few)
		for i := 0; i < len(best); i++ {
			if !yield(s.names[best[i]]) {
				return
			}
			if i == few-1 {
				best = sorted(tallies) // the caller wants more; this list starts with the same few
			}
		}
	}
}

func (s *snapshot) score(tallies []tally, query string, synonyms map[string][]string) {
	clear(tallies)
	weights := s.read(query, synonyms)
	for _, t := range slices.Sorted(maps.Keys(weights)) { // sums depend on their order
		weight := weights[t]
		for _, p := range s.postings[t] {
			tally := &tallies[p.tool]
			tally.score += weight * p.weight
			tally.share += weight * p.share
		}
	}
	for tool, tally := range tallies {
		tallies[tool].score *= 1 + nameBonus*min(tally.share, 1)
	}
	if tool, named := s.numbers[strings.ToLower(strings.TrimSpace(query))]; named {
		tallies[tool].score = math.MaxFloat32
	}
}

// top returns the n tools with the highest scores, in the order that sorted gives.
func top(tallies []tally, n int) (best []int) {
	var least float32
	for tool, tally := range tallies {
		if tally.score <= least {
			continue
		}
		i := len(best)
		for i > 0 && tallies[best[i-1]].score < tally.score {
			i--
		}
		best = slices.Insert(best, i, tool)
		if len(best) >= n {
			best = best[:n]
			least = tallies[best[n-1]].score
		}
	}
	return best
}

func sorted(tallies []tally) (tools []int) {
	for tool, tally := range tallies {
		if tally.score > 0 {
			tools = append(tools, tool)
		}
	}
	slices.SortFunc(tools, func(a, b int) int { return cmp.Or(cmp.Compare(tallies[b].score, tallies[a].score), a-b) })
	return tools
}
