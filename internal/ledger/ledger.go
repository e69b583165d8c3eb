// Package ledger is a governor's database as a whole: its tables, its keys and its audit
// log, and the one way in which they are written to. Package govern keeps operations in
// it, and package access credentials.
package ledger

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/auditlog"
	"github.com/helve/helve/internal/keyring"
	"github.com/helve/helve/internal/policy"
	"github.com/helve/helve/internal/store"
)

// Ledger is an open database. It is safe for concurrent use.
type Ledger struct {
	DB   *store.DB
	Keys *keyring.Keeper
	Log  *auditlog.Log

	// recorded has a value while this process has records in the journal.
	recorded chan struct{}
	stop     context.CancelFunc
	stopped  chan struct{}
}

// Open opens a database, and brings its tables and credentials to the current format.
func Open(ctx context.Context, location string, keys keyring.Source, logger *slog.Logger) (*Ledger, error) {
	db, err := store.Open(ctx, location)
	if err != nil {
		return nil, err
	}
	l := &Ledger{DB: db, recorded: make(chan struct{}, 1), stopped: make(chan struct{})}
	if l.Keys, err = keyring.Open(ctx, db, keys); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	l.Log = auditlog.New(db, l.Keys)

	var life context.Context
	life, l.stop = context.WithCancel(context.Background())
	go l.keepUp(life, logger)
	return l, nil
}

const (
	// chainDelay lets records gather, so that one step chains many.
	chainDelay = 100 * time.Millisecond
	// idleInterval is how soon a process sees a rotation, or chains what a dead one left.
	idleInterval = time.Second
)

// keepUp chains records and follows rotations, until the context ends.
func (l *Ledger) keepUp(ctx context.Context, logger *slog.Logger) {
	defer close(l.stopped)
	ticker := time.NewTicker(idleInterval)
	defer ticker.Stop()
	for failing := false; ; {
		var err error
		select {
		case <-ticker.C:
			_, err = l.Keys.Reload(ctx)
		case <-l.recorded:
			time.Sleep(chainDelay)
		case <-ctx.Done():
			return
		}
		if err == nil {
			err = l.Log.Flush(ctx)
		}
		if err != nil && !failing && ctx.Err() == nil {
			logger.Error("helve: the database cannot be kept up with", "error", err)
		}
		failing = err != nil
	}
}

// Close closes the database. It first chains what it can of the journal; the next process
// to run would chain the rest.
func (l *Ledger) Close() error {
	l.stop()
	<-l.stopped
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = l.Log.Flush(ctx)
	return l.DB.Close()
}

// Governed is a ledger together with what only its governor can do.
type Governed struct {
	*Ledger
	// Withdraw makes a withdrawal part of a transaction, which can hold only one.
	Withdraw func(*Txn, Withdrawal) error
	// TenantAttribute is the attribute that names a principal's tenant, or "" if there are no tenants.
	TenantAttribute string
	// Waiting outlines the operations that wait for a decision which someone may make. With
	// tools, it keeps to those.
	Waiting func(ctx context.Context, by helve.Principal, tools []string) ([]store.Outline, error)
	// Policy returns the rules that are in force.
	Policy func() *policy.Policy
	// Forbidden returns the R5 tools, which no toolset lists.
	Forbidden func() []helve.Definition
}

// Withdrawal ends what came with some access.
type Withdrawal struct {
	// Credentials are named as in [Via]. Their operations that have not started are
	// canceled, and their approvals and grants end.
	Credentials []string
	// Person, if they have an id, loses their approvals and grants, whatever credential gave them.
	Person helve.Principal
	// By is who withdraws, and Reason what a canceled operation says.
	By     helve.Principal
	Reason string
}

// Tenant returns a principal's tenant, which is "" if they have none or there are none.
func (g Governed) Tenant(p helve.Principal) string { return TenantOf(p, g.TenantAttribute) }

// TenantOf is [Governed.Tenant] for the attribute that names tenants.
func TenantOf(p helve.Principal, attribute string) string {
	if attribute == "" {
		return ""
	}
	return p.Attributes[attribute]
}

// Of returns the ledger of a *govern.Governor. Package govern sets it, so that the gateway
// and the helve command can reach a ledger, and users' programs cannot.
var Of func(governor helve.Gate) Governed
