package openapi_test

import (
	"math/rand/v2"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/openapi"
)

func TestMostOfGitHubsWritesGetABeforeAndManyAnUndo(t *testing.T) {
	d := expect.Must(openapi.Load(t.Context(), github(t), openapi.Options{}))
	byRoute := map[string]helve.Definition{}
	writes, previewed := 0, 0
	var undos []string
	for i, tool := range expect.Must(endpoint.Service{Infer: true}.Tools(d.Operations...)) {
		def := tool.Definition()
		if def.Risk.IsRead() {
			continue
		}
		route := d.Operations[i].Method + " " + d.Operations[i].Path
		byRoute[route] = def
		writes++
		if def.Previewed {
			previewed++
		}
		if def.Undoable {
			undos = append(undos, route+": "+def.UndoNote)
		}
		if def.BeforeNote == "" || def.UndoNote == "" {
			t.Errorf("%s lacks a note", route)
		}
	}
	t.Logf("%d writes, %d with a before, %d with an undo", writes, previewed, len(undos))
	if writes != 588 || previewed < 530 || len(undos) < 110 {
		t.Error("want 588 writes, at least 530 with a before and 110 with an undo")
	}
	for _, i := range rand.New(rand.NewPCG(15, 15)).Perm(len(undos))[:30] { //nolint:gosec // a fixed sample to review
		t.Log(undos[i])
	}

	const repo = " /repos/{owner}/{repo}"
	expect.Contains(t, byRoute["PUT"+repo+"/pulls/{pull_number}/merge"].BeforeNote, "/pulls/{pull_number},")
	expect.Contains(t, byRoute["POST"+repo+"/actions/variables"].BeforeNote, "{repo},")
	for route, want := range map[string]string{
		"PATCH" + repo + "/issues/{issue_number}": "inferred: restore",
		"POST" + repo + "/labels":                 "inferred: DELETE",
		"POST" + repo + "/issues":                 "no DELETE",
		"POST" + repo + "/actions/variables":      "not certain",
		"PUT" + repo + "/contents/{path}":         "does not show message",
		"PUT" + repo + "/interaction-limits":      "does not show expiry",
		"PATCH /user/memberships/orgs/{org}":      "only one value",
		"POST /orgs/{org}/private-registries":     "not certain",
	} {
		expect.Contains(t, byRoute[route].UndoNote, want)
	}
}
