package govern

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/policy"
	"github.com/helve/helve/internal/store"
	"github.com/helve/helve/internal/traceparent"
)

// A call that has been denied so often in this time is not put to people again.
const (
	maxDenials   = 3
	denialWindow = time.Hour
)

// admission stores one call as an operation, or finds the operation that it repeats.
type admission struct {
	g *Governor
	// fresh is the operation that the call becomes, if it is no repeat.
	fresh      *operation
	record     Record
	reason     string // why a rule has raised its risk
	background bool
	// key is the digest of the call's idempotency key, or "".
	key    string
	ticket *ticket
	// write is set until the subject has been read, if the tool has a plan for that.
	write *change.Write
	// revising is set if the call is a person's edit of another.
	revising *revision

	// triedToCreate says that fresh has been sent to the database.
	triedToCreate bool
}

func (g *Governor) newAdmission(ctx context.Context, req *helve.Request, parsed accepted.Call, verdict policy.Verdict) *admission {
	by, _ := helve.PrincipalFrom(ctx)
	call := req.Call()
	ring := g.ledger.Keys.Ring()
	tenant := g.tenantOf(by)
	sorted := parsed.Tree.AppendSorted(make([]byte, 0, len(parsed.Text)))
	op := &operation{
		Operation: Operation{
			ID:           newOperationID(),
			Tool:         call.Name,
			Arguments:    req.MaskedArguments(),
			Risk:         verdict.Risk,
			Principal:    by,
			Conversation: call.Conversation,
			Undoable:     parsed.Tool.Undoable,
		},
		CallID:        call.ID,
		Fingerprint:   req.Fingerprint(),
		Target:        req.Target(),
		Fields:        parsed.Fields,
		Traceparent:   traceparent.From(ctx),
		ArgumentBytes: int64(len(parsed.Text)),
		Weight:        accepted.Weight(parsed.Text),
		Digest:        ring.Digest(inTenant(tenant, "call", by.ID, cmp.Or(parsed.Tool.FormerName, call.Name), string(sorted))...),
		StatedKey:     call.IdempotencyKey != "" && !accepted.IsDerivedKey(ctx, call.IdempotencyKey),
		NotifyEnd:     g.ended != nil,
		IsRead:        verdict.Risk.IsRead(),
		Idempotent:    parsed.Tool.Idempotent,
	}
	g.placeInTenant(op)
	op.require(verdict)
	op.Link = g.link(op.ID)
	op.setPart(partArguments, op.Arguments)
	op.HasSecrets = string(op.Arguments) != parsed.Text
	if op.HasSecrets {
		op.setPart(partSecrets, []byte(parsed.Text))
	}

	a := &admission{g: g, fresh: op, write: parsed.Write, record: callRecord(ctx, req, helve.Result{}), reason: verdict.Reason, background: parsed.Tool.Background}
	if call.IdempotencyKey != "" {
		a.key = ring.Digest(inTenant(tenant, "key", by.ID, call.IdempotencyKey)...)
	}
	return a
}

// newOperationID returns an id that starts with the time and ends in 70 random bits. New
// ids then lie together in the indexes, so that a commit has few pages to write.
func newOperationID() string {
	const digits = "234567abcdefghijklmnopqrstuvwxyz"
	second := time.Now().Unix()
	id := []byte("op_")
	for shift := 25; shift >= 0; shift -= 5 {
		id = append(id, digits[second>>shift&31])
	}
	return string(id) + strings.ToLower(rand.Text()[:14])
}

// runsAtOnce reports whether the call needs neither a person nor a worker.
func (a *admission) runsAtOnce() bool { return a.fresh.Missing() == 0 && !a.background }

// store returns the call's operation, and whether this process has claimed it and must
// now run it. A refusal is a *helve.Failure.
func (a *admission) store(ctx context.Context) (op *operation, claimed bool, _ error) {
	if !a.runsAtOnce() {
		a.ticket = a.g.admissions.enter(owner{a.fresh.Tenant, a.fresh.Principal.ID}, a.fresh.ArgumentBytes)
		defer a.ticket.leave()
	}
	var txnID string
	write := func(t *txn) (err error) {
		t.Verifiable()
		txnID = t.ID
		op, err = a.try(t)
		return err
	}
	err := a.g.write(ctx, write)
	if errors.Is(err, errNeedsPreview) {
		if err = a.preview(ctx); err == nil {
			err = a.g.write(ctx, write)
		}
	}
	if err != nil {
		return nil, false, err
	}
	return op, op.ID == a.fresh.ID && op.Held && op.LastChange == txnID, nil
}

