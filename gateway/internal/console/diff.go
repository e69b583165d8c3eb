package console

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// diffContext is how many unchanged lines are shown on each side of a change.
	diffContext = 3
)

// lineKind says what became of a line. It is also its class on the page.
type lineKind string

const (
	lineSame    lineKind = "same"
	lineRemoved lineKind = "removed"
	lineAdded   lineKind = "added"
	lineFolded  lineKind = "folded" // it stands for several that are the same
	lineRemark  lineKind = "remark" // it is the console's own, and in neither text
)

// diffLine is one line of a diff. Its text is Start, Differing and End together.
type diffLine struct {
	Kind lineKind
	// Differing is highlighted. It is set where one line takes the place of one other.
	Start, Differing, End string
}

// diff compares two texts line by line, and folds long runs of unchanged lines.
func diff(before, after string) []diffLine {
	// A final line break that both have is no line of its own.
	if (before == "" || strings.HasSuffix(before, "\n")) && (after == "" || strings.HasSuffix(after, "\n")) {
		return highlight(fold(compareLines(endedLines(before), endedLines(after))))
	}
	return highlight(fold(compareLines(splitLines(before), splitLines(after))))
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

// endedLines splits a text whose every line ends in a line break.
func endedLines(text string) []string {
	lines := strings.Split(text, "\n")
	return lines[:len(lines)-1]
}

// sharedEnds returns how many items two lists start with alike, and how many more they end with.
func sharedEnds[T comparable](a, b []T) (start, end int) {
	shorter := min(len(a), len(b))
	for start < shorter && a[start] == b[start] {
		start++
	}
	for start+end < shorter && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start, end
}

func compareLines(a, b []string) []diffLine {
	start, end := sharedEnds(a, b)
	lines := appendLines(nil, lineSame, a[:start]...)
	lines = appendChanged(lines, a[start:len(a)-end], b[start:len(b)-end])
	return appendLines(lines, lineSame, a[len(a)-end:]...)
}

// appendChanged adds the lines of a and b, and keeps those that they have in common as unchanged.
func appendChanged(lines []diffLine, a, b []string) []diffLine {
	common, ok := commonLines(a, b)
	if !ok {
		lines = appendLines(lines, lineRemark, "These lines differ too much to be compared. All the old ones are shown, then all the new.")
	}
	for _, line := range common {
		i, j := slices.Index(a, line), slices.Index(b, line)
		lines = appendLines(lines, lineRemoved, a[:i]...)
		lines = appendLines(lines, lineAdded, b[:j]...)
		lines = appendLines(lines, lineSame, line)
		a, b = a[i+1:], b[j+1:]
	}
	lines = appendLines(lines, lineRemoved, a...)
	return appendLines(lines, lineAdded, b...)
}

func appendLines(lines []diffLine, kind lineKind, texts ...string) []diffLine {
	for _, text := range texts {
		lines = append(lines, diffLine{Kind: kind, Start: text})
	}
	return lines
}

// fold replaces the unchanged lines that are far from any change with a count of them.
func fold(lines []diffLine) (folded []diffLine) {
	for start := 0; start < len(lines); {
		end := start + 1
		for end < len(lines) && lines[end].Kind == lines[start].Kind {
			end++
		}
		from, to := start, end // the lines to leave out
		if start > 0 {
			from += diffContext
		}
		if end < len(lines) {
			to -= diffContext
		}
		if lines[start].Kind == lineSame && to-from > 1 {
			folded = append(folded, lines[start:from]...)
			folded = appendLines(folded, lineFolded, fmt.Sprintf("%d unchanged lines", to-from))
			start = to
		}
		folded = append(folded, lines[start:end]...)
		start = end
	}
	return folded
}

// highlight marks what differs wherever exactly one line takes the place of another, so that
// one changed word can be found in a long paragraph.
func highlight(lines []diffLine) []diffLine {
	is := func(i int, kind lineKind) bool { return i >= 0 && i < len(lines) && lines[i].Kind == kind }
	for i := range lines {
		if !is(i, lineRemoved) || !is(i+1, lineAdded) || is(i-1, lineRemoved) || is(i+2, lineAdded) {
			continue
		}
		removed := strings.SplitAfter(lines[i].Start, " ")
		added := strings.SplitAfter(lines[i+1].Start, " ")
		start, end := sharedEnds(removed, added)
		lines[i] = highlighted(lineRemoved, removed, start, end)
		lines[i+1] = highlighted(lineAdded, added, start, end)
	}
	return lines
}

func highlighted(kind lineKind, words []string, start, end int) diffLine {
	return diffLine{
		Kind:      kind,
		Start:     strings.Join(words[:start], ""),
		Differing: strings.Join(words[start:len(words)-end], ""),
		End:       strings.Join(words[len(words)-end:], ""),
	}
}
