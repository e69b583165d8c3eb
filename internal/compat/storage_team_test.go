package compat

import (
	"errors"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestTodaysTeamGoesOnAfterARestart(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, database string) { checkTeamGoesOn(t, database, fillTeamDatabase(t, database)) })
}

func TestAReleasedTeamGoesOn(t *testing.T) {
	if *newFixture != "" {
		saveFixtures(t, *newFixture+"/team", fillTeamDatabase)
	}
	for _, name := range fixtures("team", 2) {
		t.Run(name, func(t *testing.T) {
			database, notes := loadFixture[teamNotes](t, name)
			checkTeamGoesOn(t, database, notes)
		})
	}
}

// checkTeamGoesOn checks that all which fillTeamDatabase left still holds.
func checkTeamGoesOn(t *testing.T, database string, notes teamNotes) {
	expect.Error(t, tryOpen(t, database, notes.OldKey), "not the key")
	checks := []struct {
		name  string
		check func(*testing.T, *showroom, teamNotes)
	}{
		{"what was pruned or erased is gone", checkForgotten},
		{"only a lead of its tenant approves the edited call", checkRequirement},
		{"an undo restores the earlier value, and spares a later one", checkRestore},
		{"the undo job has its report", checkUndoJob},
		{"the grant has one use", checkGrant},
		{"the pasted key is its owner's alone", checkConnection},
	}
	for _, c := range checks {
		t.Run(c.name, func(t *testing.T) {
			m := openShowroom(t, database, notes.Key)
			c.check(t, m, notes)
			_, err := m.gov.Verify(t.Context(), notes.Head)
			expect.OK(t, err)
		})
	}
}

func checkForgotten(t *testing.T, m *showroom, _ teamNotes) {
	var log strings.Builder
	expect.OK(t, m.gov.Export(t.Context(), &log, govern.RecordFilter{}))
	expect.Contains(t, log.String(), "[erased]", "lamp")
	expect.Lacks(t, log.String(), erasedUser, "shelf", "stool")
}

func checkRequirement(t *testing.T, m *showroom, notes teamNotes) {
	ctx := t.Context()
	expect.Equal(t, expect.Must(m.gov.Operation(ctx, notes.Revised)).SupersededBy, notes.Pending)
	op := expect.Must(m.gov.Operation(ctx, notes.Pending))
	expect.JSON(t, op.Preview.Changes, `[{"path":"/price","before":10,"after":500}]`)
	expect.Equal(t, op.Approvers, []string{"leads"})
	expect.Equal(t, op.NotSelf, true)
	for _, token := range []string{notes.Ann, notes.Bob, notes.Stranger} {
		_, err := m.gov.Approve(ctx, op.ID, m.person(token))
		expect.Equal(t, errors.Is(err, govern.ErrForbidden) || errors.Is(err, govern.ErrNotFound), true)
	}

	// The stored preview is compared with what is there now.
	lead := m.person(notes.Lead)
	m.prices.Store("desk", 20)
	m.ends(expect.Must(m.gov.Approve(govern.IfVersion(ctx, op.Version), op.ID, lead)), govern.Pending)
	m.ends(expect.Must(m.gov.Approve(ctx, op.ID, lead)), govern.Succeeded)
	expect.Equal(t, m.price("desk"), 500)
}

func checkRestore(t *testing.T, m *showroom, notes teamNotes) {
	ann := m.person(notes.Ann)
	m.prices.Store("lamp", 15)
	m.ends(expect.Must(m.gov.Undo(t.Context(), notes.Edited, ann)), govern.UndoFailed)
	m.prices.Store("lamp", 12)
	m.ends(expect.Must(m.gov.Undo(t.Context(), notes.Edited, ann)), govern.Undone)
	expect.Equal(t, m.price("lamp"), firstPrice)
}

func checkUndoJob(t *testing.T, m *showroom, notes teamNotes) {
	steps := expect.Must(m.gov.UndoReport(t.Context(), notes.UndoJob))
	expect.Equal(t, len(steps), 1)
	expect.Equal(t, steps[0].Outcome, govern.StepUndone)
}

func checkGrant(t *testing.T, m *showroom, notes teamNotes) {
	bob := m.person(notes.Bob)
	expect.Equal(t, m.setPrice(bob, "chair", 12).Text(), `{"item":"chair","price":12}`)
	expect.Contains(t, m.setPrice(bob, "chair", 13).Text(), "Pending")
}

func checkConnection(t *testing.T, m *showroom, notes teamNotes) {
	credential, err := m.connections().Credential(helve.WithPrincipal(t.Context(), m.person(notes.Ann)), helpdesk)
	expect.OK(t, err)
	expect.Equal(t, credential.Value, pastedKey)
	_, err = m.connections().Credential(helve.WithPrincipal(t.Context(), m.person(notes.Bob)), helpdesk)
	expect.Error(t, err, "connect")
}
