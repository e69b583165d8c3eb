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
		if len(c.name) > naming.MaxLength {
			c.name = naming.Fit(c.name, shortName)
		}
	}
}

// plain returns text in snake case, with nothing that a tool's name cannot hold.
func plain(text string) string {
	name := strings.Trim(notAlphanumeric.ReplaceAllString(naming.Snake(text), "_"), "_")
	if name != "" && name[0] <= '9' {
		return "op_" + name
	}
	return name
}
