package govern

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/keyring"
)

// Option configures a governor.
type Option func(*settings)

type settings struct {
	keys keyring.Source

	rules           []Rule
	risks           []riskOverride
	tenantAttribute string

	wait, expiry, lease, retention time.Duration
	maxPending, workers            int

	link func(id string) string
	log  *slog.Logger

	// The listeners.
	needsPerson, ended func(context.Context, Operation) error
	webhooks           []Webhook
}

type riskOverride struct {
	glob string
	risk helve.Risk
}

func defaults() settings {
	return settings{
		expiry:     24 * time.Hour,
		lease:      30 * time.Second,
		maxPending: 100,
		workers:    32,
		log:        slog.Default(),
		link:       func(string) string { return "" },
	}
}

func (s *settings) check() error {
	if s.expiry <= 0 || s.lease < 100*time.Millisecond || s.maxPending < 1 || s.wait < 0 || s.workers < 0 {
		return errors.New("the expiry and the number pending must be positive, the lease at least 100ms, and the wait and workers not negative")
	}
	if s.retention < 0 {
		return errors.New("the retention cannot be negative")
	}
	if s.link == nil || s.log == nil {
		return errors.New("WithLink and WithLogger cannot be given nil")
	}
	for _, o := range s.risks {
		if _, err := path.Match(o.glob, ""); err != nil || o.risk == helve.Unrated || o.risk > helve.R5 {
			return fmt.Errorf("the risk for %q needs a valid glob, and a level from R0 to R5", o.glob)
		}
	}
	for _, w := range s.webhooks {
		if err := w.check(); err != nil {
			return err
		}
	}
	return nil
}

// WithKey gives the key that protects the audit log and all that is stored: at least
// 32 bytes that cannot be guessed. Keep it outside the database, and back it up.
func WithKey(key []byte) Option { return func(s *settings) { s.keys.Key = key } }

// WithKeyFile reads the key from a file, which is made if the database is new. For
// SQLite that is the default, with the database's name and ".key".
func WithKeyFile(name string) Option { return func(s *settings) { s.keys.File = name } }

// WithPreviousKeys gives keys that the database may still be under, until
// [Governor.RotateKey] has put it under the current one.
func WithPreviousKeys(keys ...[]byte) Option {
	return func(s *settings) { s.keys.Previous = append(s.keys.Previous, keys...) }
}

// WithRetention has [Governor.Prune] run every hour, for what is older than d. By default
// nothing is dropped.
func WithRetention(d time.Duration) Option { return func(s *settings) { s.retention = d } }

// WithRules adds rules. One that does not compile makes Open fail.
func WithRules(rules ...Rule) Option {
	return func(s *settings) { s.rules = append(s.rules, rules...) }
}

// WithRisk sets the risk of the tools whose names match a glob, in place of their own.
// The last that matches counts.
func WithRisk(glob string, risk helve.Risk) Option {
	return func(s *settings) { s.risks = append(s.risks, riskOverride{glob, risk}) }
}

// WithTenant names the attribute of a principal that says which tenant they belong to.
// Repeats, grants, decisions and undo then stay within one tenant, as do the lists that
// are asked for with a Tenant or a Decider. Those who lack the attribute are a tenant too.
func WithTenant(attribute string) Option { return func(s *settings) { s.tenantAttribute = attribute } }

// WithWait has a call wait so long for its decision and outcome, before it answers
// that it is pending. By default it answers at once.
func WithWait(d time.Duration) Option { return func(s *settings) { s.wait = d } }

// WithExpiry sets how long an operation waits for its decision: 24 hours by default.
func WithExpiry(d time.Duration) Option { return func(s *settings) { s.expiry = d } }

// WithMaxPending bounds the operations that wait for each principal: 100 by default.
func WithMaxPending(n int) Option { return func(s *settings) { s.maxPending = n } }

// WithLease sets how long a process that runs an operation may be silent before it
// counts as crashed: 30 seconds by default. Retries first wait a thirtieth of that.
func WithLease(d time.Duration) Option { return func(s *settings) { s.lease = d } }

// WithWorkers sets how many operations this process runs at once in the background: 32
// by default. With none, as suits a short command, it runs only those that it waits for.
// If such an operation was made before Open, a running server first gets a thirtieth of
// the lease in which to take it, since the server has the credentials it was meant for.
func WithWorkers(n int) Option { return func(s *settings) { s.workers = n } }

// WithLink gives each operation the address of a page on which to decide it.
func WithLink(link func(id string) string) Option { return func(s *settings) { s.link = link } }

// WithNotify tells a function of each operation that needs a person: one that is
// pending, unknown or undo_failed. It is retried on an error, so it may hear twice.
func WithNotify(notify func(context.Context, Operation) error) Option {
	return func(s *settings) { s.needsPerson = notify }
}

// WithEnded tells a function of each operation that ends, so that a host can resume its
// conversation without polling. That is any operation that becomes succeeded, failed,
// unknown, denied, expired, undone or undo_failed, in whichever process. [Governor.Result]
// gives what to tell the model.
//
// The notification is stored with the change, so it outlives a crash. It is retried on an
// error, so the function may hear twice, and notifications can overtake each other.
func WithEnded(ended func(context.Context, Operation) error) Option {
	return func(s *settings) { s.ended = ended }
}

// WithWebhook posts what [WithNotify] hears to a URL, signed as Standard Webhooks describes. The
// secret is "whsec_" and at least 24 bytes in base64.
func WithWebhook(url, secret string) Option {
	return WithWebhooks(Webhook{URL: url, Secret: secret})
}

// WithWebhooks is [WithWebhook] with a choice of format, events and approvers.
func WithWebhooks(webhooks ...Webhook) Option {
	return func(s *settings) { s.webhooks = append(s.webhooks, webhooks...) }
}

// WithLogger says where faults are logged, in place of [slog.Default].
func WithLogger(logger *slog.Logger) Option { return func(s *settings) { s.log = logger } }