func (a *admission) try(t *txn) (*operation, error) {
	mayExist := t.InDoubt && a.triedToCreate
	if mayExist {
		stored, err := a.g.load(t.Context, a.fresh.ID, partEnding)
		if err == nil {
			t.Landed()
		}
		if !errors.Is(err, ErrNotFound) {
			return stored, err
		}
	}
	repeated, err := a.withSameKey(t)
	if err != nil {
		return nil, err
	}
	isNewKey := a.key != "" && repeated == nil
	var siblings []store.Sibling
	if repeated == nil {
		if siblings, err = a.g.db.Siblings(t.Context, a.fresh.Digest, t.Now.Add(-denialWindow).UnixMicro()); err != nil {
			return nil, err
		}
		if repeated, err = a.stillOpen(t, siblings); err != nil {
			return nil, err
		}
	}

	op := repeated
	switch {
	case repeated == nil:
		op, err = a.create(t, siblings)
	case mayExist && repeated.ID == a.fresh.ID:
		err = store.ErrConflict // it has landed only now, and the next try finds it
	case mayExist:
		err = errors.New("the call now repeats another operation, and its own may still arrive")
	default:
		a.join(t, repeated)
	}
	if err == nil && a.revising != nil {
		err = a.revising.supersede(t, op, a.fresh)
	}
	if err == nil && isNewKey {
		t.InsertIdempotencyKey(a.key, op.ID)
	}
	return op, err
}

// withSameKey returns the operation that has the call's idempotency key, or nil.
func (a *admission) withSameKey(t *txn) (*operation, error) {
	if a.key == "" {
		return nil, nil
	}
	id, err := a.g.db.OperationWithKey(t.Context, a.key)
	if err != nil || id == "" {
		return nil, err
	}
	op, err := a.g.load(t.Context, id, partEnding)
	if err != nil {
		return nil, err
	}
	if op.Digest != a.fresh.Digest {
		return nil, failure(helve.CodeInvalidArguments, "%s did not run: its idempotency key was already used for another call", a.fresh.Tool).Failure
	}
	t.expireIfDue(op)
	return op, nil
}

// stillOpen returns an operation for the same call that this one joins, or nil.
//
// A model that repeats a call must not write twice. A caller that states two different
// keys does mean two writes, unless it cannot know whether the first took effect.
func (a *admission) stillOpen(t *txn, siblings []store.Sibling) (*operation, error) {
	for _, sibling := range siblings {
		if !State(sibling.State).takesRepeats() {
			continue
		}
		op, err := a.g.load(t.Context, sibling.ID, partEnding)
		if errors.Is(err, errDamaged) {
			const text = "%s did not run: the same call is stored as operation %s, which has been changed in the database. An operator must look into that"
			return nil, failure(helve.CodeDenied, text, a.fresh.Tool, sibling.ID).Failure
		}
		if err != nil {
			return nil, err
		}
		if op.Digest != a.fresh.Digest { // the column that found it is not authenticated
			continue
		}
		t.expireIfDue(op)
		isSecondWrite := a.fresh.StatedKey && op.StatedKey && op.State != Unknown
		// One that has only just ended was still open when the call came, so it is joined too.
		if op.State != Expired && !isSecondWrite {
			return op, nil
		}
	}
	return nil, nil
}

// join records that the call repeats an operation.
func (a *admission) join(t *txn, op *operation) {
	if a.fresh.StatedKey && !op.StatedKey {
		op.StatedKey = true
		t.touch(op)
	}
	r := a.record
	r.Outcome = "repeated"
	t.record(op, r)
}

func (a *admission) create(t *txn, siblings []store.Sibling) (*operation, error) {
	if a.revising != nil && !a.fresh.MayDecide(a.revising.by) { // or its preview would show them another group's data
		return nil, failure(helve.CodeDenied, "%s was not edited: with those arguments it is for another group to decide", a.fresh.Tool).Failure
	}
	op := a.fresh.clone()
	op.CreatedAt = t.Now
	op.HasSlot = true
	denials := 0
	for _, sibling := range siblings {
		isExpiring := slices.ContainsFunc(t.touched, func(other *operation) bool { return other.ID == sibling.ID })
		if sibling.HasSlot && !isExpiring {
			op.HasSlot = false
		}
		if State(sibling.State) == Denied {
			denials++
		}
	}

	first := Running
	if !a.runsAtOnce() {
		if err := a.checkBacklog(t); err != nil {
			return nil, err
		}
		first = Approved
	}
	if op.Missing() > 0 {
		if denials >= maxDenials {
			return nil, failure(helve.CodeDenied, "%s did not run: this call has been denied %d times. That is final; do not make it again", op.Tool, denials).Failure
		}
		first = Pending
	}
	if a.write != nil {
		return nil, errNeedsPreview
	}
	// A grant overrules no one who has denied this very call, or has asked to see it.
	mayUseGrant := first == Pending && denials == 0 && a.revising == nil
	if err := a.begin(t, op, first, mayUseGrant); err != nil {
		return nil, err
	}
	a.triedToCreate = true
	return op, nil
}

// begin gives a new operation its first state, unless a grant approves it.
func (a *admission) begin(t *txn, op *operation, first State, mayUseGrant bool) (err error) {
	var used *grant
	if mayUseGrant {
		if used, err = t.useGrant(op); err != nil {
			return err
		}
	}
	r := a.record
	r.Detail = a.reason
	if used == nil {
		t.move(op, first, r)
		return nil
	}
	r.Detail = "approved under the grant " + used.ID
	t.move(op, Approved, r)
	t.record(op, used.useRecord())
	return nil
}
