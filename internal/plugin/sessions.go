package plugin

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

const (
	// maxSessions bounds the sessions that one plugin has for people.
	maxSessions = 256
	// sessionIdle is how long one of them is kept without a call.
	sessionIdle = 10 * time.Minute
)

// sessions has a link for each person who has lately called a plugin with credentials
// of their own. A server may keep state in a session, so two people never share one.
type sessions struct {
	limit int
	idle  time.Duration

	mu       sync.Mutex
	byPerson map[string]*session
}

// session is one person's link. The mutex of its sessions guards calls and lastUsed.
type session struct {
	person string
	// ready closes once link or err is set.
	ready chan struct{}
	link  *link
	err   error

	calls    int
	lastUsed time.Time
	expiry   *time.Timer
}

func (s *session) isBroken() bool {
	select {
	case <-s.ready:
		return !s.link.takesCalls()
	default:
		return false
	}
}

func (s *session) close() {
	s.expiry.Stop()
	go func() {
		<-s.ready
		if s.link != nil {
			s.link.close()
		}
	}()
}

// enter returns a person's session, and starts to dial if they have none. Call leave afterwards.
func (all *sessions) enter(person string, dial func() (*link, error)) (*session, error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	s := all.byPerson[person]
	if s != nil && s.isBroken() {
		all.remove(s)
		s = nil
	}
	if s == nil {
		if len(all.byPerson) >= all.limit && !all.removeOldest() {
			return nil, fmt.Errorf("its plugin is busy with the calls of %d other people. Try again later", all.limit)
		}
		s = &session{person: person, ready: make(chan struct{})}
		s.expiry = time.AfterFunc(all.idle, func() { all.expire(s) })
		all.byPerson[person] = s
		go func() {
			defer close(s.ready)
			s.link, s.err = dial()
		}()
	}
	s.calls++
	return s, nil
}

// wait returns the session's link once it is open.
func (s *session) wait(ctx context.Context) (*link, error) {
	select {
	case <-s.ready:
		return s.link, s.err
	case <-ctx.Done():
		return nil, errors.New("its plugin did not open a session in time")
	}
}

// leave ends a call. If the session is in doubt, the person's next call gets a new one.
func (all *sessions) leave(s *session, inDoubt bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	s.calls--
	s.lastUsed = time.Now()
	s.expiry.Reset(all.idle)
	if inDoubt || all.byPerson[s.person] != s {
		all.remove(s)
	}
}

// remove gives a session no more calls, and closes it if it has none in flight.
func (all *sessions) remove(s *session) {
	if all.byPerson[s.person] == s {
		delete(all.byPerson, s.person)
	}
	if s.calls == 0 {
		s.close()
	}
}

// removeOldest removes the session that has been idle for longest, if any is idle.
func (all *sessions) removeOldest() bool {
	var oldest *session
	for _, s := range all.byPerson {
		if s.calls == 0 && (oldest == nil || s.lastUsed.Before(oldest.lastUsed)) {
			oldest = s
		}
	}
	if oldest != nil {
		all.remove(oldest)
	}
	return oldest != nil
}

func (all *sessions) expire(s *session) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if s.calls == 0 && all.byPerson[s.person] == s {
		all.remove(s)
	}
}

// close ends every session, with its calls.
func (all *sessions) close() {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, s := range all.byPerson {
		s.close()
	}
	clear(all.byPerson)
}
