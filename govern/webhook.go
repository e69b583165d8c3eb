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
	"strconv"
	"strings"
	"time"
)

type webhook struct{ url, secret string }

func (w webhook) key() []byte {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(w.secret, "whsec_"))
	if err != nil {
		return nil
	}
	return key
}

func (w webhook) check() error {
	if u, err := url.Parse(w.url); err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
		return errors.New("a webhook's URL must start with https:// or http:// and a host")
	}
	if len(w.key()) < 24 {
		return errors.New(`a webhook's secret must be "whsec_" and at least 24 bytes in base64`)
	}
	return nil
}

// errGone is the answer of a webhook that wants no more tries.
var errGone = errors.New("the webhook answered 410")

// post sends an operation as it was when it changed.
func (w webhook) post(ctx context.Context, messageID string, op Operation) error {
	body, err := json.Marshal(struct {
		Type      string    `json:"type"`
		Timestamp time.Time `json:"timestamp"`
		Data      Operation `json:"data"`
	}{"operation." + string(op.State), op.UpdatedAt, op})
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, w.url, bytes.NewReader(body))
	if err != nil {
		return errors.New("the webhook's URL is not valid")
	}
	now := strconv.FormatInt(time.Now().Unix(), 10)
	mac := hmac.New(sha256.New, w.key())
	fmt.Fprintf(mac, "%s.%s.%s", messageID, now, body)
	req.Header = http.Header{
		"Content-Type":      {"application/json"},
		"Webhook-Id":        {messageID},
		"Webhook-Timestamp": {now},
		"Webhook-Signature": {"v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))},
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
