package lint

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/naming"
)

// likeness is the share of all their words that two near twins have in common.
const likeness = 0.85

// nearTwins maps each tool to an earlier one with nearly the same description.
func nearTwins(tools []helve.Definition) map[int]int {
	sets, uses := make([][]string, len(tools)), map[string]int{}
	for i, def := range tools {
		sets[i] = wordSet(def.Description)
		for _, word := range sets[i] {
			uses[word]++
		}
	}
	// Near twins must share one of the rarest words of each, so no other pair is compared.
	twins, holders := map[int]int{}, map[string][]int{}
	for i, set := range sets {
		rarest := slices.SortedStableFunc(slices.Values(set), func(a, b string) int { return cmp.Compare(uses[a], uses[b]) })
		rarest = rarest[:min(len(set), int(float64(len(set))*(1-likeness))+1)]
		for _, word := range rarest {
			if at := slices.IndexFunc(holders[word], func(j int) bool { return alike(set, sets[j]) }); at >= 0 {
				twins[i] = holders[word][at]
				break
			}
		}
		for _, word := range rarest {
			holders[word] = append(holders[word], i)
		}
	}
	return twins
}

func wordSet(text string) (set []string) {
	for _, word := range naming.Words(text) {
		if strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
			set = append(set, strings.Split(word, "")...)
		} else if word = strings.TrimSuffix(strings.ToLower(word), "s"); !slices.Contains([]string{"a", "an", "the"}, word) {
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
	return float64(common) >= likeness*float64(len(a)+len(b)-common)
}
