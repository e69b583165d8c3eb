package helve_test

import (
	"fmt"
	"math"

	"github.com/helve/helve"
)

func ExamplePageOf() {
	all := []string{"a", "b", "c"}
	fmt.Printf("%+v\n", helve.PageOf(all, 2, 2))
	fmt.Println(helve.PageOf(all, math.MaxInt, 2).Items)
	// Output:
	// {Items:[c] Total:3 Page:2 Limit:2}
	// []
}
