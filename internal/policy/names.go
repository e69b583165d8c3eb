package policy

import "strings"

// holds reports whether a condition is true of the subject.
//
// A tool with a former name may be meant by either. Asking whether the condition holds for
// one of the two would not do, since tool.name != "x" always holds for the other. So if they
// get different answers, the name that the condition singles out decides.
func (e *evaluation) holds(c *condition) (bool, error) {
	name := e.subject.Tool
	former := e.subject.FormerName
	now, err := e.holdsAsNamed(c)
	if err != nil || former == "" {
		return now, err
	}
	before, err := e.holdsIfNamed(c, former)
	switch {
	case err != nil:
		return false, err
	case before == now, strings.Contains(c.text, former):
		return before, nil
	case strings.Contains(c.text, name):
		return now, nil
	}
	// It looks for words that only one of the names has. What they share gets the answer of the other.
	unmatched, err := e.holdsIfNamed(c, commonStart(name, former))
	return !unmatched && err == nil, err
}

func (e *evaluation) holdsIfNamed(c *condition, name string) (bool, error) {
	other := evaluation{subject: e.subject, unknown: e.unknown}
	other.subject.Tool = name
	holds, err := other.holdsAsNamed(c)
	e.undecided = e.undecided || other.undecided
	return holds, err
}

func commonStart(a, b string) string {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return a[:n]
}
