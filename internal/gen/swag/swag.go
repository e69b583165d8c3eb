// Package swag reads the comments that github.com/swaggo/swag makes OpenAPI from.
package swag

import (
	"cmp"
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"
)

// Comment is what one doc comment says.
type Comment struct {
	// Found says that the comment is written for swag.
	Found bool
	// Prose is the rest of the comment, without the "Name godoc" that swag's users write.
	Prose string

	Summary, Description, ID string
	Tags, Accept             []string
	Deprecated               bool
	// Router is the first route, if there is one.
	Router *Line
	// Params are for ParseParam.
	Params []Line
	General
}

// General is what a comment says about the whole API.
type General struct{ BasePath, CollectionFormat string }

// Line is the text that follows an attribute.
type Line struct {
	Text string
	Pos  token.Pos
}

var (
	attribute = regexp.MustCompile(`^\s*@([A-Za-z][\w.-]*):?(?:\s+|$)`)
	godoc     = regexp.MustCompile(`^\s*(\w+\s+)?godoc\.?\s*$`)
	known     = strings.Fields(`summary description description.markdown id tags accept produce param success failure response header
		router deprecatedrouter security deprecated basepath query.collection.format`)
)

// Parse reads a comment, which may be nil.
func Parse(doc *ast.CommentGroup) Comment {
	var c Comment
	var prose, description []string
	var current string // the attribute whose text may go on in the next line
	var oldRouter *Line
	for _, line := range lines(doc) {
		m := attribute.FindStringSubmatch(line.Text)
		if m == nil {
			switch text := strings.TrimSpace(line.Text); {
			case godoc.MatchString(text):
			case text == "" || current == "":
				prose = append(prose, strings.TrimPrefix(line.Text, " "))
				current = ""
			case current == "description":
				description = append(description, text)
			}
			continue
		}
		current = strings.ToLower(m[1])
		line = Line{strings.TrimSpace(line.Text[len(m[0]):]), line.Pos + token.Pos(len(m[0]))}
		c.Found = c.Found || slices.Contains(known, current)
		switch current {
		case "summary":
			c.Summary = line.Text
		case "description":
			description = append(description, line.Text)
		case "id":
			c.ID = line.Text
		case "tags":
			c.Tags = append(c.Tags, list(line.Text)...)
		case "accept":
			c.Accept = append(c.Accept, list(line.Text)...)
		case "deprecated":
			c.Deprecated = line.Text != "false"
		case "param":
			c.Params = append(c.Params, line)
		case "router":
			c.Router = cmp.Or(c.Router, &line)
		case "deprecatedrouter":
			oldRouter = cmp.Or(oldRouter, &line)
		case "basepath":
			c.BasePath = line.Text
		case "query.collection.format":
			c.CollectionFormat = line.Text
		}
	}
	if c.Router == nil && oldRouter != nil {
		c.Router = oldRouter
		c.Deprecated = true
	}
	c.Prose = strings.TrimSpace(strings.Join(prose, "\n"))
	c.Description = strings.TrimSpace(strings.Join(description, "\n"))
	return c
}

// lines returns a comment's lines without their markers, and leaves out directives.
func lines(doc *ast.CommentGroup) (all []Line) {
	if doc == nil {
		return nil
	}
	for _, c := range doc.List {
		if _, ok := ast.ParseDirective(c.Slash, c.Text); ok {
			continue
		}
		text := c.Text[2:]
		pos := c.Slash + 2
		if c.Text[1] == '*' {
			text = strings.TrimSuffix(text, "*/")
		}
		for line := range strings.SplitSeq(text, "\n") {
			all = append(all, Line{line, pos})
			pos += token.Pos(len(line) + 1)
		}
	}
	return all
}

func list(text string) (items []string) {
	for item := range strings.SplitSeq(text, ",") {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}
