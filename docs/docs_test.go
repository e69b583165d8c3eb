package docs

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

// files returns the text of each file in the project that has the extension.
func files(t *testing.T, extension string) map[string]string {
	root, texts := os.DirFS(".."), map[string]string{}
	expect.OK(t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		if path.Ext(name) == extension {
			texts[name] = string(expect.Must(fs.ReadFile(root, name)))
		}
		return err
	}))
	return texts
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// A snippet is made of runs of lines, with blank lines between them. Each run
// must be in a Go file of the project, where it is compiled.
func TestGoSnippetsAreCodeThatCompiles(t *testing.T) {
	var code strings.Builder
	for _, text := range files(t, ".go") {
		code.WriteString(squeeze(text))
	}
	for name, text := range files(t, ".md") {
		for _, block := range regexp.MustCompile("(?s)```go\r?\n(.*?)```").FindAllStringSubmatch(text, -1) {
			for _, run := range regexp.MustCompile(`\n\s*\n`).Split(block[1], -1) {
				if !strings.Contains(code.String(), squeeze(run)) {
					t.Errorf("%s has a snippet that is in no Go file:\n%s", name, run)
				}
			}
		}
	}
}

// anchors returns the fragments by which GitHub links to the headings of a page.
func anchors(page string) []string {
	punctuation := regexp.MustCompile(`[^\w -]`)
	var found []string
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(heading[1]), "")
		found = append(found, strings.ReplaceAll(words, " ", "-"))
	}
	return found
}

func TestLinksLeadSomewhere(t *testing.T) {
	pages := files(t, ".md")
	for name, text := range pages {
		prose := regexp.MustCompile("(?s)```.*?```|`[^`]*`").ReplaceAllString(text, "")
		for _, link := range regexp.MustCompile(`\]\(([^):]+)\)`).FindAllStringSubmatch(prose, -1) {
			file, anchor, _ := strings.Cut(link[1], "#")
			target := path.Join(path.Dir(name), cmp.Or(file, path.Base(name)))
			if _, err := os.Stat(path.Join("..", target)); err != nil {
				t.Errorf("%s: %v", name, err)
			}
			if anchor != "" && !slices.Contains(anchors(pages[target]), anchor) {
				t.Errorf("%s: %s has no heading for #%s", name, target, anchor)
			}
		}
	}
}
