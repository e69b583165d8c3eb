// Package lint finds what makes models fail in a list of tools, and tells breaking
// changes between two lists from safe ones.
package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/modelapi/dialect"
	"github.com/helve/helve/internal/naming"
)

// Rule names a kind of finding.
type Rule string

// The rules. The first two are errors, and the others warnings.
const (
	RuleInvalid     Rule = "invalid"     // the name or schema cannot be used at all
	RuleDescription Rule = "description" // the tool has none
	RuleSimilar     Rule = "similar"     // its description is nearly another tool's
	RuleParameter   Rule = "parameter"   // a parameter has no description
	RulePaging      Rule = "paging"      // it gives a list, and cannot be asked for less
	RuleUndo        Rule = "undo"        // it writes, and cannot be undone
	RuleSchema      Rule = "schema"      // some API refuses the schema as it is written
	RuleRisk        Rule = "risk"        // its risk comes from its HTTP method, and its words say otherwise
	RuleSize        Rule = "size"        // its definition is over 32 KiB
	RuleCount       Rule = "count"       // there are more tools than some API takes
)

// Finding is one thing to fix in a tool.
type Finding struct {
	Tool    string `json:"tool"`
	Rule    Rule   `json:"rule"`
	Message string `json:"message"`
}

// IsError reports whether the finding keeps a model from using the tool.
func (f Finding) IsError() bool { return f.Rule == RuleInvalid || f.Rule == RuleDescription }

// String returns the finding as one line.
func (f Finding) String() string { return fmt.Sprintf("%s: %s (%s)", f.Tool, f.Message, f.Rule) }

// Report is what [Check] found.
type Report struct {
	// Findings are in the order of the tools. One about the whole list comes last.
	Findings []Finding `json:"findings"`
	// Sizes has, by name, the bytes that each tool adds to a request. A token is about four.
	Sizes map[string]int `json:"sizes"`
}

// Check examines a list of tools.
func Check(tools []helve.Definition) Report {
	report := Report{Sizes: map[string]int{}}
	duplicates := nearDuplicates(tools)
	for i, def := range tools {
		found := func(rule Rule, format string, args ...any) {
			report.Findings = append(report.Findings, Finding{def.Name, rule, fmt.Sprintf(format, args...)})
		}
		if _, taken := report.Sizes[def.Name]; taken {
			found(RuleInvalid, "two tools have this name")
		}
		shown := dialect.Portable(def.InputSchema)
		report.Sizes[def.Name] = len(def.Name) + len(def.Description) + len(shown)
		written, err := usable(def)
		if err != nil {
			found(RuleInvalid, "%v", err)
			continue
		}

		if strings.TrimSpace(def.Description) == "" {
			found(RuleDescription, "it has no description; say what it does and when to use it")
		}
		if earlier, ok := duplicates[i]; ok {
			found(RuleSimilar, "its description is nearly that of %s; say when to use which", tools[earlier].Name)
		}
		input := jsontree.MustParse(string(shown))
		if paths := undescribed(input, ""); paths != nil {
			found(RuleParameter, "no description for %s", listSome(paths))
		}
		if givesList(def) && !hasPaging(input) {
			found(RulePaging, "it gives a list with no way to ask for less; add a limit and a page or cursor")
		}
		if def.Risk >= helve.R2 && def.Risk < helve.R5 && !def.Undoable {
			message := fmt.Sprintf("it is an %s write with no undo", def.Risk)
			if def.UndoNote != "" && def.UndoNote != "the tool declares no undo" {
				message += ": " + def.UndoNote
			}
			found(RuleUndo, "%s", message)
		}
		if message := misjudgedRisk(def); message != "" {
			found(RuleRisk, "%s", message)
		}
		if message := tooLarge(report.Sizes[def.Name]); message != "" {
			found(RuleSize, "%s", message)
		}
		for _, refusal := range dialect.Refusals(written) {
			found(RuleSchema, "%s; Helve rewrites it, but other clients may not", refusal)
		}
	}
	if message := tooMany(tools); message != "" {
		report.Findings = append(report.Findings, Finding{wholeList, RuleCount, message})
	}
	return report
}

func usable(def helve.Definition) (*jsontree.Value, error) {
	if err := naming.Check(def.Name); err != nil {
		return nil, err
	}
	schema, err := jsontree.Parse(string(def.InputSchema))
	if err == nil {
		_, err = arguments.Compile(schema)
	}
	if err != nil {
		return nil, fmt.Errorf("its input schema is not valid: %w", err)
	}
	return schema, nil
}

func undescribed(s *jsontree.Value, path string) (paths []string) {
	for _, p := range s.Get("properties").Fields() {
		inner := path + jsontree.Pointer(p.Key)
		if strings.TrimSpace(p.Value.Get("description").Str()) == "" {
			paths = append(paths, inner)
		}
		paths = append(paths, undescribed(p.Value, inner)...)
	}
	if items := s.Get("items"); items != nil {
		paths = append(paths, undescribed(items, path+"/*")...)
	}
	return paths
}

func listSome(items []string) string {
	const most = 8
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

func hasWord(name string, words ...string) bool {
	return slices.ContainsFunc(naming.Words(name), func(word string) bool { return slices.Contains(words, strings.ToLower(word)) })
}

func givesList(def helve.Definition) bool {
	if def.Risk >= helve.R2 {
		return false
	}
	output, _ := jsontree.Parse(string(def.OutputSchema))
	isList := func(s *jsontree.Value) bool {
		return slices.Contains(s.Get("type").Strings(), "array") && s.Get("maxItems") == nil
	}
	holdsList := slices.ContainsFunc(output.Get("properties").Fields(), func(p jsontree.Member) bool { return isList(p.Value) })
	return isList(output) || hasWord(def.Name, "list", "search") && (output == nil || holdsList)
}

func hasPaging(input *jsontree.Value) bool {
	return slices.ContainsFunc(input.Get("properties").Fields(), func(p jsontree.Member) bool {
		return hasWord(p.Key, "page", "pagination", "limit", "offset", "cursor", "top", "first", "take", "count", "results", "size", "next")
	})
}
