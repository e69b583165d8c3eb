package search

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
)

const (
	// nameBonus and summaryBonus are the parts by which a score grows if the query has
	// all of a tool's name, and all of its summary.
	nameBonus    = 0.5
	summaryBonus = 0.8
	// otherEffectFactor is for a write if the query asks for a read, and the reverse.
	otherEffectFactor = 0.7
	// verbOnlyFactor is for a tool that does what is asked, but to something else.
	verbOnlyFactor = 0.2
)

// tally is what one tool has scored so far.
type tally struct {
	score  float32
	shares [headings]float32
	// best is the most that it has scored for the idea that it last matched.
	best float32
	idea int
	// hasSubject says that it has matched more than the query's verb.
	hasSubject bool
}

// rank yields the names of the tools that match, best first. nearness is nil, or says
// for each tool how near its meaning is to the query's.
func (s *snapshot) rank(text string, synonyms thesaurus, nearness []float32) iter.Seq[string] {
	return func(yield func(string) bool) {
		pooled := s.tallies.Get().(*[]tally)
		defer s.tallies.Put(pooled)
		tallies := *pooled
		s.score(tallies, s.readQuery(text, synonyms))
		if nearness != nil {
			fuse(tallies, nearness)
		}
		if tool, named := s.numbers[strings.ToLower(strings.TrimSpace(text))]; named {
			tallies[tool].score = math.MaxFloat32
		}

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

func (s *snapshot) score(tallies []tally, q query) {
	clear(tallies)
	for _, c := range q.choices {
		for _, p := range s.postings[c.term] {
			t := &tallies[p.tool]
			if t.idea != c.idea {
				t.idea = c.idea
				t.best = 0
			}
			t.hasSubject = t.hasSubject || c.idea != q.verb
			if score := c.weight * p.weight; score > t.best {
				t.score += score - t.best
				t.best = score
			}
			t.shares[nameField] += c.weight * p.shares[nameField]
			t.shares[summaryField] += c.weight * p.shares[summaryField]
		}
	}
	for tool := range tallies {
		t := &tallies[tool]
		t.score *= s.priors[tool] * (1 + nameBonus*t.shares[nameField] + summaryBonus*t.shares[summaryField])
		if q.effect == unknownEffect {
			continue
		}
		if s.effects[tool] != unknownEffect && s.effects[tool] != q.effect {
			t.score *= otherEffectFactor
		}
		if !t.hasSubject {
			t.score *= verbOnlyFactor
		}
	}
}

// meaningWeight is the part of a fused score that comes from meaning. It is a little over
// half, so that the nearest tool beats one that only shares a word with the query.
const meaningWeight = 0.55

// fuse mixes nearness into the scores, after bringing both to a scale from 0 to 1. Embedders
// differ in what they give unrelated texts, so nearness counts from its mean.
func fuse(tallies []tally, nearness []float32) {
	var bestScore float32
	var sum float64
	for tool, t := range tallies {
		bestScore = max(bestScore, t.score)
		sum += float64(nearness[tool])
	}
	mean := float32(sum / float64(len(nearness)))
	nearest := slices.Max(nearness)
	for tool := range tallies {
		t := &tallies[tool]
		if t.score > 0 {
			t.score *= (1 - meaningWeight) / bestScore
		}
		if nearness[tool] > mean {
			t.score += meaningWeight * (nearness[tool] - mean) / (nearest - mean)
		}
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
