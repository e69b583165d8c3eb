package govern

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/helve/helve/internal/policy"
)

// Webhook is a URL that is told of operations. See [WithWebhooks].
type Webhook struct {
	URL string
	// Secret signs each request. It is "whsec_" and at least 24 bytes in base64.
	// [FormatSlack] needs none.
	Secret string
	// Format is [FormatSigned] by default.
	Format WebhookFormat
	// Approvers, if there are any, limits it to the operations for which a rule names one
	// of these groups.
	Approvers []string
	// Events are by default those that need a person: pending, unknown and undo_failed.
	Events []Event
}

// WebhookFormat says what a webhook is sent.
type WebhookFormat string

// The formats.
const (
	FormatSigned WebhookFormat = "signed" // the operation as JSON, as Standard Webhooks describes
	FormatSlack  WebhookFormat = "slack"  // a message for Slack's incoming webhooks
)

// Event is a change of an operation that a webhook can ask for.
type Event string

// The events. The first three are states that an operation enters.
const (
	EventPending    Event = "pending"
	EventUnknown    Event = "unknown"
	EventUndoFailed Event = "undo_failed"
	EventEnded      Event = "ended" // whatever [WithEnded] hears
)

func (w Webhook) key() []byte {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(w.Secret, "whsec_"))
	if err != nil {
		return nil
	}
	return key
}

func (w Webhook) check() error {
	if u, err := url.Parse(w.URL); err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
		return errors.New("a webhook's URL must start with https:// or http:// and a host")
	}
	if w.Format != "" && w.Format != FormatSigned && w.Format != FormatSlack {
		return fmt.Errorf("a webhook's format is signed or slack, not %q", w.Format)
	}
	isSigned := w.Format != FormatSlack || w.Secret != ""
	if isSigned && len(w.key()) < 24 {
		return errors.New(`a webhook's secret must be "whsec_" and at least 24 bytes in base64`)
	}
	for _, event := range w.Events {
		if !slices.Contains([]Event{EventPending, EventUnknown, EventUndoFailed, EventEnded}, event) {
			return fmt.Errorf("a webhook's events are pending, unknown, undo_failed and ended, not %q", event)
		}
	}
	for _, group := range w.Approvers {
		if group == "" || group != strings.TrimSpace(group) || strings.Contains(group, ",") {
			return fmt.Errorf("each of a webhook's approvers is the name of one group, and %q is not", group)
		}
	}
	return nil
}

// wants reports whether the webhook is told of the state that an operation has entered.
func (w Webhook) wants(op Operation) bool {
	switch {
	case len(w.Approvers) > 0 && !w.isForApproversOf(op):
		return false
	case len(w.Events) == 0:
		return op.State.needsPerson()
	}
	return slices.Contains(w.Events, Event(op.State)) || op.State.hasEnded() && slices.Contains(w.Events, EventEnded)
}

func (w Webhook) isForApproversOf(op Operation) bool {
	named := policy.Groups(strings.Join(op.Approvers, ","))
	return slices.ContainsFunc(w.Approvers, func(group string) bool { return slices.Contains(named, group) })
}

func (w Webhook) body(op Operation) ([]byte, error) {
	if w.Format == FormatSlack {
		return json.Marshal(slackMessage(op))
	}
	return json.Marshal(struct {
		Type      string    `json:"type"`
		Timestamp time.Time `json:"timestamp"`
		Data      Operation `json:"data"`
	}{"operation." + string(op.State), op.UpdatedAt, op})
}

// sign adds the headers of Standard Webhooks.
func (w Webhook) sign(header http.Header, messageID string, body []byte) {
	now := strconv.FormatInt(time.Now().Unix(), 10)
	mac := hmac.New(sha256.New, w.key())
	fmt.Fprintf(mac, "%s.%s.%s", messageID, now, body)
	header.Set("Webhook-Id", messageID)
	header.Set("Webhook-Timestamp", now)
	header.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
}

// errGone is the answer of a webhook that wants no more tries.
var errGone = errors.New("the webhook answered 410")

// post sends an operation as it was when it changed.
func (w Webhook) post(ctx context.Context, messageID string, op Operation) error {
	body, err := w.body(op)
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, w.URL, bytes.NewReader(body))
	if err != nil {
		return errors.New("the webhook's URL is not valid")
	}
	req.Header.Set("Content-Type", "application/json")
	if w.Secret != "" {
		w.sign(req.Header, messageID, body)
	}
	client := http.Client{
		Timeout:       15 * time.Second,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(req)
	if outer, ok := errors.AsType[*url.Error](err); ok {
		return outer.Err // without the URL
	}
	response.Body.Close()
	switch {
	case response.StatusCode == http.StatusGone:
		return errGone
	case response.StatusCode/100 != 2:
		return fmt.Errorf("the webhook answered %d", response.StatusCode)
	}
	return nil
}
