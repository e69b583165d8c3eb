//go:build linux

package pgbouncer

import (
	"net/http"
	"testing"
	"time"

	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/peers/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func TestTransactionMode(t *testing.T) {
	database := rig.StartPostgres(t).PgBouncer(t) + "&default_query_exec_mode=cache_describe"
	backend := new(rig.Recorder)
	site := rig.NewSite(t, rig.Current(t), database, rig.Backend(t, backend.Handle), "")
	agent := site.Token("ann", "agent")
	person := site.Token("ann", "user")
	gateway := site.Serve()
	client := gateway.Client(30 * time.Second)
	defer client.Close()

	_, err := rig.Want(http.StatusOK)(client.Call(agent, rig.Call{Tool: rig.Read, Name: "a"}))
	expect.OK(t, err)

	id, err := rig.Want(http.StatusAccepted)(client.Call(agent, rig.Call{Tool: rig.WriteR3, Name: "a", IdempotencyKey: "a"}))
	expect.OK(t, err)
	_, err = rig.Want(http.StatusOK)(client.Decide(person, id, "approve"))
	expect.OK(t, err)
	expect.OK(t, client.Await(person, id, "succeeded"))

	_, err = rig.Want(http.StatusOK)(client.Decide(person, id, "undo"))
	expect.OK(t, err)
	expect.OK(t, client.Await(person, id, "undone"))

	expect.Equal(t, backend.Seen(), []string{"read a", "write_r3 a", "undo a"})
	_, err = site.Run("audit", "verify")
	expect.OK(t, err)
	expect.Lacks(t, gateway.Log(), "prepared statement", `"level":"ERROR"`)
}
