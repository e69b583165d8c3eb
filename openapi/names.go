package openapi

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/helve/helve/internal/naming"
)

// shortName is the length of a name that had to be shortened, which leaves room for
// a client's prefix.
const shortName = 48

var notAlphanumeric = regexp.MustCompile(`[^a-z0-9]+`)

// assignNames names each operation after its operationId, or else its route. When names
// clash, every one of them gets a hash of its route. If one kept the plain name, adding
// an operation could pass that name, and the rules written for it, to another.
func assignNames(found []candidate) {
	uses := map[string]int{}
	for i := range found {
		c := &found[i]
		c.name = plain(c.get("operationId").Str())
		if c.name == "" {
			c.name = plain(c.method + " " + c.path)
		}
		uses[c.name]++
	}
	for i := range found {
		c := &found[i]
		c.clashes = uses[c.name] > 1
		if c.clashes {
			c.name += fmt.Sprintf("_%.3x", sha256.Sum256([]byte(c.method+" "+c.path)))
		}
		c.wholeName = c.name
		if len(c.name) > naming.MaxLength {
			c.name = naming.Fit(c.name, shortName)
		}
	}
}

// keepNouns cuts the names that are longer than limit anew, unless that is 0.
func keepNouns(found []candidate, limit int) error {
	if limit == 0 {
		return nil
	}
	if limit < naming.MinShortened || limit > naming.MaxLength {
		return fmt.Errorf("MaxNameLength is %d, and must be from %d to %d", limit, naming.MinShortened, naming.MaxLength)
	}
	shortened := make([]string, len(found))
	uses := map[string]int{}
	for i, c := range found {
		shortened[i] = naming.Shorten(c.wholeName, limit, subjectOf(c.path))
		uses[shortened[i]]++
	}
	for i := range found {
		// The hash is short. If two do come out alike, neither gets that name.
		if c := &found[i]; len(c.wholeName) > limit && uses[shortened[i]] == 1 {
			c.formerName = c.name
			c.name = shortened[i]
		}
	}
	return nil
}

// subjectOf returns the last two fixed segments of a path, which say what it is about.
func subjectOf(path string) string {
	segments := strings.FieldsFunc(variable.ReplaceAllString(path, ""), func(r rune) bool { return r == '/' })
	return strings.ToLower(strings.Join(segments[max(len(segments)-2, 0):], "/"))
}

// plain returns text in snake case, with nothing that a tool's name cannot hold.
func plain(text string) string {
	name := strings.Trim(notAlphanumeric.ReplaceAllString(naming.Snake(text), "_"), "_")
	if name != "" && name[0] <= '9' {
		return "op_" + name
	}
	return name
}
