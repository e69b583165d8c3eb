// Package riskguess finds HTTP operations whose method gives the wrong risk: a GET that
// acts, and a POST that only reads. It goes by English words, so it only ever proposes.
package riskguess

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/naming"
)

// Proposal is a risk that fits an operation better than its method's.
type Proposal struct {
	Risk helve.Risk
	// Reason is a clause, as in: it is a GET, but its path says "logout".
	Reason string
}

var (
	// executing are the actions that run whatever the caller sends.
	executing = strings.Fields("exec execute eval attach portforward")
	// plainActions are seldom nouns, so they count at the end of a path too.
	plainActions = strings.Fields("exec execute eval attach portforward logout logoff signout revoke invalidate " +
		"delete remove destroy purge flush erase wipe restart reboot shutdown kill terminate cancel " +
		"unsubscribe enable disable activate deactivate approve reject send resend regenerate rotate")
	// otherActions count only where a verb stands: "Run a job", but not /jobs/{id}/run.
	otherActions = strings.Fields("create add update set reset clear run start stop trigger invoke submit publish " +
		"subscribe confirm accept lock unlock toggle")
	// nounActions are nouns as often, so they count only before an article: "Archive an item",
	// but not archive_entries.
	nounActions = strings.Fields("archive unarchive restore close reopen suspend resume pause block unblock ban " +
		"mark move rename copy merge assign invite transfer refund pay charge deploy install uninstall sync " +
		"edit modify change save upload import")

	reading = strings.Fields("search list find lookup query get fetch retrieve read count")
	// showing are further verbs of a GET that only reads.
	showing = strings.Fields("check show view describe download watch return preview validate test is has")
	// mayWrite are signs that a POST which sounds like a read makes something, or runs a statement.
	mayWrite = strings.Fields("save saved store upsert insert import new generate replace edit modify mark assign " +
		"token tokens login session key credentials url link sql graphql statement mutation job task export")

	// topics make an action what a read is about, as in /delete-status.
	topics   = strings.Fields("status state history log logs preview info details url requests reasons policy options settings")
	articles = strings.Fields("a an the all")

	twoWordAction = regexp.MustCompile(`\b(log|sign|shut|port|look)s? (out|off|down|forward|up)\b`)
	placeholder   = regexp.MustCompile(`\{[^{}]*\}`)
)

// clues are the words of one operation.
type clues struct {
	name, summary, pathEnd []string
}

// Propose returns a better risk for an operation, if its words suggest one. It does not look
// at the risk that the definition has.
func Propose(method, path string, def helve.Definition) (_ Proposal, found bool) {
	path, _, _ = strings.Cut(placeholder.ReplaceAllString(path, "{}"), "?")
	path = strings.TrimRight(path, "/{}") // in /revoke/{id}, the action comes before its object
	summary := def.Title
	if summary == "" && !strings.HasPrefix(def.Description, method+" /") {
		summary, _, _ = strings.Cut(def.Description, "\n")
		summary, _, _ = strings.Cut(summary, ". ")
	}
	c := clues{
		name:    wordsOf(def.Name),
		summary: wordsOf(summary),
		pathEnd: wordsOf(path[strings.LastIndexAny(path, "/:")+1:]),
	}
	switch method {
	case http.MethodGet, http.MethodHead:
		return c.acts(method)
	case http.MethodPost:
		return c.onlyReads()
	}
	return Proposal{}, false
}

func wordsOf(text string) []string {
	spaced := strings.ToLower(strings.Join(naming.Words(text), " "))
	return strings.Fields(twoWordAction.ReplaceAllString(spaced, "$1$2"))
}

// verbOf returns the first of some words if it is one of the verbs, as in "delete" or "deletes".
func verbOf(words []string, verbs ...[]string) string {
	for _, verb := range slices.Concat(verbs...) {
		if len(words) > 0 && (words[0] == verb || words[0] == verb+"s" || words[0] == verb+"es") {
			return verb
		}
	}
	return ""
}

// firstAmong returns the first of some words that is in one of the lists.
func firstAmong(words []string, lists ...[]string) string {
	all := slices.Concat(lists...)
	if i := slices.IndexFunc(words, func(word string) bool { return slices.Contains(all, word) }); i >= 0 {
		return words[i]
	}
	return ""
}

// acts judges a GET.
func (c clues) acts(method string) (Proposal, bool) {
	if verbOf(c.summary, reading, showing) != "" {
		return Proposal{}, false
	}
	for _, said := range [][2]string{{"summary", c.actionInSummary()}, {"path", c.actionInPath()}, {"name", c.actionInName()}} {
		where, action := said[0], said[1]
		if action == "" {
			continue
		}
		proposal := Proposal{helve.R3, fmt.Sprintf("it is a %s, but its %s says %q", method, where, action)}
		if slices.Contains(executing, action) {
			proposal.Risk = helve.R4
		}
		return proposal, true
	}
	return Proposal{}, false
}

func (c clues) actionInSummary() string {
	// An article tells "Run a job" from "Run history".
	if len(c.summary) > 1 && slices.Contains(articles, c.summary[1]) {
		return verbOf(c.summary, plainActions, otherActions, nounActions)
	}
	if firstAmong(c.summary, topics) != "" {
		return ""
	}
	return verbOf(c.summary, plainActions)
}

func (c clues) actionInPath() string {
	if firstAmong(c.pathEnd, reading, topics) != "" {
		return ""
	}
	return firstAmong(c.pathEnd, plainActions)
}

func (c clues) actionInName() string {
	if firstAmong(c.name, reading, showing, topics) != "" {
		return ""
	}
	if len(c.name) > 1 && slices.Contains(otherActions, c.name[0]) {
		return c.name[0]
	}
	return firstAmong(c.name, plainActions)
}

// onlyReads judges a POST. Lowering a risk spares an approval, so any sign of a write rules it out.
func (c clues) onlyReads() (Proposal, bool) {
	if firstAmong(slices.Concat(c.name, c.summary, c.pathEnd), plainActions, otherActions, mayWrite) != "" {
		return Proposal{}, false
	}
	where, verb := "summary", verbOf(c.summary, reading)
	if verb == "" && firstAmong(c.pathEnd[max(len(c.pathEnd)-1, 0):], []string{"search", "lookup", "find", "get"}) != "" {
		where, verb = "path", c.pathEnd[len(c.pathEnd)-1]
	}
	if verb == "" && len(c.summary) == 0 {
		where, verb = "name", firstAmong(c.name[:min(1, len(c.name))], reading)
	}
	if verb == "" {
		return Proposal{}, false
	}
	return Proposal{helve.R1, fmt.Sprintf("it is a POST, but its %s says %q", where, verb)}, true
}
