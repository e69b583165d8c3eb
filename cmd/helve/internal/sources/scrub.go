package sources

import (
	"regexp"
	"slices"

	"github.com/helve/helve/cmd/helve/internal/config"
	"github.com/helve/helve/internal/secret"
)

// credentialKey finds the keys that an error names inside a section with credentials. A slip
// such as {bearer:abc}, with no space, makes a secret part of a key.
var credentialKey = regexp.MustCompile(`(?m)^(.*?:\d+: sources\.\d+\.(?:\w+\.)*?(?:auth|headers|delegation|env))\..*?: `)

// Scrub returns a message about a configuration as the console and the API may show it. It masks
// whatever a variable has put anywhere in the configuration, which is nil if it could not be read.
func Scrub(c *config.Config, message string) string {
	message = credentialKey.ReplaceAllString(message, "$1: ")
	if c == nil || c.Tree() == nil {
		return message
	}
	// A very short value would match ordinary text everywhere.
	values := slices.DeleteFunc(c.VariablesWithin(""), func(value string) bool { return len(value) < 4 })
	return secret.NewScrubber(values...)(message)
}
