//go:build linux

package faults

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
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
	faultCount = flag.Int("faults", 80, "how many faults to cause on each database; 20 include every kind")
	seed       = flag.Uint64("seed", 1, "the seed of the faults and the calls")
)

func TestMain(m *testing.M) { rig.Main(m) }

// lease is short, so that a freeze soon outlasts it.
const lease = 600 * time.Millisecond

// newRandom returns one of the seed's independent streams.
func newRandom(stream uint64) *rand.Rand {
	return rand.New(rand.NewPCG(*seed, stream)) //nolint:gosec // it must be repeatable
}

// cluster is two gateways on one database, and the people who use them.
type cluster struct {
	t        *testing.T
	site     *rig.Site
	database string
	postgres *rig.Postgres // nil on SQLite
	replicas [2]*replica
	// databaseTurn is held by a fault that acts on the database as a whole.
	databaseTurn sync.Mutex

	agents    []string
	approvers [2]person
	admin     string
	ledger    *ledger
}

type replica struct {
	*rig.Gateway
	proxy *dbtest.Proxy // nil on SQLite
	// processTurn and networkTurn are held by a fault that acts on the process, or on its proxy.
	processTurn, networkTurn sync.Mutex
	// down is set while the process is frozen or not serving.
	down atomic.Bool
}

type person struct{ id, token string }

func TestRandomFaults(t *testing.T) {
	t.Run("sqlite", func(t *testing.T) {
		newCluster(t, dbtest.SQLite(t), nil).test(sqliteFaults)
	})
	t.Run("postgres", func(t *testing.T) {
		server := rig.StartPostgres(t)
		newCluster(t, server.URL, server).test(postgresFaults)
	})
}

func newCluster(t *testing.T, database string, postgres *rig.Postgres) *cluster {
	c := &cluster{t: t, database: database, postgres: postgres, ledger: newLedger()}
	settings := fmt.Sprintf("approval: {lease: %s, expiry: 6s, max_pending: 1000}", lease)
	c.site = rig.NewSite(t, rig.Current(t), database, rig.Backend(t, c.ledger.serve), settings)
	for user := range 3 {
		c.agents = append(c.agents, c.site.Token(fmt.Sprint("user", user), "agent"))
	}
	for i, id := range []string{"ann", "ben"} {
		c.approvers[i] = person{id, c.site.Token(id, "approver")}
	}
	c.admin = c.site.Token("admin", "admin")
	for i := range c.replicas {
		r := new(replica)
		location := database
		if postgres != nil {
			r.proxy = dbtest.NewProxy(t, database, 0)
			location = r.proxy.URL
		}
		r.Gateway = c.site.Serve("--database", location)
		c.replicas[i] = r
	}
	return c
}

func (c *cluster) test(kinds []faultKind) {
	t := c.t
	stop := make(chan struct{})
	var heads []string
	var background sync.WaitGroup
	background.Go(func() { c.load(stop) })
	background.Go(func() { heads = c.saveHeads(stop) })
	start := time.Now()
	tallies := c.causeFaults(kinds, *faultCount)
	t.Logf("seed %d: %d faults in %s", *seed, *faultCount, time.Since(start).Round(time.Second))
	close(stop)
	background.Wait()

	for i, kind := range kinds {
		caused, hit := tallies[i].caused.Load(), tallies[i].hit.Load()
		t.Logf("%s: %d, of which %d hit work in progress", kind.name, caused, hit)
		if caused > 0 && hit == 0 {
			t.Errorf("no %s hit anything", kind.name)
		}
	}
	c.judge(c.finalOperations())

	if len(heads) == 0 {
		t.Error("no head could be saved during the faults")
	}
	_, err := c.site.Run("audit", "verify")
	expect.OK(t, err)
	for _, head := range heads {
		_, err := c.site.Run("audit", "verify", "--head", head)
		expect.OK(t, err)
	}
	t.Logf("the log verifies, also against %d earlier heads", len(heads))
}

// saveHeads verifies the log about ten times in a run, and returns the heads.
func (c *cluster) saveHeads(stop <-chan struct{}) (heads []string) {
	random := newRandom(1)
	interval := time.Duration(*faultCount) * meanPause / 10
	pause := interval
	for {
		select {
		case <-stop:
			return heads
		case <-time.After(pause):
		}
		var verified struct{ Head string }
		client := c.pick(random).Client(10 * time.Second)
		err := client.Get(c.admin, "/v1/audit/verify", &verified)
		client.Close()
		if refusal, ok := errors.AsType[*rig.StatusError](err); ok && refusal.Status == http.StatusConflict {
			c.t.Errorf("the log did not verify during the faults: %v", err)
		}
		pause = meanPause
		if err == nil {
			heads = append(heads, verified.Head)
			pause = interval
		}
	}
}

// finalOperations waits until the gateways have no work left, and returns all operations.
func (c *cluster) finalOperations() []rig.Operation {
	for _, r := range c.replicas {
		c.checkAlive(r)
	}
	client := c.replicas[0].Client(time.Minute)
	defer client.Close()
	var all []rig.Operation
	var err error
	// What is still open after the wait is reported by the judge.
	rig.Eventually(90*time.Second, func() bool {
		open, err := client.Operations(c.admin, "state=pending,approved,running,undoing")
		return err == nil && len(open) == 0
	})
	rig.Eventually(30*time.Second, func() bool {
		all, err = client.Operations(c.admin, "")
		return err == nil
	})
	expect.OK(c.t, err)
	// Nothing may change while the judge compares the operations, the log and the backend.
	for _, r := range c.replicas {
		r.Kill()
	}
	return all
}

func (c *cluster) checkAlive(r *replica) {
	if !r.Alive() {
		c.t.Error("a gateway exited by itself")
	}
}
