package sample

import (
	_ "embed"

	"github.com/helve/helve/internal/jsontree"
)

//go:embed awkward.json
var awkward string

// Awkward returns valid input schemas, by name, that some API refuses as they are.
func Awkward() []jsontree.Member { return jsontree.MustParse(awkward).Members }
