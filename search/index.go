package search

import (
	"math"
	"strings"
	"sync"

	"github.com/helve/helve"
)

// Tools are ranked by BM25F: a term counts by its rarity and by the field that it
// is in, less in a long field, and less each time that it is repeated.
var fieldWeights = [fields]float32{
	nameField: 1.5, summaryField: 1.5, descriptionField: 1, parameterField: 1, detailField: 0.5, valueField: 1, metadataField: 1.5, actionField: 1,
}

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
	priors   []float32      // by tool
	effects  []effect       // by tool
	postings [][]posting    // by term
	tallies  sync.Pool      // of *[]tally, one for each tool
}

// posting is one tool's entry in the inverted index of a term.
type posting struct {
	tool   int32
	weight float32
	// shares say how much of the tool's name and of its summary this term is, weighted by rarity.
	shares [headings]float32
}

// headings is the number of fields, from the first, of which a query should cover much.
const headings = summaryField + 1

func newSnapshot(catalog []helve.Definition) *snapshot {
	s := &snapshot{lexicon: newLexicon(), numbers: map[string]int{}, priors: priors(catalog)}
	type analyzed struct{ terms, pairs [fields][]term }
	tools := make([]analyzed, len(catalog))
	var total, having [fields]float32
	for i, def := range catalog {
		s.names = append(s.names, def.Name)
		s.numbers[strings.ToLower(def.Name)] = i
		s.effects = append(s.effects, effectOf(def.Risk))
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
				if n := len(s.postings[t]); n == 0 || s.postings[t][n-1].tool != int32(i) {
					s.postings[t] = append(s.postings[t], posting{tool: int32(i)})
				}
				p := &s.postings[t][len(s.postings[t])-1]
				p.weight += fieldWeights[f] / (1 - lengthNorm + lengthNorm*relativeLength)
				if f < headings && s.isWord(t) {
					p.shares[f] = 1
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
	totals := make([][headings]float32, len(s.names))
	for _, list := range s.postings {
		rarity := float32(math.Log(1 + (float64(len(s.names)-len(list))+0.5)/(float64(len(list))+0.5)))
		for i, p := range list {
			list[i].weight = rarity * p.weight * (saturation + 1) / (p.weight + saturation)
			for f, share := range p.shares {
				list[i].shares[f] = share * rarity
				totals[p.tool][f] += share * rarity
			}
		}
	}
	for _, list := range s.postings {
		for i, p := range list {
			for f, share := range p.shares {
				if share > 0 {
					list[i].shares[f] /= totals[p.tool][f]
				}
			}
		}
	}
}

func effectOf(risk helve.Risk) effect {
	switch {
	case risk == helve.Unrated:
		return unknownEffect
	case risk.IsRead():
		return reads
	}
	return writes
}
