package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/config"
	"github.com/helve/helve/internal/document"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/policy"
)

// policyCase is a call, and what should become of it.
type policyCase struct {
	Name      string `json:"name,omitempty"`
	Principal struct {
		ID         string            `json:"id" helve:"min=1"`
		Roles      []string          `json:"roles,omitempty"`
		Attributes map[string]string `json:"attributes,omitempty"`
	} `json:"principal"`
	Tool      string          `json:"tool" helve:"min=1"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	Expect    expectation     `json:"expect"`

	// At is the JSON Pointer of the case in its file.
	At string `json:"-"`
}

// expectation is what a case says of a decision. What it leaves out is not compared.
type expectation struct {
	// Decision is a decisionKind once the case has been read.
	Decision  string     `json:"decision,omitempty"`
	Risk      helve.Risk `json:"risk,omitzero"`
	Approvers *[]string  `json:"approvers"`
	NotSelf   *bool      `json:"not_self"`
}

// decisionWords has the words that a case can use for each decision.
var decisionWords = map[decisionKind][]string{
	allowed:       {"allow", "allowed", "permit", "permitted", "run", "runs", "ok"},
	needsApproval: {"approve", "approval", "pending", "ask", "confirm", "needs_approval", "approval_required", "require_approval", "requires_approval"},
	denied:        {"deny", "denied", "refuse", "refused", "reject", "rejected"},
	blocked:       {"blocked", "block", "forbid", "forbidden"},
	hidden:        {"hidden", "hide"},
	invalid:       {"invalid", "invalid_arguments"},
}

var caseDecoder = sync.OnceValue(document.Decoder[policyCase])

// readCases returns the cases of a file, or all its mistakes.
func readCases(f *config.File) (cases []policyCase, _ error) {
	list, at := f.Tree(), ""
	if list.Is(jsontree.Object) {
		for _, key := range f.Keys("") {
			if key != "cases" && !strings.HasPrefix(key, "x-") {
				return nil, f.Errorf(jsontree.Pointer(key), "unknown key; the file is a list of cases, or {cases: […]}")
			}
		}
		list, at = list.Get("cases"), "/cases"
	}
	if len(list.List()) == 0 {
		return nil, f.Errorf(at, "there are no cases; give a list of {principal, tool, arguments, expect}")
	}
	var errs []error
	for i, item := range list.Items {
		c, err := readCase(f, fmt.Sprint(at, "/", i), item.Clone())
		cases = append(cases, c)
		errs = append(errs, err)
	}
	return cases, errors.Join(errs...)
}

func readCase(f *config.File, at string, item *jsontree.Value) (policyCase, error) {
	if !item.Is(jsontree.Object) {
		return policyCase{}, f.Errorf(at, "a case is {principal, tool, arguments, expect}")
	}
	expandShortForms(item)
	c, problems := caseDecoder()(item)
	var errs []error
	for _, p := range problems {
		errs = append(errs, f.Errorf(at+p.Path, "%s", p.Message))
	}
	if errs != nil {
		return c, errors.Join(errs...)
	}
	c.At = at
	if err := c.Expect.normalize(); err != nil {
		return c, f.Errorf(at+"/expect", "%v", err)
	}
	return c, nil
}

// expandShortForms rewrites the single words of a case as the objects and lists that they stand for.
func expandShortForms(item *jsontree.Value) {
	if item.Get("arguments").Is(jsontree.Null) {
		item.Delete("arguments")
	}
	if id := item.Get("principal"); id.Is(jsontree.String) || id.Is(jsontree.Number) {
		item.Set("principal", jsontree.NewObject().Set("id", jsontree.NewString(id.Text)))
	}
	expect := item.Get("expect")
	if expect.Is(jsontree.String) {
		key := "decision"
		if new(helve.Risk).UnmarshalText([]byte(expect.Text)) == nil {
			key = "risk"
		}
		item.Set("expect", jsontree.NewObject().Set(key, expect))
	}
	if groups, ok := config.Names(expect.Get("approvers")); ok {
		expect.Set("approvers", jsontree.NewStrings(groups...))
	}
}

// normalize replaces a synonym with its decision, and refuses an expectation that says nothing.
func (e *expectation) normalize() error {
	if *e == (expectation{}) {
		return errors.New("give a decision, a risk, approvers or not_self")
	}
	if e.Decision == "" {
		return nil
	}
	word := strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(strings.TrimSpace(e.Decision)))
	for kind, words := range decisionWords {
		if slices.Contains(words, word) {
			e.Decision = string(kind)
			return nil
		}
	}
	return fmt.Errorf("%q is not a decision; use allow, approve, deny, blocked, hidden or invalid, or a risk such as R3", e.Decision)
}

// isMetBy reports whether a decision is as expected.
func (e expectation) isMetBy(d decision) bool {
	kindFits := string(d.kind) == e.Decision
	if e.Decision == "" { // a risk alone is not met by a call that is refused for another reason
		kindFits = d.kind == allowed || d.kind == needsApproval || d.kind == blocked && e.Risk == helve.R5
	}
	return kindFits &&
		(e.Risk == helve.Unrated || e.Risk == d.Risk) &&
		(e.Approvers == nil || slices.Equal(allGroups(*e.Approvers), allGroups(d.Approvers))) &&
		(e.NotSelf == nil || *e.NotSelf == d.NotSelf)
}

func allGroups(approvers []string) []string { return policy.Groups(strings.Join(approvers, ",")) }

func (e expectation) String() string {
	var parts []string
	if e.Decision != "" {
		parts = append(parts, e.Decision)
	}
	if e.Risk != helve.Unrated {
		parts = append(parts, e.Risk.String())
	}
	if e.Approvers != nil {
		parts = append(parts, fmt.Sprint("approvers ", *e.Approvers))
	}
	if e.NotSelf != nil {
		parts = append(parts, fmt.Sprint("not_self ", *e.NotSelf))
	}
	return strings.Join(parts, ", ")
}
