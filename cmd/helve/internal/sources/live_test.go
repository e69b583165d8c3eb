package sources

import (
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

// A reload reads the set without the lock under which a plugin's new list is taken in.
func TestTheSetThatIsHandedOutDoesNotChange(t *testing.T) {
	live := NewLive(helve.NewRegistry())
	inService := new(Source)
	live.set.Sources = []*Source{inService}

	set := live.Set()
	inService.Tools = make([]helve.Tool, 1)
	expect.Equal(t, len(set.Sources[0].Tools), 0)
}
