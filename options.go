package helve

import (
	"cmp"
	"log/slog"
	"time"

	"github.com/helve/helve/internal/jsontree"
)

// Option configures a registry.
type Option func(*settings)

type settings struct {
	gate         Gate
	middleware   []Middleware
	observers    []Observer
	contextHooks []contextHook
	limits       Limits
	timeout      time.Duration
	shapedBytes  int // 0 unless every tool is shaped
	log          *slog.Logger
	noRepairs    bool
	experimental bool
}

// Limits bounds what one call may take in and give back. A field that is not
// positive keeps its default.
type Limits struct {
	// ArgumentBytes is the size of the arguments: 4 MiB by default.
	ArgumentBytes int
	// ArgumentDepth is how deeply they may nest: 64 by default, 1000 at most.
	ArgumentDepth int
	// ResultBytes is the size of the text for the model: 100 KiB by default.
	ResultBytes int
}

func (l Limits) withDefaults() Limits {
	return Limits{
		ArgumentBytes: cmp.Or(max(l.ArgumentBytes, 0), 4<<20),
		ArgumentDepth: min(cmp.Or(max(l.ArgumentDepth, 0), 64), jsontree.DefaultDepth),
		ResultBytes:   cmp.Or(max(l.ResultBytes, 0), 100<<10),
	}
}

// WithGate installs the registry's gate.
func WithGate(gate Gate) Option { return func(s *settings) { s.gate = gate } }

// WithMiddleware adds middleware. The first added is the outermost.
func WithMiddleware(middleware ...Middleware) Option {
	return func(s *settings) { s.middleware = append(s.middleware, middleware...) }
}

// WithObserver adds an observer.
func WithObserver(observer Observer) Option {
	return func(s *settings) { s.observers = append(s.observers, observer) }
}

// WithLimits changes the limits.
func WithLimits(limits Limits) Option { return func(s *settings) { s.limits = limits } }

// WithTimeout limits the run of each tool that has no timeout of its own. By
// default such a tool runs until it returns.
func WithTimeout(timeout time.Duration) Option { return func(s *settings) { s.timeout = timeout } }

// WithLogger says where panics and other faults are logged, in place of [slog.Default].
func WithLogger(logger *slog.Logger) Option { return func(s *settings) { s.log = logger } }

// WithoutRepairs refuses arguments that would otherwise be repaired.
func WithoutRepairs() Option { return func(s *settings) { s.noRepairs = true } }

// WithExperimental lists and runs experimental tools.
func WithExperimental() Option { return func(s *settings) { s.experimental = true } }

// WithOptions joins options into one, for packages that add several things to a registry.
func WithOptions(options ...Option) Option {
	return func(s *settings) {
		for _, option := range options {
			option(s)
		}
	}
}

func (s *settings) logger() *slog.Logger { return cmp.Or(s.log, slog.Default()) }
