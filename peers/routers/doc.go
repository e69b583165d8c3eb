// Package routers has handlers for net/http, chi, gin and echo, so that what
// helvegen makes of them is tested against each router's own binding.
package routers

//go:generate go tool helvegen
