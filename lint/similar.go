package lint

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/naming"
)

// minSimilarity is the share of their words that two descriptions must have in common
// to be near duplicates: their Jaccard index.
const minSimilarity = 0.85

// nearDuplicates maps each tool to an earlier one with nearly the same description.
func nearDuplicates(tools []helve.Definition) map[int]int {
	sets := make([][]string, len(tools))
	uses := map[string]int{}
	for i, def := range tools {
		sets[i] = wordSet(def.Description)
		for _, word := range sets[i] {
			uses[word]++
		}
	}
	// Near duplicates always share one of the rarest words of each. So tools are indexed by
	// those words, and only tools that share one are compared.
	duplicates := map[int]int{}
	toolsByWord := map[string][]int{}
	for i, set := range sets {
		rarest := slices.SortedStableFunc(slices.Values(set), func(a, b string) int { return cmp.Compare(uses[a], uses[b]) })
		rarest = rarest[:min(len(set), int(float64(len(set))*(1-minSimilarity))+1)]
		for _, word := range rarest {
			if at := slices.IndexFunc(toolsByWord[word], func(j int) bool { return alike(set, sets[j]) }); at >= 0 {
				duplicates[i] = toolsByWord[word][at]
				break
			}
		}
		for _, word := range rarest {
			toolsByWord[word] = append(toolsByWord[word], i)
		}
	}
	return duplicates
}

func wordSet(text string) (set []string) {
	for _, word := range naming.Words(text) {
		if strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
			set = append(set, strings.Split(word, "")...)
			continue
		}
		word = strings.TrimSuffix(strings.ToLower(word), "s")
		if !slices.Contains([]string{"a", "an", "the"}, word) {
			set = append(set, word)
		}
	}
	slices.Sort(set)
	return slices.Compact(set)
}

func alike(a, b []string) bool {
	common := 0
	for _, word := range a {
		if _, found := slices.BinarySearch(b, word); found {
			common++
		}
	}
	return float64(common) >= minSimilarity*float64(len(a)+len(b)-common)
}
