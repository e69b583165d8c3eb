package govern

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/auditlog"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/store"
)

// Operation is a call that is stored, with what has become of it. It holds no secret.
type Operation struct {
	ID    string `json:"id"`
	State State  `json:"state"`
	// Seq orders operations: a later call has a higher one.
	Seq int64 `json:"seq"`
	// Version grows with each change. See [IfVersion].
	Version int64 `json:"version"`

	Tool string `json:"tool"`
	// Arguments are exactly those that run, with secrets masked.
	Arguments json.RawMessage `json:"arguments"`
	// Risk is that of this call, which a rule may have raised.
	Risk         helve.Risk      `json:"risk"`
	Principal    helve.Principal `json:"principal"`
	Conversation string          `json:"conversation,omitempty"`
	// Tenant is the principal's, given [WithTenant].
	Tenant string `json:"tenant,omitempty"`

	// Approvers has an entry for each rule that says who approves it: the names of groups,
	// with commas between them. Each entry needs the approval of a member of one of its groups.
	Approvers []string `json:"approvers,omitempty"`
	// NotSelf says that its principal may not approve it.
	NotSelf bool `json:"notSelf,omitempty"`

	// Preview says what it will change, if its tool has a before or was given to inference.
	Preview *helve.Preview `json:"preview,omitempty"`
	// SupersededBy is the operation that took its place when a person edited it.
	SupersededBy string `json:"supersededBy,omitempty"`

	Approvals []Approval `json:"approvals,omitempty"`
	// Granted is the id of the grant that was given along with its approval.
	Granted string `json:"granted,omitempty"`
	// Undoable says that an undo is expected or, once it has run, that this call can be undone.
	Undoable bool `json:"undoable"`
	// Reason explains the state, where there is something to explain.
	Reason string `json:"reason,omitempty"`
	// Result is the start of what the tool returned.
	Result   string          `json:"result,omitempty"`
	Progress *helve.Progress `json:"progress,omitempty"`
	// Link is the page on which to decide it, given [WithLink].
	Link string `json:"link,omitempty"`

	CreatedAt time.Time `json:"createdAt"`
	UpdatedAt time.Time `json:"updatedAt"`
	ExpiresAt time.Time `json:"expiresAt,omitzero"`

	// tenantAttribute is where the tenant of someone who decides is found.
	tenantAttribute string
}

// Approval is one person's yes.
type Approval struct {
	By string    `json:"by"`
	At time.Time `json:"at"`
	// Groups are those of the operation's Approvers that the person is in, with commas between them.
	Groups string `json:"groups,omitempty"`
	// Grant is the id of the grant that gave it, if the person did not see this very call.
	Grant string `json:"grant,omitempty"`
}

// The roles that a governor looks for in a principal.
const (
	// RoleAgent can decide nothing, whatever other roles it has.
	RoleAgent = "agent"
	// RoleApprover and RoleAdmin can decide anyone's operations, unless a rule names who does.
	// Others can decide their own.
	RoleApprover = "approver"
	RoleAdmin    = "admin"
)

// Via is the attribute of a principal that names the credential it came with. The
// audit log shows it, and [Governor.Withdraw] finds operations by it.
const Via = ledger.Via

// The errors of a decision.
var (
	ErrNotFound  = errors.New("there is no such operation")
	ErrForbidden = errors.New("only its user or an approver can decide an operation, and an agent never can")
	ErrConflict  = errors.New("the operation's state does not allow that")
)

// maxName is the length of the longest id of a principal or conversation.
const maxName = auditlog.MaxName

// isPlain reports whether an id is one that the database keeps as it is.
func isPlain(id string) bool { return id != "" && len(id) <= maxName && id == store.Clean(id) }

// Operation returns one operation, or [ErrNotFound].
func (g *Governor) Operation(ctx context.Context, id string) (Operation, error) {
	op, err := g.load(ctx, id, partArguments)
	if err != nil {
		return Operation{}, err
	}
	return op.Operation, nil
}
