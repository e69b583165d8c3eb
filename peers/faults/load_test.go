//go:build linux

package faults

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/helve/helve/peers/internal/rig"
)

const (
	callInterval = 25 * time.Millisecond
	maxOpenCalls = 100
	maxTries     = 8
	retryPause   = 150 * time.Millisecond
	// patience is how long a caller waits for an answer.
	patience = 3 * time.Second
)

// load starts calls at a steady rate until it is stopped, and waits for those that are open.
func (c *cluster) load(stop <-chan struct{}) {
	var callers sync.WaitGroup
	defer callers.Wait()
	open := make(chan struct{}, maxOpenCalls)
	ticker := time.NewTicker(callInterval)
	defer ticker.Stop()
	for n := uint64(2); ; n++ { // the first two streams of the seed have other uses
		select {
		case <-stop:
			return
		case <-ticker.C:
		}
		open <- struct{}{}
		callers.Go(func() {
			c.newCaller(n).run()
			<-open
		})
	}
}

// pick chooses a replica. Like a load balancer, it mostly avoids one that is down.
func (c *cluster) pick(random *rand.Rand) *replica {
	i := random.IntN(len(c.replicas))
	avoid := random.IntN(10) > 0
	if avoid && c.replicas[i].down.Load() {
		i = 1 - i
	}
	return c.replicas[i]
}

// caller takes one call through its life, as its agent and as the people who decide it.
type caller struct {
	*cluster
	random *rand.Rand
	story  *story
	agent  string

	repeat    bool     // it repeats a call that was answered, with its key
	approvals []person // who approves, in order
	deny      bool
	undo      bool
}

func (c *cluster) newCaller(n uint64) *caller {
	random := newRandom(n)
	tools := []string{rig.WriteR2, rig.WriteR2, rig.WriteR3, rig.WriteR3, rig.WriteR4, rig.IdempotentR2, rig.IdempotentR3}
	s := &story{
		call:         rig.Call{Tool: tools[random.IntN(len(tools))], Name: fmt.Sprint("thing", n)},
		status:       http.StatusOK,
		latency:      between(random, 0, 80*time.Millisecond),
		sent:         map[decision]bool{},
		acknowledged: map[decision]bool{},
		keys:         map[string]bool{},
	}
	switch random.IntN(30) {
	case 0:
		s.status = http.StatusUnprocessableEntity
	case 1:
		s.status = http.StatusInternalServerError
	case 2:
		s.latency = 2 * lease // so the lease must be renewed
	}
	u := &caller{cluster: c, random: random, story: s, agent: c.agents[random.IntN(len(c.agents))]}
	if random.IntN(2) == 0 {
		s.call.IdempotencyKey = "key-" + s.call.Name
		u.repeat = random.IntN(5) == 0
	}
	u.undo = random.IntN(3) == 0

	needed := approvalsNeeded[s.call.Tool]
	u.approvals = c.approvers[:needed]
	if needed > 0 {
		switch random.IntN(10) {
		case 0, 1: // one approval short, and then denied
			u.approvals = c.approvers[:needed-1]
			u.deny = true
		case 2: // one approval short, however often it is given, and left to expire
			u.approvals = nil
			for _, p := range c.approvers[:needed-1] {
				u.approvals = append(u.approvals, p, p)
			}
			u.undo = false
		case 3: // a denial races with the approvals
			u.deny = true
		}
	}
	c.ledger.update(func() { c.ledger.stories[s.call.Name] = s })
	return u
}

func (u *caller) run() {
	id := u.call()
	if id == "" {
		id = u.lookUp()
	}
	if id == "" {
		return
	}
	var denial sync.WaitGroup
	if u.deny {
		random := newRandom(u.random.Uint64())
		denial.Go(func() {
			time.Sleep(between(random, 0, 10*time.Millisecond))
			u.decide(random, id, "deny", u.approvers[1])
		})
	}
	for _, p := range u.approvals {
		u.decide(u.random, id, "approve", p)
	}
	denial.Wait()
	if u.undo && !u.deny {
		u.decide(u.random, id, "undo", u.approvers[0])
	}
	if u.repeat {
		u.call()
	}
}

// call makes the call, and returns the id of its operation if it learns one. Without an
// idempotency key, it tries again only if the request was never sent.
func (u *caller) call() (id string) {
	s := u.story
	for range maxTries {
		client := u.pick(u.random).Client(patience)
		answer, err := client.Call(u.agent, s.call)
		client.Close()
		if errors.Is(err, rig.ErrNotSent) {
			time.Sleep(retryPause)
			continue
		}
		u.ledger.update(func() { s.hear(answer, err) })
		inDoubt := err != nil || s.unanswered > 0 && answer.Status >= http.StatusInternalServerError
		if !inDoubt || s.call.IdempotencyKey == "" {
			return answer.Operation.ID
		}
		time.Sleep(retryPause)
	}
	return ""
}

// lookUp finds the call's operation as an approver would in the inbox, if there is one.
// People decide what they find there, whatever the agent was told.
func (u *caller) lookUp() (id string) {
	for range maxTries {
		time.Sleep(retryPause)
		client := u.pick(u.random).Client(patience)
		found, err := client.Operations(u.approvers[0].token, "conversation="+u.story.call.Name)
		client.Close()
		if err != nil {
			continue
		}
		if len(found) > 0 {
			id = found[0].ID
		}
		break
	}
	return id
}

// hear notes the answer to a call, or that none came.
func (s *story) hear(answer rig.Answer, err error) {
	// Clients repeat a call after a 5xx, so that status also says that it did not run.
	notRun := err == nil && (answer.Status >= http.StatusInternalServerError || strings.Contains(answer.Failure.Message, "did not run"))
	s.toldNotRun = notRun && (s.tries == 0 || s.toldNotRun)
	s.tries++
	switch {
	case err != nil:
		s.unanswered++
	case answer.Status == http.StatusOK:
		s.toldRan = true
		s.promised = answer.Operation.ID
	case answer.Status == http.StatusAccepted:
		s.promised = answer.Operation.ID
	}
}

// decide sends a decision until it is acknowledged or refused. An undo is also sent again
// after a refusal, since the write may not have ended yet.
func (u *caller) decide(random *rand.Rand, id, verb string, by person) {
	d := decision{verb, by.id}
	u.ledger.update(func() { u.story.sent[d] = true })
	for range maxTries {
		client := u.pick(random).Client(patience)
		answer, err := client.Decide(by.token, id, verb)
		client.Close()
		if err == nil && answer.Status == http.StatusOK {
			u.ledger.update(func() { u.story.acknowledged[d] = true })
			return
		}
		if err == nil && answer.Status < http.StatusInternalServerError && verb != "undo" {
			return
		}
		time.Sleep(retryPause)
	}
}
