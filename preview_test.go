package helve_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/internal/testkit/notebook"
)

func TestConfirmAsksAgainIfTheSubjectMovesMeanwhile(t *testing.T) {
	book := notebook.New()
	var shown []string
	reg := helve.NewRegistry(helve.WithGate(helve.Confirm(func(ctx context.Context, req *helve.Request) (bool, error) {
		preview, err := req.Preview(ctx)
		if err != nil {
			return false, err
		}
		shown = append(shown, string(preview.Changes[0].Before))
		book.Change(1, func(n *notebook.Note) { n.Text = "theirs" })
		return true, nil
	})))
	expect.OK(t, reg.Add(book.Tools()...))
	helvetest.Call[string](t, reg, "edit_note", `{"id":1,"text":"new"}`)
	expect.Equal(t, shown, []string{`"first"`, `"theirs"`})
	expect.Equal(t, book.Writes(), 1)
}

func TestAToolCanWordItsPreview(t *testing.T) {
	type login struct {
		Token string `json:"token" helve:"secret"`
	}
	tool := expect.Must(helve.Func(helve.Definition{Name: "sign_in"},
		func(context.Context, login) (string, error) { return "", nil },
		helve.WithBefore(func(context.Context, login) (notebook.Note, error) { return notebook.Note{Title: "Plan"}, nil }),
		helve.WithPreview(func(_ context.Context, in login, before notebook.Note) (helve.Preview, error) {
			if in.Token == "panic" {
				panic("no words")
			}
			return helve.Preview{Subject: "Open " + before.Title + " with " + in.Token}, nil
		})))
	tools := helvetest.Registry(t, tool)
	expect.Equal(t, helvetest.Preview(t, tools, "sign_in", `{"token":"swordfish99"}`).Subject, "Open Plan with [secret]")
	expect.Contains(t, helvetest.Preview(t, tools, "sign_in", `{"token":"panic"}`).Note, "own preview failed")
}

func TestAPreviewOfALongTextKeepsThePartThatChanges(t *testing.T) {
	var long strings.Builder
	for i := range 20_000 {
		fmt.Fprintln(&long, "line", i)
	}
	book := notebook.New()
	book.Change(1, func(n *notebook.Note) { n.Text = long.String() })
	edited := strings.Replace(long.String(), "line 15000\n", "a new line\n", 1)
	arguments := expect.Must(json.Marshal(map[string]any{"id": 1, "text": edited}))
	change := helvetest.Preview(t, helvetest.Registry(t, book.Tools()...), "edit_note", string(arguments)).Changes[0]
	expect.Equal(t, change.Cut, true)
	expect.Contains(t, string(change.Before), "line 15000")
	expect.Contains(t, string(change.After), "a new line")
	expect.Lacks(t, string(change.After), "line 14000")
}

func TestOptionsThatNeedABeforeAreRefusedWithoutOne(t *testing.T) {
	run := func(context.Context, notebook.Edit) (string, error) { return "", nil }
	for want, option := range map[string]helve.ToolOption{
		"need a before":           helve.WithWatch("revision"),
		"must follow WithBefore":  helve.WithBeforeName("get"),
		"not the tool's argument": helve.WithBefore(func(context.Context, notebook.Note) (string, error) { return "", nil }),
	} {
		_, err := helve.Func(helve.Definition{Name: "t"}, run, option)
		expect.Error(t, err, want)
	}
}
