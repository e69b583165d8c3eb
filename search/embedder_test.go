package search_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/search"
)

// moneyOrNot is an embedder that knows one meaning. It counts the texts that it is given.
type moneyOrNot struct {
	texts  atomic.Int64
	isDown atomic.Bool
}

func (m *moneyOrNot) embed(_ context.Context, texts []string) (vectors [][]float32, _ error) {
	if m.isDown.Load() {
		return nil, errors.New("down")
	}
	m.texts.Add(int64(len(texts)))
	for _, text := range texts {
		if strings.Contains(text, "money") || strings.Contains(text, "reimburse") {
			vectors = append(vectors, []float32{1, 0})
		} else {
			vectors = append(vectors, []float32{0, 1})
		}
	}
	return vectors, nil
}

func TestMeaningFindsWhatSharesNoWordAndIsEmbeddedOnce(t *testing.T) {
	var model moneyOrNot
	reg := shop(t)
	tools := len(reg.Definitions(t.Context()))
	expect.Equal(t, find(t, search.New(reg), "reimburse"), nil)

	index := search.New(reg, search.WithEmbedder(model.embed))
	expect.Equal(t, find(t, index, "reimburse"), []string{"refund_payment"})
	reg.Remove("ship")
	expect.Equal(t, find(t, index, "reimburse"), []string{"refund_payment"})
	expect.Equal(t, int(model.texts.Load()), tools+1)
}

func TestWordsServeWhileTheEmbedderIsDown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var model moneyOrNot
		model.isDown.Store(true)
		index := search.New(shop(t), search.WithEmbedder(model.embed))
		expect.Equal(t, find(t, index, "reimburse parcel"), []string{"ship"})

		model.isDown.Store(false)
		time.Sleep(time.Minute)
		expect.Equal(t, find(t, index, "reimburse parcel"), []string{"refund_payment", "ship"})
	})
}

func TestWordsServeWhenTheEmbedderMisbehaves(t *testing.T) {
	each := func(vector ...float32) search.Embedder {
		return func(_ context.Context, texts []string) (vectors [][]float32, _ error) {
			for range texts {
				vectors = append(vectors, vector[:min(len(vector), len(texts))])
			}
			return vectors, nil
		}
	}
	for name, embed := range map[string]search.Embedder{
		"hangs":        func(ctx context.Context, _ []string) ([][]float32, error) { <-ctx.Done(); return nil, ctx.Err() },
		"panics":       func(context.Context, []string) ([][]float32, error) { panic("oops") },
		"too few":      func(context.Context, []string) ([][]float32, error) { return nil, nil },
		"not a number": each(float32(math.NaN())),
		"zeros":        each(0),
		"two lengths":  each(1, 2),
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				index := search.New(shop(t), search.WithEmbedder(embed))
				expect.Equal(t, find(t, index, "parcel"), []string{"ship"})
				time.Sleep(2 * time.Minute) // for an embedder that still hangs
			})
		})
	}
}
