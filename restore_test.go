package helve_test

import (
	"context"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
)

// ticket is the one thing that the tools of these tests act on.
type ticket struct {
	Name     string `json:"name"`
	State    string `json:"state"`
	Revision int    `json:"revision"`
}

type ticketEdit struct {
	NewName string `json:"newName,omitempty"`
	State   string `json:"state,omitempty"`
}

// restorable is a ticket, with one tool whose restore writes the earlier ticket back.
type restorable struct {
	now      *ticket
	restores bool
}

func (r *restorable) write(t *testing.T, arguments string, run func(ticketEdit)) (undo func() error) {
	r.now = &ticket{Name: "old", State: "open"}
	r.restores = true
	tool := expect.Must(helve.Func(helve.Definition{Name: "write", Risk: helve.R3},
		func(_ context.Context, in ticketEdit) (string, error) {
			r.now.Revision++
			run(in)
			return "done", nil
		},
		helve.WithBefore(func(context.Context, ticketEdit) (*ticket, error) { return r.now, nil }),
		helve.WithRestore(func(_ context.Context, _ string, _ ticketEdit, before *ticket) error {
			if r.restores {
				before.Revision = 9
				r.now = before
			}
			return nil
		})))
	return helvetest.Write(t, helvetest.Registry(t, tool), "write", arguments)
}

func TestARestoreIsCheckedWhateverItsArgumentsAreCalled(t *testing.T) {
	r := new(restorable)
	for arguments, run := range map[string]func(ticketEdit){
		`{"newName":"new"}`:                  func(in ticketEdit) { r.now.Name = in.NewName },
		`{"newName":"new","state":"closed"}`: func(in ticketEdit) { *r.now = ticket{in.NewName, in.State, 1} },
		`{}`:                                 func(ticketEdit) { r.now.Name = "made up" },
	} {
		undo := r.write(t, arguments, run)
		left := r.now.Name
		r.now.Name = "later"
		expect.Error(t, undo(), `name is now "later"`)

		r.now.Name = left
		r.restores = false
		expect.Error(t, undo(), "not back in")
		r.restores = true
		expect.OK(t, undo())
		expect.Equal(t, r.now.Name, "old")
	}
}

func TestARestoreSparesALaterEditOfAFieldThatWasSentUnchanged(t *testing.T) {
	r := new(restorable)
	undo := r.write(t, `{"newName":"new","state":"open"}`, func(in ticketEdit) { r.now.Name = in.NewName })
	r.now.State = "closed"
	expect.Error(t, undo(), `state is now "closed"`)
}

func TestTheRestoreOfADeleteSparesWhatWasMadeSince(t *testing.T) {
	r := new(restorable)
	undo := r.write(t, `{}`, func(ticketEdit) { r.now = nil })
	r.now = &ticket{Name: "another"}
	expect.Error(t, undo(), "is there now")
	r.now = nil
	expect.OK(t, undo())
	expect.Equal(t, r.now.Name, "old")
}
