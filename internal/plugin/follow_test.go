package plugin

import (
	"errors"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

// offering returns a plugin that lists tools with these names, and has no server.
func offering(names ...string) *Plugin {
	p := new(Plugin)
	for _, name := range names {
		p.tools = append(p.tools, Offered{Definition: helve.Definition{Name: name, Risk: helve.R1}})
	}
	return p
}

func TestAFollowerReportsWhyEachToolIsWithheld(t *testing.T) {
	verdicts := map[string]Verdict{"skipped": Skip, "changed": Unpinned}
	var withheld []Withheld
	rules := Rules{
		Prepare:  func(o *Offered) (Verdict, error) { return verdicts[o.Name], nil },
		Reserved: map[string]bool{"theirs": true},
		Report:   func(w Withheld) { withheld = append(withheld, w) },
	}
	follower := NewFollower(offering("ours", "ours", "skipped", "changed", "theirs"))
	expect.OK(t, follower.Update(helve.NewRegistry(), rules))
	expect.Equal(t, follower.Names(), []string{"ours"})
	expect.Equal(t, withheld, []Withheld{
		{Name: "ours", Duplicate: true},
		{Name: "changed", Unpinned: true},
		{Name: "theirs", Reserved: true},
	})
}

func TestAFailedUpdateRemovesTheOldTools(t *testing.T) {
	var failure error
	rules := Rules{Prepare: func(*Offered) (Verdict, error) { return Accept, failure }}
	registry := helve.NewRegistry()
	follower := NewFollower(offering("ours"))
	expect.OK(t, follower.Update(registry, rules))
	expect.Equal(t, len(registry.Definitions(t.Context())), 1)

	failure = errors.New("bad override")
	expect.Error(t, follower.Update(registry, rules), "bad override")
	expect.Equal(t, len(registry.Definitions(t.Context())), 0)
	expect.Equal(t, len(follower.Tools()), 0)
}

func TestAPanicInAnUpdateIsAnError(t *testing.T) {
	rules := Rules{Prepare: func(*Offered) (Verdict, error) { panic("broken") }}
	err := NewFollower(offering("ours")).Update(helve.NewRegistry(), rules)
	expect.Error(t, err, "a fault in Helve: broken")
}
