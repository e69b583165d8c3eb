//go:build linux

package shaping

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/peers/internal/gitea"
	"github.com/helve/helve/peers/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

const config = `
database: state.db
x-git: &git
  openapi: %[1]s/swagger.v1.json
  base_url: %[1]s/api/v1
  headers: {Authorization: token %[2]s}
  only: {paths: ["/repos/*/*/issues"]}
sources:
  - {<<: *git, name: whole, prefix: whole_}
  - {<<: *git, name: shaped, shape: true, max_result_bytes: 8192}
`

func TestAPageOfIssues(t *testing.T) {
	git := gitea.Start(t)
	git.Do(t, "POST", "/user/repos", `{"name":"work"}`)
	title := func(n int) string { return fmt.Sprintf("The export of report %d fails at midnight", n) }
	for n := 1; n <= 35; n++ {
		body := strings.Repeat("Steps to see it, and what was expected. ", 10)
		git.Do(t, "POST", "/repos/"+gitea.User+"/work/issues", fmt.Sprintf(`{"title":%q,"body":%q}`, title(n), body))
	}
	site := rig.NewSiteOf(t, rig.Current(t), map[string]string{"helve.yaml": fmt.Sprintf(config, git.URL, git.Token)})
	token := site.Token("ann", "agent")
	client := site.Serve().Client(time.Minute)
	defer client.Close()

	// page checks that the first page is all there, and returns its size with its notes.
	page := func(tool, more string) int {
		_, body, err := client.Post(token, "/v1/tools/"+tool+"/call", fmt.Sprintf(`{"owner":%q,"repo":"work","limit":30%s}`, gitea.User, more))
		expect.OK(t, err)
		answer := jsontree.MustParse(string(body))
		issues, notes := answer.Get("result"), strings.Join(answer.Get("notes").Strings(), "\n")
		expect.Equal(t, len(issues.List()), 30)
		for i, issue := range issues.List() {
			expect.Equal(t, issue.Get("number").String(), fmt.Sprint(35-i))
			expect.Equal(t, issue.Get("title").Str(), title(35-i))
		}
		expect.Contains(t, notes, "call again with page=2.", "Items in all: 35.")
		t.Logf("%s%s: %d bytes\n%.400s\n%s", tool, more, len(issues.String())+1+len(notes), issues, notes)
		return len(issues.String()) + 1 + len(notes)
	}
	whole := page("whole_issue_list_issues", "")
	expect.Equal(t, page("issue_list_issues", "") <= 8192, true)
	expect.Equal(t, page("issue_list_issues", `,"_fields":["number","title","state"]`)*12 <= whole, true)
}
