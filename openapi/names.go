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

var foreign = regexp.MustCompile(`[^a-z0-9]+`)

// name names operations by what each says of itself. Those that clash all get a
// hash of their route: were one to keep the name, adding an operation could hand
// that name, and the rules written for it, to another.
func name(found []candidate) {
	uses := map[string]int{}
	for i, c := range found {
		if found[i].name = plain(c.get("operationId").Str()); found[i].name == "" {
			found[i].name = plain(c.method + " " + c.path)
		}
		uses[found[i].name]++
	}
	for i, c := range found {
		if found[i].clashes = uses[c.name] > 1; found[i].clashes {
			found[i].name += fmt.Sprintf("_%.3x", sha256.Sum256([]byte(c.method+" "+c.path)))
		}
		if len(found[i].name) > naming.MaxLength {
			found[i].name = naming.Fit(found[i].name, shortName)
		}
	}
}

func plain(text string) string {
	name := strings.Trim(foreign.ReplaceAllString(naming.Snake(text), "_"), "_")
	if name != "" && name[0] <= '9' {
		return "op_" + name
	}
	return name
}
