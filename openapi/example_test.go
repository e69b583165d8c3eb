package openapi_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/openapi"
)

func ExampleLoad() {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"id":7,"title":"Buy milk"}`)
	}))
	defer api.Close()

	ctx := context.Background()
	description, err := openapi.Load(ctx, "testdata/notes.yaml", openapi.Options{})
	if err != nil {
		log.Panic(err)
	}
	tools, err := endpoint.Service{BaseURL: api.URL}.Tools(description.Operations...)
	if err != nil {
		log.Panic(err)
	}
	reg := helve.NewRegistry()
	_ = reg.Add(tools...)
	fmt.Println(reg.Call(ctx, helve.Call{Name: "get_note", Arguments: []byte(`{"id":7}`)}).Text())
	// Output: {"id":7,"title":"Buy milk"}
}

// With Infer, the description's own routes give each write its preview and its undo.
func ExampleLoad_infer() {
	description, _ := openapi.Load(context.Background(), "testdata/notes.yaml", openapi.Options{})
	tools, _ := endpoint.Service{BaseURL: "https://notes.example", Infer: true}.Tools(description.Operations...)
	for _, tool := range tools {
		def := tool.Definition()
		fmt.Println(def.Name, def.Risk, def.Previewed, def.Undoable)
	}
	// Output:
	// get_note R1 false false
	// edit_note R3 true true
	// delete_note R4 true false
}

func ExampleOptions() {
	description, _ := openapi.Load(context.Background(), "testdata/notes.yaml", openapi.Options{
		Methods: []string{"GET", "PATCH"},
		Paths:   []string{"/notes/**"},
	})
	for _, op := range description.Operations {
		fmt.Println(op.Definition.Name, op.Method, op.Path)
	}
	// Output:
	// get_note GET /notes/{id}
	// edit_note PATCH /notes/{id}
}

func ExampleDescription_CheckUndo() {
	ctx := context.Background()
	description, _ := openapi.Load(ctx, "testdata/notes.yaml", openapi.Options{Methods: []string{"DELETE"}})
	remove := description.Operations[0]
	remove.Undo = "POST /notes/{args.id}/restore"
	fmt.Println(description.CheckUndo(ctx, remove))
	// Output: its undo, POST /notes/{args.id}/restore, is no route of the description
}
