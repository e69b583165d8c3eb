package gateway

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/ledger"
)

func (g *Gateway) listTools(w http.ResponseWriter, r *http.Request) {
	const most = 10_000
	query, fallback := r.URL.Query().Get("q"), most
	if query != "" {
		fallback = 20
	}
	limit, offset, ok := paging(w, r, fallback, most)
	if !ok {
		return
	}
	tools, err := g.authorizer.Find(r.Context(), r.URL.Query().Get("select"), query)
	if err != nil {
		fail(w, http.StatusBadRequest, err.Error())
		return
	}
	var next int64
	if tools = tools[min(offset, int64(len(tools))):]; len(tools) > limit {
		tools, next = tools[:limit], offset+int64(limit)
	}
	reply(w, http.StatusOK, page("tools", tools, next))
}

// answer is the body of the response to a call, and of every failure.
type answer struct {
	// Result is the tool's JSON, or else its text.
	Result    json.RawMessage   `json:"result,omitempty"`
	Content   []helve.Content   `json:"content,omitempty"`
	Notes     []string          `json:"notes,omitempty"`
	Message   string            `json:"message,omitempty"`
	Failure   *helve.Failure    `json:"failure,omitempty"`
	Repairs   []helve.Repair    `json:"repairs,omitempty"`
	Operation *govern.Operation `json:"operation,omitempty"`
}

// statuses has no 5xx for a write that may have run, since clients repeat those.
var statuses = map[helve.Code]int{
	helve.CodeUnknownTool: http.StatusNotFound, helve.CodeInvalidArguments: http.StatusBadRequest, helve.CodeToolError: http.StatusUnprocessableEntity,
	helve.CodeTimeout: http.StatusGatewayTimeout, helve.CodeCanceled: http.StatusRequestTimeout, helve.CodeRateLimited: http.StatusTooManyRequests,
	helve.CodeApprovalRequired: http.StatusForbidden, helve.CodeDenied: http.StatusForbidden, helve.CodeBlocked: http.StatusForbidden,
	helve.CodeOutcomeUnknown: http.StatusConflict,
}

func statusOf(failure *helve.Failure) int {
	return cmp.Or(statuses[failure.Code], http.StatusInternalServerError)
}

func (g *Gateway) callTool(w http.ResponseWriter, r *http.Request) {
	arguments, ok := readBody(w, r)
	if !ok {
		return
	}
	ctx, answered := ledger.WithAnswered[govern.Operation](r.Context())
	result := g.authorizer.Tools.Call(ctx, helve.Call{
		Name: r.PathValue("name"), Arguments: arguments,
		Conversation: r.Header.Get("Helve-Conversation"), IdempotencyKey: strings.Trim(r.Header.Get("Idempotency-Key"), `"`),
	})
	body, status := answer{Repairs: result.Repairs}, http.StatusOK
	if op := answered.Operation; op != nil && op.ID == result.Operation {
		body.Operation = op
	} else if result.Operation != "" {
		op, _ := g.governor.Operation(r.Context(), result.Operation) // the id alone is still worth telling
		op.ID = result.Operation
		op.State = cmp.Or(op.State, stateOf(result))
		body.Operation = &op
	}
	switch {
	case result.Failure == nil:
		result, body.Notes = result.SplitNotes()
		if body.Result = result.JSON(); body.Result == nil {
			body.Result, _ = json.Marshal(result.Text())
		}
		if content := result.Content(); len(content) > 1 || content[0].Kind != helve.KindText {
			body.Content = content
		}
	case result.Failure.Code == helve.CodePending:
		body.Message, status = result.Failure.Message, http.StatusAccepted
		w.Header().Set("Location", g.url.Path+"/v1/operations/"+result.Operation)
	default:
		body.Failure, status = result.Failure, statusOf(result.Failure)
	}
	reply(w, status, body)
}

// stateOf returns what a result shows of its operation's state, for when that cannot be read.
func stateOf(result helve.Result) govern.State {
	if result.Failure == nil {
		return govern.Succeeded
	}
	if result.Failure.Code == helve.CodePending {
		return govern.Pending
	}
	return govern.Unknown
}
