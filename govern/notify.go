package govern

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/rand"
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

	"github.com/riverqueue/river"
)

// newsJob tells one listener that an operation needs a person.
type newsJob struct {
	// To is "hook", or the digest of a webhook's URL, which may hold a secret.
	To        string    `json:"to"`
	MessageID string    `json:"messageId"`
	Operation string    `json:"operation"`
	State     State     `json:"state"`
	At        time.Time `json:"at"`
}

func (newsJob) Kind() string { return "helve_news" }

// InsertOpts allows for about two days of River's growing waits.
func (newsJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: newsQueue, MaxAttempts: 16}
}

const toHook = "hook"

func (t *txn) queueNews() error {
	for _, op := range t.news {
		var listeners []string
		if t.g.hook != nil {
			listeners = append(listeners, toHook)
		}
		for _, w := range t.g.webhooks {
			listeners = append(listeners, t.g.keys.digest("webhook", w.url))
		}
		for _, to := range listeners {
			if _, err := t.g.jobs.InsertTx(t.ctx, t.Tx, newsJob{to, "msg_" + rand.Text(), op.ID, op.State, t.now}, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *Governor) deliver(ctx context.Context, job *river.Job[newsJob]) error {
	news := job.Args
	op, err := g.Operation(ctx, news.Operation)
	if err != nil {
		return err
	}
	err = errors.New("this process has no such listener")
	if news.To == toHook && g.hook != nil {
		err = g.hook(ctx, op)
	}
	for _, w := range g.webhooks {
		if news.To == g.keys.digest("webhook", w.url) {
			err = w.post(ctx, news, op)
		}
	}
	if err != nil {
		g.log.WarnContext(ctx, "helve: news of an operation was not delivered", "operation", op.ID, "try", job.Attempt, "error", err)
	}
	return err
}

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

func (w webhook) post(ctx context.Context, news newsJob, op Operation) error {
	body, err := json.Marshal(struct {
		Type      string    `json:"type"`
		Timestamp time.Time `json:"timestamp"`
		Data      Operation `json:"data"`
	}{"operation." + string(news.State), news.At, op})
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, w.url, bytes.NewReader(body))
	if err != nil {
		return errors.New("the webhook's URL is not valid")
	}
	now, mac := strconv.FormatInt(time.Now().Unix(), 10), hmac.New(sha256.New, w.key())
	fmt.Fprintf(mac, "%s.%s.%s", news.MessageID, now, body)
	req.Header = http.Header{
		"Content-Type": {"application/json"}, "Webhook-Id": {news.MessageID}, "Webhook-Timestamp": {now},
		"Webhook-Signature": {"v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))},
	}
	client := http.Client{Timeout: 15 * time.Second, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(req)
	if outer, ok := errors.AsType[*url.Error](err); ok {
		return outer.Err // without the URL
	}
	response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the webhook answered %d", response.StatusCode)
	}
	return nil
}
