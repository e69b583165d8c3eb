package browser

import (
	"context"
	"sync"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

const refundPolicy = `Customers can return any order within 30 days.
Refunds go back to the original payment method.
Shipping costs are not refunded.
`

// wiki has one article, and a tool that edits it with a preview and a restore.
type wiki struct {
	mu      sync.Mutex
	article article
}

type article struct {
	Title    string `json:"title"`
	Status   string `json:"status"`
	Body     string `json:"body"`
	Audience string `json:"audience"`
}

type articleEdit struct {
	ID     int64   `json:"id"`
	Status *string `json:"status,omitempty"`
	Body   *string `json:"body,omitempty"`
}

func newWiki() *wiki {
	return &wiki{article: article{Title: "Refund policy", Status: "draft", Body: refundPolicy, Audience: "customers"}}
}

func (w *wiki) read() article {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.article
}

func (w *wiki) write(edit articleEdit) article {
	w.mu.Lock()
	defer w.mu.Unlock()
	if edit.Status != nil {
		w.article.Status = *edit.Status
	}
	if edit.Body != nil {
		w.article.Body = *edit.Body
	}
	return w.article
}

func (w *wiki) tool() helve.Tool {
	edit := func(_ context.Context, edit articleEdit) (article, error) { return w.write(edit), nil }
	before := func(context.Context, articleEdit) (article, error) { return w.read(), nil }
	restore := func(_ context.Context, _ article, edit articleEdit, was article) error {
		if edit.Status != nil {
			edit.Status = &was.Status
		}
		if edit.Body != nil {
			edit.Body = &was.Body
		}
		w.write(edit)
		return nil
	}
	def := helve.Definition{Name: "edit_article", Title: "Edit an article", Risk: helve.R3}
	return expect.Must(helve.Func(def, edit, helve.WithBefore(before), helve.WithWatch("audience"), helve.WithRestore(restore)))
}
