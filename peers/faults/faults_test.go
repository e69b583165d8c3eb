//go:build linux

package faults

import (
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/peers/internal/rig"
)

// meanPause is the time between the starts of two faults, unless the second must wait its turn.
const meanPause = 200 * time.Millisecond

type faultKind struct {
	name string
	// share is how many of every 20 faults are of this kind.
	share int
	// turn returns the lock that keeps faults on the same part from overlapping.
	turn func(*cluster, *replica) *sync.Mutex
	// cause causes the fault, ends it, and reports whether it met work in progress.
	cause func(*cluster, *replica, *rand.Rand) (hit bool)
}

var sqliteFaults = []faultKind{
	{"kill", 7, processTurn, kill},
	{"freeze", 4, processTurn, freeze},
	{"held write lock", 9, databaseTurn, holdWriteLock},
}

var postgresFaults = []faultKind{
	{"kill", 4, processTurn, kill},
	{"freeze", 3, processTurn, freeze},
	{"cut", 3, networkTurn, cut},
	{"stall", 3, networkTurn, stall},
	{"lost COMMIT reply", 6, networkTurn, loseCommitReply},
	{"database crash", 1, databaseTurn, crashDatabase},
}

func processTurn(_ *cluster, r *replica) *sync.Mutex  { return &r.processTurn }
func networkTurn(_ *cluster, r *replica) *sync.Mutex  { return &r.networkTurn }
func databaseTurn(c *cluster, _ *replica) *sync.Mutex { return &c.databaseTurn }

type tally struct{ caused, hit atomic.Int64 }

// causeFaults causes faults, which overlap, and returns a tally for each kind once all
// have ended. Kinds are dealt from a shuffled deck, so that a short run has them all.
func (c *cluster) causeFaults(kinds []faultKind, count int) []tally {
	random := newRandom(0)
	tallies := make([]tally, len(kinds))
	var deck []int
	for i, kind := range kinds {
		for range kind.share {
			deck = append(deck, i)
		}
	}
	var faults sync.WaitGroup
	for n := range count {
		if n%len(deck) == 0 {
			random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		}
		i := deck[n%len(deck)]
		first := random.IntN(len(c.replicas))
		own := newRandom(random.Uint64())
		time.Sleep(between(random, 0, 2*meanPause))
		target, turn := c.takeTurn(kinds[i], first)
		faults.Go(func() {
			defer turn.Unlock()
			tallies[i].caused.Add(1)
			if kinds[i].cause(c, target, own) {
				tallies[i].hit.Add(1)
			}
		})
	}
	faults.Wait()
	return tallies
}

// takeTurn waits until a fault of some kind can act on a replica, and tries one of them
// first. It returns that replica, and the lock that it has taken.
func (c *cluster) takeTurn(kind faultKind, first int) (*replica, *sync.Mutex) {
	for i := first; ; i++ {
		target := c.replicas[i%len(c.replicas)]
		turn := kind.turn(c, target)
		if turn.TryLock() {
			return target, turn
		}
		time.Sleep(5 * time.Millisecond)
	}
}

func between(random *rand.Rand, least, most time.Duration) time.Duration {
	return least + time.Duration(random.Int64N(int64(most-least)))
}

// aim waits briefly until a replica is in the middle of a request, and reports whether it is.
func aim(r *replica, random *rand.Rand) bool {
	rig.Eventually(300*time.Millisecond, r.Busy)
	time.Sleep(between(random, 0, 3*time.Millisecond))
	return r.Busy()
}

func kill(c *cluster, r *replica, random *rand.Rand) bool {
	hit := aim(r, random)
	c.checkAlive(r)
	r.down.Store(true)
	defer r.down.Store(false)
	r.Kill()
	// A start fails if another fault takes its database away.
	var err error
	rig.Eventually(time.Minute, func() bool {
		err = r.Start()
		return err == nil
	})
	if err != nil {
		c.t.Error(err)
	}
	return hit
}

func freeze(_ *cluster, r *replica, random *rand.Rand) bool {
	hit := aim(r, random)
	r.down.Store(true)
	defer r.down.Store(false)
	r.Freeze()
	time.Sleep(between(random, lease*5/4, lease*2))
	r.Wake()
	return hit
}

func cut(_ *cluster, r *replica, random *rand.Rand) bool {
	busy := aim(r, random)
	closed := r.proxy.Cut()
	return busy && closed > 0
}

func stall(_ *cluster, r *replica, random *rand.Rand) bool {
	aim(r, random)
	length := between(random, lease/4, lease*2)
	if random.IntN(40) == 0 {
		// This outlasts a query's deadline, so a COMMIT can arrive after its sender gave up.
		length = 11 * time.Second
	}
	resume := r.proxy.Stall()
	time.Sleep(length)
	return resume()
}

// loseCommitReply cuts one connection whose transaction has just committed a change to an operation.
func loseCommitReply(_ *cluster, r *replica, random *rand.Rand) bool {
	// The first is in the id of any operation. The others are in the names of tools.
	mentions := []string{"op_", "_r2", "_r3"}
	var lost atomic.Bool
	r.proxy.SetTrap(&dbtest.Trap{
		At:      dbtest.AfterCommit,
		Mention: mentions[random.IntN(len(mentions))],
		Act:     func() bool { return lost.CompareAndSwap(false, true) },
	})
	defer r.proxy.SetTrap(nil)
	return rig.Eventually(time.Second, lost.Load)
}

func crashDatabase(c *cluster, r *replica, random *rand.Rand) bool {
	aim(r, random)
	hit := c.busy()
	if err := c.postgres.Crash(); err != nil {
		c.t.Error(err)
	}
	return hit
}

// holdWriteLock takes SQLite's write lock, as another program might, and changes nothing.
func holdWriteLock(c *cluster, _ *replica, random *rand.Rand) bool {
	db := dbtest.Connect(c.t, c.database)
	defer db.Close()
	db.SetMaxOpenConns(1)
	if _, err := db.ExecContext(c.t.Context(), "BEGIN IMMEDIATE"); err != nil {
		return false // the gateways never let go of it
	}
	length := between(random, lease/10, lease/3)
	if random.IntN(8) == 0 {
		length = lease * 3 / 2
	}
	time.Sleep(length)
	hit := c.busy()
	if _, err := db.ExecContext(c.t.Context(), "ROLLBACK"); err != nil {
		c.t.Error(err)
	}
	return hit
}

func (c *cluster) busy() bool { return c.replicas[0].Busy() || c.replicas[1].Busy() }
