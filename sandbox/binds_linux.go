package sandbox

import (
	"slices"
	"strings"
)

// Of /etc, only what programs need in order to start, or to use the network.
var (
	systemPaths = []string{
		"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64",
		"/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime", "/etc/ssl/openssl.cnf",
	}
	networkPaths = []string{
		"/etc/resolv.conf", "/etc/hosts", "/etc/services", "/etc/protocols",
		"/etc/ssl/certs", "/etc/ssl/cert.pem", "/etc/ca-certificates",
		"/etc/pki/tls/certs", "/etc/pki/tls/cert.pem", "/etc/pki/ca-trust",
	}
	devices = []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"}
)

// allBinds returns the system's paths and the policy's, parents first.
func (p plan) allBinds() []bind {
	paths := slices.Concat(systemPaths, devices)
	if p.Network {
		paths = append(paths, networkPaths...)
	}
	var binds []bind
	for _, path := range paths {
		if b, err := resolve(path, false); err == nil { // no system has them all
			binds = append(binds, b)
		}
	}
	binds = append(binds, p.Binds...)
	slices.SortStableFunc(binds, func(a, b bind) int { return strings.Compare(a.Real, b.Real) })
	return binds
}

// shownBy reports whether b needs no mount of its own, because the nearest earlier bind
// that contains it gives the same access.
func (b bind) shownBy(earlier []bind) bool {
	for _, parent := range slices.Backward(earlier) {
		if within(b.Real, parent.Real) {
			return parent.Writable == b.Writable
		}
	}
	return false
}
