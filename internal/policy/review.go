package policy

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/suggest"
)

// Warning is about a rule that compiles, and probably does not do what was meant.
type Warning struct {
	// Rule counts from 1.
	Rule    int
	Message string
}

// SubjectOf returns what rules can read of a tool, before there is a call.
func SubjectOf(def helve.Definition) Subject {
	metadata, _ := jsontree.FromAny(def.Metadata) // it was checked when the tool was made
	return Subject{Tool: def.Name, FormerName: def.FormerName, Risk: def.Risk.Effective(), Metadata: metadata}
}

type reviewedTool struct {
	Subject
	// schema compiles the input schema, which few reviews need of every tool.
	schema func() jsonschema.Set
}

// Review finds the rules that name a tool or an argument which does not exist, and those
// that could only lower a risk.
func (p *Policy) Review(definitions []helve.Definition) (warnings []Warning) {
	var tools []reviewedTool
	var names []string
	for _, def := range definitions {
		schema := sync.OnceValue(func() jsonschema.Set { return inputSchema(def) })
		tools = append(tools, reviewedTool{SubjectOf(def), schema})
		names = append(names, def.Name)
		if def.FormerName != "" {
			names = append(names, def.FormerName)
		}
	}
	for i, c := range p.conditions {
		reached := slices.DeleteFunc(slices.Clone(tools), func(t reviewedTool) bool { return !c.canHoldFor(t.Subject) })
		for _, message := range slices.Concat(c.unknownTools(names), c.unknownArguments(reached), onlyLowers(p.rules[i], reached)) {
			warning := Warning{Rule: i + 1, Message: message}
			if !slices.Contains(warnings, warning) {
				warnings = append(warnings, warning)
			}
		}
	}
	return warnings
}

// inputSchema returns nil for a schema that does not compile, which allows any argument.
func inputSchema(def helve.Definition) jsonschema.Set {
	tree, err := jsontree.Parse(string(def.InputSchema))
	if err != nil {
		return nil
	}
	compiled, err := jsonschema.Compile(tree)
	if err != nil {
		return nil
	}
	return compiled.Root.Set()
}

// canHoldFor reports whether the condition is true of some call to a tool, or may be.
func (c *condition) canHoldFor(tool Subject) bool {
	e := anyCallTo(tool)
	holds, err := e.holds(c)
	return holds || err != nil || e.undecided
}

func (c *condition) unknownTools(names []string) (messages []string) {
	for _, name := range toolNames(c.root) {
		if !slices.Contains(names, name) {
			messages = append(messages, fmt.Sprintf("there is no tool named %q%s", name, suggest.Hint(name, names)))
		}
	}
	// A prefix may be meant for tools that are yet to come, so only a near miss is reported.
	for _, prefix := range toolPrefixes(c.root) {
		if near := nearPrefix(prefix, names); near != "" {
			messages = append(messages, fmt.Sprintf("no tool's name starts with %q; did you mean %q?", prefix, near))
		}
	}
	return messages
}

// nearPrefix returns the start of a name that is one slip from prefix. It returns "" if
// there is none, or if some name does have the prefix.
func nearPrefix(prefix string, names []string) (near string) {
	const shortest = 5 // below that, different words are one slip apart: get_ and set_
	if len(prefix) < shortest {
		return ""
	}
	for _, name := range names {
		if strings.HasPrefix(name, prefix) {
			return ""
		}
		for _, length := range []int{len(prefix), len(prefix) + 1, len(prefix) - 1} {
			start := name[:min(length, len(name))]
			if near == "" && suggest.Distance([]rune(prefix), []rune(start), 1) <= 1 {
				near = start
			}
		}
	}
	return near
}

func (c *condition) unknownArguments(reached []reviewedTool) (messages []string) {
	if len(reached) == 0 {
		return nil
	}
	var reported [][]string
	for _, path := range argumentPaths(c.root) {
		// A path comes after its parents, and one warning for each is enough.
		isReported := slices.ContainsFunc(reported, func(parent []string) bool {
			return len(parent) <= len(path) && slices.Equal(parent, path[:len(parent)])
		})
		if isReported {
			continue
		}
		if message := unknownArgument(path, reached); message != "" {
			messages = append(messages, message)
			reported = append(reported, path)
		}
	}
	return messages
}

// unknownArgument returns a warning if none of the tools has the argument, or else "".
func unknownArgument(path []string, tools []reviewedTool) string {
	var others []string
	for _, tool := range tools {
		has, siblings := lookUp(tool.schema(), path)
		if has {
			return ""
		}
		others = append(others, siblings...)
	}
	hint := suggest.Hint(path[len(path)-1], others)
	return fmt.Sprintf("no tool that it applies to has the argument %q%s", strings.Join(path, "."), hint)
}

// lookUp reports whether a schema allows a value at a path. If it does not, it also returns
// the names that it has at the step which fails.
func lookUp(schemas jsonschema.Set, path []string) (has bool, siblings []string) {
	for _, name := range path {
		schemas = schemas.Possible()
		names := schemas.Names()
		if slices.Contains(names, name) {
			schemas = schemas.Member(name)
			continue
		}
		more := schemas.Keyword("additionalProperties")
		isFreeForm := !more.IsFalse() && (more != nil || len(names) == 0)
		return isFreeForm || schemas.Keyword("patternProperties") != nil, names
	}
	return true, nil
}

// onlyLowers warns of a rule whose one effect is a risk that raises no tool's, and is below some.
func onlyLowers(rule Rule, reached []reviewedTool) []string {
	if rule.Risk == helve.Unrated || rule.Approvers != "" || rule.NotSelf {
		return nil
	}
	raises := slices.ContainsFunc(reached, func(t reviewedTool) bool { return t.Risk < rule.Risk })
	higher := slices.IndexFunc(reached, func(t reviewedTool) bool { return t.Risk > rule.Risk })
	if raises || higher < 0 {
		return nil
	}
	const message = "it has no effect: a rule cannot lower a risk, and %s is %s already. To make it %s, set its risk under tools"
	return []string{fmt.Sprintf(message, reached[higher].Tool, reached[higher].Risk, rule.Risk)}
}
