//go:build linux

package upgrade

import (
	"net/http"
	"testing"
	"time"

	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/peers/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func TestLiveGatewayOfFormat1StopsAndHarmsNothing(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, database string) {
		backend := new(rig.Recorder)
		site := rig.NewSite(t, rig.Baseline(t), database, rig.Backend(t, backend.Handle), "")
		agent := site.Token("ann", "agent")
		person := site.Token("ann", "user")
		oldGateway := site.Serve()
		old := oldGateway.Client(time.Minute)
		defer old.Close()
		written, err := rig.Want(http.StatusOK)(old.Call(agent, rig.Call{Tool: rig.WriteR2, Name: "written"}))
		expect.OK(t, err)
		pending, err := rig.Want(http.StatusAccepted)(old.Call(agent, rig.Call{Tool: rig.WriteR3, Name: "pending"}))
		expect.OK(t, err)

		site.Binary = rig.Current(t)
		current := site.Serve().Client(time.Minute)
		defer current.Close()

		refused := func(answer rig.Answer, err error) {
			t.Helper()
			expect.OK(t, err)
			if answer.Status < http.StatusBadRequest {
				t.Errorf("the old gateway answered %d, and not an error", answer.Status)
			}
		}
		for _, tool := range []string{rig.Read, rig.WriteR2, rig.WriteR3} {
			refused(old.Call(agent, rig.Call{Tool: tool, Name: "late"}))
		}
		refused(old.Decide(person, pending, "approve"))
		refused(old.Decide(person, written, "undo"))
		expect.Contains(t, oldGateway.Log(), "storage format 2")
		expect.Equal(t, backend.Seen(), []string{"write_r2 written"})
		if t.Failed() {
			return
		}

		// The old gateway's workers are still there, and must not spoil the new one's jobs.
		_, err = rig.Want(http.StatusOK)(current.Decide(person, pending, "approve"))
		expect.OK(t, err)
		expect.OK(t, current.Await(person, pending, "succeeded"))
		_, err = rig.Want(http.StatusOK)(current.Decide(person, written, "undo"))
		expect.OK(t, err)
		expect.OK(t, current.Await(person, written, "undone"))
		expect.Equal(t, backend.Seen(), []string{"write_r2 written", "write_r3 pending", "undo written"})
		_, err = site.Run("audit", "verify")
		expect.OK(t, err)
	})
}
