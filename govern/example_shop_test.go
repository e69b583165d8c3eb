package govern_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
)

// clerk is the person for whom the examples' calls are made.
var clerk = helve.Principal{ID: "u17"}

// shop is what the examples govern. Its one tool sets a price, which starts at 10.
type shop struct {
	gov   *govern.Governor
	tools *helve.Registry
	price atomic.Int64
	dir   string
}

type priceTag struct {
	Price int64 `json:"price"`
}

func openShop(options ...govern.Option) *shop {
	s := new(shop)
	s.price.Store(10)
	read := func(context.Context, priceTag) (priceTag, error) { return priceTag{s.price.Load()}, nil }
	set := func(_ context.Context, in priceTag) (priceTag, error) {
		s.price.Store(in.Price)
		return in, nil
	}
	restore := func(_ context.Context, _, _, before priceTag) error {
		s.price.Store(before.Price)
		return nil
	}
	tool, err := helve.Func(helve.Definition{Name: "set_price", Risk: helve.R3}, set, helve.WithBefore(read), helve.WithRestore(restore))
	check(err)

	s.dir, err = os.MkdirTemp("", "helve")
	check(err)
	s.gov, err = govern.Open(context.Background(), filepath.Join(s.dir, "helve.db"), options...)
	check(err)
	s.tools = helve.NewRegistry(helve.WithGate(s.gov))
	check(s.tools.Add(tool))
	return s
}

// setPrice makes the call that the clerk's model would.
func (s *shop) setPrice(price int) helve.Result {
	ctx := helve.WithPrincipal(context.Background(), clerk)
	return s.tools.Call(ctx, helve.Call{Name: "set_price", Arguments: fmt.Appendf(nil, `{"price":%d}`, price)})
}

func (s *shop) close() {
	s.gov.Close()
	os.RemoveAll(s.dir)
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}
