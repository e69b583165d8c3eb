//go:build linux

package faults

import (
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/peers/internal/rig"
)

// pair is two gateways on PostgreSQL, of which the victim is behind a proxy.
type pair struct {
	victim, other *rig.Gateway
	proxy         *dbtest.Proxy
	backend       rig.Recorder
	agent, person string
}

func newPair(t *testing.T, settings string) *pair {
	database := dbtest.Postgres(t)
	p := &pair{proxy: dbtest.NewProxy(t, database, 0)}
	site := rig.NewSite(t, rig.Current(t), database, rig.Backend(t, p.backend.Handle), settings)
	p.agent = site.Token("ann", "agent")
	p.person = site.Token("ann", "user")
	p.victim = site.Serve("--database", p.proxy.URL)
	p.other = site.Serve()
	return p
}

// callVictim makes a call, and returns once the trap has closed frozen. The answer comes later.
func (p *pair) callVictim(t *testing.T, call rig.Call, frozen <-chan struct{}) <-chan error {
	t.Helper()
	answered := make(chan error, 1)
	go func() {
		client := p.victim.Client(2 * time.Minute)
		defer client.Close()
		_, err := client.Call(p.agent, call)
		answered <- err
	}()
	select {
	case <-frozen:
	case err := <-answered:
		t.Fatalf("the call ended without coming to the trap; its error: %v", err)
	}
	return answered
}

func TestReplicaFrozenAfterItsClaimSendsNothing(t *testing.T) {
	for _, tool := range []string{rig.WriteR2, rig.IdempotentR2} {
		t.Run(tool, func(t *testing.T) {
			p := newPair(t, "approval: {lease: 1s}")
			// The claim is the first commit after which the other replica sees the operation run.
			var id string
			frozen := make(chan struct{})
			var once sync.Once
			p.proxy.SetTrap(&dbtest.Trap{At: dbtest.AfterCommit, Act: func() bool {
				client := p.other.Client(time.Minute)
				defer client.Close()
				if claimed, err := client.Operations(p.person, "state=running,unknown"); err == nil && len(claimed) > 0 {
					once.Do(func() {
						p.victim.Freeze()
						id = claimed[0].ID
						close(frozen)
					})
				}
				return false
			}})
			answered := p.callVictim(t, rig.Call{Tool: tool, Name: "a"}, frozen)
			p.proxy.SetTrap(nil)

			other := p.other.Client(time.Minute)
			defer other.Close()
			var want []string
			if isIdempotent(tool) {
				// The other replica takes over, and its write is undone. A late one would stand.
				expect.OK(t, other.Await(p.person, id, "succeeded"))
				_, err := rig.Want(http.StatusOK)(other.Decide(p.person, id, "undo"))
				expect.OK(t, err)
				expect.OK(t, other.Await(p.person, id, "undone"))
				want = []string{tool + " a", "undo a"}
			} else {
				expect.OK(t, other.Await(p.person, id, "unknown"))
			}

			p.victim.Wake()
			expect.OK(t, <-answered)
			expect.Equal(t, p.backend.Seen(), want)
		})
	}
}

func TestReplicaFrozenInATransactionHoldsUpNoOther(t *testing.T) {
	tests := []struct {
		name string
		trap dbtest.Trap
		more string
	}{
		{"before its commit", dbtest.Trap{At: dbtest.BeforeCommit, Mention: rig.WriteR2}, ""},
		{"before its commit, with 4 MB", dbtest.Trap{At: dbtest.BeforeCommit, Mention: rig.WriteR2}, rig.LargeText()},
		{"halfway through 4 MB", dbtest.Trap{At: dbtest.MidMessage}, rig.LargeText()},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			p := newPair(t, "")
			frozen := make(chan struct{})
			freeze := sync.OnceFunc(func() {
				p.victim.Freeze()
				close(frozen)
			})
			test.trap.Act = func() bool {
				freeze()
				<-t.Context().Done() // the rest of the transaction never comes
				return true
			}
			p.proxy.SetTrap(&test.trap)
			p.callVictim(t, rig.Call{Tool: rig.WriteR2, Name: "frozen", More: test.more}, frozen)

			// The client gives up before a deadline in the store could end the frozen transaction.
			other := p.other.Client(8 * time.Second)
			defer other.Close()
			for _, tool := range []string{rig.Read, rig.WriteR2} {
				_, err := rig.Want(http.StatusOK)(other.Call(p.agent, rig.Call{Tool: tool, Name: "a"}))
				expect.OK(t, err)
			}
			id, err := rig.Want(http.StatusAccepted)(other.Call(p.agent, rig.Call{Tool: rig.WriteR3, Name: "a"}))
			expect.OK(t, err)
			_, err = rig.Want(http.StatusOK)(other.Decide(p.person, id, "approve"))
			expect.OK(t, err)
			expect.OK(t, other.Await(p.person, id, "succeeded"))
		})
	}
}

func TestEveryCallIsAnsweredWhenConnectionsGoSilent(t *testing.T) {
	p := newPair(t, "")
	p.other.Kill()
	tools := []string{rig.Read, rig.WriteR2, rig.WriteR3}
	callAtOnce := func(prefix string) {
		var callers sync.WaitGroup
		for i := range 20 {
			callers.Go(func() {
				// A call may meet several silent connections, each with a deadline of 10 seconds.
				client := p.victim.Client(time.Minute)
				defer client.Close()
				call := rig.Call{Tool: tools[i%len(tools)], Name: fmt.Sprint(prefix, i)}
				if _, err := client.Call(p.agent, call); err != nil {
					t.Errorf("%s %s got no answer: %v", call.Tool, call.Name, err)
				}
			})
		}
		callers.Wait()
	}
	callAtOnce("before") // which fills the pool with connections

	resume := p.proxy.Stall()
	callAtOnce("during")
	if !resume() {
		t.Error("nothing was sent on the silent connections")
	}
}
