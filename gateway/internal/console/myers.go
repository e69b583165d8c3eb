package console

import "slices"

// maxEdits bounds the time and memory of one diff. It counts the lines that are removed or
// added although both texts have them.
const maxEdits = 2000

// commonLines returns a longest common subsequence, by the algorithm in Myers's "An O(ND)
// Difference Algorithm and Its Variations". It reports false if that takes over maxEdits.
func commonLines(a, b []string) (_ []string, ok bool) {
	a, b = alsoIn(a, b), alsoIn(b, a)
	var reach reaches
	for edits := range maxEdits + 1 {
		reach = append(reach, make([]int32, edits+1))
		for removals := range edits + 1 {
			i, _ := reach.afterEdit(edits, removals)
			additions := edits - removals
			j := i - removals + additions
			for i < len(a) && j < len(b) && a[i] == b[j] {
				i++
				j++
			}
			reach[edits][removals] = int32(i) //nolint:gosec // a preview has far fewer lines
			if i >= len(a) && j >= len(b) {
				return reach.keptLines(a, removals), true
			}
		}
	}
	return nil, false
}

// alsoIn returns the lines that another text has too. Only those can be common.
func alsoIn(lines, other []string) []string {
	has := make(map[string]bool, len(other))
	for _, line := range other {
		has[line] = true
	}
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !has[line] })
}

// reaches holds, at [edits][removals], how far into the old text one gets with so many edits,
// of which so many remove a line. The others add one.
type reaches [][]int32

// afterEdit returns the place in the old text just after the last edit of the best path, and
// how many removals came before that edit.
func (r reaches) afterEdit(edits, removals int) (place, earlierRemovals int) {
	if edits == 0 {
		return 0, 0
	}
	earlier := r[edits-1]
	if removals == 0 || removals < edits && earlier[removals-1] < earlier[removals] {
		return int(earlier[removals]), removals
	}
	return int(earlier[removals-1]) + 1, removals - 1
}

// keptLines walks back along the path that has reached the end, and returns the lines between its edits.
func (r reaches) keptLines(old []string, removals int) (kept []string) {
	for edits, reach := range slices.Backward(r) {
		start, earlierRemovals := r.afterEdit(edits, removals)
		for i := int(reach[removals]) - 1; i >= start; i-- {
			kept = append(kept, old[i])
		}
		removals = earlierRemovals
	}
	slices.Reverse(kept)
	return kept
}
