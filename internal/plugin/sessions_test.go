package plugin

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/helve/helve/internal/testkit/expect"
)

func TestSessionsAreBoundedAndExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		all := sessions{limit: 2, idle: time.Minute, byPerson: map[string]*session{}}
		dial := func() (*link, error) {
			l := new(link)
			l.ctx, l.fail = context.WithCancelCause(context.Background())
			return l, nil
		}
		isOpen := func(s *session) bool {
			synctest.Wait()
			return s.link.takesCalls()
		}
		ann, bob := expect.Must(all.enter("ann", dial)), expect.Must(all.enter("bob", dial))
		_, err := all.enter("cat", dial)
		expect.Error(t, err, "busy")

		all.leave(ann, false)
		cat := expect.Must(all.enter("cat", dial))
		expect.Equal(t, isOpen(ann), false)

		// A session that is in doubt lasts until its other calls have ended.
		expect.Equal(t, expect.Must(all.enter("cat", dial)) == cat, true)
		all.leave(cat, true)
		expect.Equal(t, isOpen(cat), true)
		all.leave(cat, false)
		expect.Equal(t, isOpen(cat), false)

		time.Sleep(time.Hour)
		expect.Equal(t, isOpen(bob), true)
		all.leave(bob, false)
		time.Sleep(time.Minute)
		expect.Equal(t, isOpen(bob), false)
		expect.Equal(t, len(all.byPerson), 0)
	})
}
