package sandbox

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// restrictFiles applies Landlock, as a second defence behind the mounts. It also stops writes
// to a FIFO, which a read-only mount allows, and inspection of the supervisor through /proc.
func (p plan) restrictFiles() error {
	version, err := ll.LandlockGetABIVersion()
	if err != nil {
		return fmt.Errorf("the kernel does not offer it: %w", err)
	}
	// Later versions add rights that the mounts and seccomp already withhold.
	config := []landlock.Config{landlock.V1, landlock.V2, landlock.V3}[min(version, 3)-1]

	writable := slices.Concat(scratchDirs, devices)
	for _, b := range p.Binds {
		if b.Writable {
			writable = append(writable, b.Real)
		}
	}
	rules := []landlock.Rule{landlock.RODirs("/")}
	for _, path := range writable {
		info, err := os.Stat(path)
		switch {
		case err != nil: // a device that this system lacks
		case !info.IsDir():
			rules = append(rules, landlock.RWFiles(path))
		case version == 1:
			rules = append(rules, landlock.RWDirs(path))
		default:
			rules = append(rules, landlock.RWDirs(path).WithRefer())
		}
	}
	ruleset, flags, err := config.NewRulesetFD(rules...)
	if err != nil {
		return err
	}
	return errors.Join(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), ll.LandlockRestrictSelf(ruleset, flags))
}
