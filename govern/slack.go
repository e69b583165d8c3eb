package govern

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/slack"
)

var slackTitles = map[State]string{
	Pending:    "Approval needed",
	Succeeded:  "Succeeded",
	Failed:     "Failed",
	Unknown:    "Outcome unknown: someone must check",
	Denied:     "Denied",
	Expired:    "Expired",
	Undone:     "Undone",
	UndoFailed: "Undo failed: someone must check",
}

// maxSlackLines is how many changes or arguments a message shows.
const maxSlackLines = 10

// slackMessage tells people of an operation. It leaves the result out, since a channel
// can have readers who may not see it.
func slackMessage(op Operation) *slack.Message {
	title := slackTitles[op.State]
	var preview helve.Preview
	if op.Preview != nil {
		preview = *op.Preview
	}
	subject := preview.Subject
	if subject == "" {
		subject = op.Tool
	}
	m := slack.New(title, title+": "+subject)
	m.Section(subject)
	m.Section(changeLines(preview.Changes, op.Arguments)...)

	facts := []string{fmt.Sprintf("Tool: %s (%s)", op.Tool, op.Risk), "For: " + op.Principal.ID}
	if op.State == Pending {
		facts = append(facts, "Needs: "+neededApproval(op))
	}
	if op.Reason != "" {
		facts = append(facts, "Reason: "+op.Reason)
	}
	if op.State == Pending && preview.Note != "" {
		facts = append(facts, "Note: "+preview.Note)
	}
	m.Section(append(facts, "Operation: "+op.ID)...)
	m.Link(op.Link, "Open in Helve")
	return m
}

// changeLines has a line for each change or, if none is known, for each argument.
func changeLines(changes []helve.Change, arguments json.RawMessage) (lines []string) {
	for _, c := range changes {
		line := strings.TrimPrefix(c.Path, "/") + ": "
		if c.Before != nil {
			line += string(c.Before) + " → "
		}
		if c.After == nil {
			line += "(none)"
		}
		lines = append(lines, line+string(c.After))
	}
	if len(changes) == 0 {
		tree, _ := jsontree.Parse(string(arguments)) // nil if they were erased
		for _, argument := range tree.Fields() {
			lines = append(lines, argument.Key+": "+argument.Value.String())
		}
	}
	if more := len(lines) - maxSlackLines; more > 0 {
		lines = append(lines[:maxSlackLines], fmt.Sprintf("… and %d more", more))
	}
	return lines
}

// neededApproval says whose approval an operation needs.
func neededApproval(op Operation) string {
	text := "the approval of one person"
	if op.Risk >= helve.R4 {
		text = "the approval of two people"
	}
	if len(op.Approvers) > 0 {
		groups := strings.Join(op.Approvers, " and from ")
		text = "approval from " + strings.ReplaceAll(groups, ",", " or ")
		if op.Risk >= helve.R4 {
			text += ", by two people at least"
		}
	}
	if op.NotSelf {
		text += ", and not the requester's own"
	}
	return text
}
