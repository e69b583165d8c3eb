package console

import "regexp"

var (
	// adviceToModel finds the sentence with which Helve ends a failure, to tell a model what to do next.
	adviceToModel = regexp.MustCompile(`\. (Do not (repeat|call) (it|the call)[^.]*|Try again( later)?)\.?$`)
	// byPerson finds the start of a reason that a person gave, as in "denied by kim: too soon".
	byPerson = regexp.MustCompile(`^(denied|canceled|settled|edited|withdrawn) by `)
)

// forPeople returns why something failed, without what only a model needs to be told. It leaves
// a person's own words whole.
func forPeople(reason string) string {
	if byPerson.MatchString(reason) {
		return reason
	}
	return adviceToModel.ReplaceAllString(reason, "")
}
