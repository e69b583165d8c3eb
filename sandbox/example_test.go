package sandbox_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/helve/helve"
	"github.com/helve/helve/sandbox"
)

func ExampleCommand() {
	tool, err := sandbox.Command{
		Definition: helve.Definition{Name: "count_words", Description: "Count the words in a document.", Risk: helve.R1},
		Run:        []string{"wc", "-w", "{path}"},
		Params:     []sandbox.Param{{Name: "path", Schema: json.RawMessage(`{"type":"string"}`)}},
		Policy:     sandbox.Policy{Read: []string{"."}, Dir: "."},
	}.Tool()
	if err != nil {
		log.Fatal(err)
	}
	reg := helve.NewRegistry()
	if err := reg.Add(tool); err != nil {
		log.Fatal(err)
	}

	// A value cannot become an option.
	res := reg.Call(context.Background(), helve.Call{Name: "count_words", Arguments: json.RawMessage(`{"path":"--help"}`)})
	fmt.Println(res.Failure.Code, res.Failure.Problems[0].Path)
	// Output: invalid_arguments /path
}
