package search

import (
	"math"
	"strings"
	"sync"

	"github.com/helve/helve"
)

// Tools are ranked by BM25F: a term counts by its rarity and by the field that it
// is in, less in a long field, and less each time that it is repeated.
var fieldWeights = [fields]float32{nameField: 1.5, descriptionField: 1.5, parameterField: 1, detailField: 0.5, valueField: 1, metadataField: 1.5}

const (
	saturation = 0.6
	lengthNorm = 0.75
)

// snapshot indexes the catalog as it once stood. Tools are numbered in its order,
// which is by priority, so the lower number wins a tie.
type snapshot struct {
	*lexicon
	names    []string
	numbers  map[string]int // by name in lower case
	postings [][]posting    // by term
	tallies  sync.Pool      // of *[]tally, one for each tool
}

// posting is one tool's entry in the inverted index of a term.
type posting struct {
	tool   int
	weight float32
	share  float32 // how much of the tool's name this term is, weighted by rarity
}

func newSnapshot(catalog []helve.Definition) *snapshot {
	s := &snapshot{lexicon: newLexicon(), numbers: map[string]int{}}
	type analyzed struct{ terms, pairs [fields][]term }
	tools := make([]analyzed, len(catalog))
	var total, having [fields]float32
	for i, def := range catalog {
		s.names = append(s.names, def.Name)
		s.numbers[strings.ToLower(def.Name)] = i
		tool := &tools[i]
		texts(def, func(f field, text string) {
			start := len(tool.terms[f])
			tool.terms[f] = s.learn(tool.terms[f], text)
			if f <= parameterField {
				tool.pairs[f] = s.learnPairs(tool.pairs[f], tool.terms[f][start:])
			}
		})
		for f, terms := range tool.terms {
			total[f] += float32(len(terms))
			having[f] += float32(min(len(terms), 1))
		}
	}
	s.finish()

	s.postings = make([][]posting, len(s.kinds))
	for i, tool := range tools {
		for f := range fields {
			relativeLength := float32(len(tool.terms[f])) * having[f] / total[f]
			for _, t := range append(tool.terms[f], tool.pairs[f]...) {
				if n := len(s.postings[t]); n == 0 || s.postings[t][n-1].tool != i {
					s.postings[t] = append(s.postings[t], posting{tool: i})
				}
				p := &s.postings[t][len(s.postings[t])-1]
				p.weight += fieldWeights[f] / (1 - lengthNorm + lengthNorm*relativeLength)
				if f == nameField && s.isWord(t) {
					p.share = 1
				}
			}
		}
	}
	s.weigh()
	s.tallies.New = func() any { return new(make([]tally, len(catalog))) }
	return s
}

// weigh multiplies in each term's rarity (its inverse document frequency), which is known
// only once all tools are counted.
func (s *snapshot) weigh() {
	nameWeights := make([]float32, len(s.names))
	for _, list := range s.postings {
		rarity := float32(math.Log(1 + (float64(len(s.names)-len(list))+0.5)/(float64(len(list))+0.5)))
		for i, p := range list {
			list[i].weight = rarity * p.weight * (saturation + 1) / (p.weight + saturation)
			list[i].share = p.share * rarity
			nameWeights[p.tool] += list[i].share
		}
	}
	for _, list := range s.postings {
		for i, p := range list {
			if p.share > 0 {
				list[i].share /= nameWeights[p.tool]
			}
		}
	}
}
