//go:build linux

package throughput

import (
	"cmp"
	"flag"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/peers/internal/rig"
)

var (
	duration    = flag.Duration("duration", 8*time.Second, "how long each measurement lasts")
	alone       = flag.Bool("alone", false, "measure this tree without the baseline")
	callers     = flag.Int("callers", 64, "how many callers there are")
	users       = flag.Int("users", 8, "how many users the callers act for")
	memoryLimit = flag.Int("memory", 2048, "kill a gateway that takes more than so many `MiB`")
)

func TestMain(m *testing.M) { rig.Main(m) }

// patience is how long a caller waits for an answer.
const patience = 2 * time.Minute

// database is a kind of database, and the delay of the network in each direction.
type database struct {
	name   string
	create func(testing.TB) string
	delay  time.Duration
}

var (
	sqlite          = database{"sqlite", dbtest.SQLite, 0}
	localPostgres   = database{"postgres-local", dbtest.Postgres, 0}
	distantPostgres = database{"postgres-distant", dbtest.Postgres, time.Millisecond}
)

// setup is one gateway on a new database, with its backend and tokens.
type setup struct {
	gateway  *rig.Gateway
	agents   []string // a token for each user
	approver string
	names    atomic.Int64
	// watched has a channel by the name of a thing, which is closed when the backend hears of it.
	watched sync.Map
}

// newSetup starts a gateway. The backend calls hold, if there is one, before it answers.
func newSetup(b *testing.B, binary string, db database, hold func(rig.Request)) *setup {
	s := new(setup)
	backend := rig.Backend(b, func(r rig.Request) int {
		if hold != nil {
			hold(r)
		}
		if heard, ok := s.watched.LoadAndDelete(r.Name); ok {
			close(heard.(chan struct{}))
		}
		return http.StatusOK
	})
	location := db.create(b)
	if db.name != sqlite.name {
		requireSync(b, location)
	}
	site := rig.NewSite(b, binary, location, backend, "")
	site.Quiet = true
	for user := range *users {
		s.agents = append(s.agents, site.Token(fmt.Sprint("user", user), "agent"))
	}
	s.approver = site.Token("approver", "approver")
	if db.delay > 0 {
		location = dbtest.NewProxy(b, location, db.delay).URL
	}
	s.gateway = site.Serve("--database", location)
	go s.limitMemory(b)
	return s
}

func requireSync(b *testing.B, location string) {
	db := dbtest.Connect(b, location)
	defer db.Close()
	var synced bool
	const query = `SELECT current_setting('fsync') = 'on' AND current_setting('synchronous_commit') <> 'off'`
	expect.OK(b, db.QueryRowContext(b.Context(), query).Scan(&synced))
	if !synced {
		b.Fatal("this server does not sync its commits; turn on fsync and synchronous_commit")
	}
}

// limitMemory kills the gateway before it can exhaust the machine.
func (s *setup) limitMemory(b *testing.B) {
	for s.gateway.Alive() {
		if s.gateway.PeakMemory() > *memoryLimit {
			b.Errorf("the gateway was killed for taking more than %d MiB", *memoryLimit)
			s.gateway.Kill()
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func (s *setup) agent(caller int) string { return s.agents[caller%len(s.agents)] }

// newCall returns a call whose arguments no other has.
func (s *setup) newCall(tool string) rig.Call {
	return rig.Call{Tool: tool, Name: fmt.Sprint("thing", s.names.Add(1)), More: `,"text":"Call the customer about the renewal"`}
}

// work is one unit of what is measured.
type work func(s *setup, client *rig.Client, agent string) error

func read(s *setup, client *rig.Client, agent string) error {
	call := s.newCall(rig.Read)
	call.More = ""
	_, err := rig.Want(http.StatusOK)(client.Call(agent, call))
	return err
}

func readOverMCP(s *setup, client *rig.Client, agent string) error {
	return client.ReadOverMCP(agent, s.newCall(rig.Read).Name)
}

func writeR2(s *setup, client *rig.Client, agent string) error {
	_, err := rig.Want(http.StatusOK)(client.Call(agent, s.newCall(rig.WriteR2)))
	return err
}

// writeR3 calls, approves, and sees the operation succeed. It asks for the state only
// once the backend has the write, so that polling is a small part of the load.
func writeR3(s *setup, client *rig.Client, agent string) error {
	call := s.newCall(rig.WriteR3)
	heard := make(chan struct{})
	s.watched.Store(call.Name, heard)
	id, err := rig.Want(http.StatusAccepted)(client.Call(agent, call))
	if err != nil {
		return err
	}
	if _, err := rig.Want(http.StatusOK)(client.Decide(s.approver, id, "approve")); err != nil {
		return err
	}
	select {
	case <-heard:
	case <-time.After(patience):
		return fmt.Errorf("operation %s was approved, and has not run", id)
	}
	time.Sleep(10 * time.Millisecond)
	return client.Await(agent, id, "succeeded")
}

// together runs so many callers at once, each with a client, and waits for them all.
func (s *setup) together(count int, caller func(client *rig.Client, agent string) error) error {
	results := make(chan error)
	for i := range count {
		go func() {
			client := s.gateway.Client(patience)
			defer client.Close()
			results <- caller(client, s.agent(i))
		}()
	}
	var first error
	for range count {
		first = cmp.Or(first, <-results)
	}
	return first
}
