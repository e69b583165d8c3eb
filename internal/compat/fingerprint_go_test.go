package compat

// This file has the pinned tools that are declared in Go. Add new ones, and edit none.

import (
	"context"
	"encoding/json"
	"net/http"
	"net/netip"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/compat/gen1"
	"github.com/helve/helve/internal/testkit/expect"
)

func addGeneratedTools(t *testing.T, reg *helve.Registry) {
	service := endpoint.Service{Handler: http.HandlerFunc(gen1.Floor)}
	expect.OK(t, reg.Add(gen1.HelveTools()...))
	expect.OK(t, reg.Add(new(gen1.Hotel).HelveTools()...))
	expect.OK(t, reg.Add(expect.Must(service.Tools(gen1.HelveEndpoints()...))...))
}

type scalarArguments struct {
	Text     string          `json:"text"`
	Flag     bool            `json:"flag"`
	Int      int             `json:"int"`
	Int8     int8            `json:"int8"`
	Uint16   uint16          `json:"uint16"`
	Int64    int64           `json:"int64"`
	Uint64   uint64          `json:"uint64"`
	Float32  float32         `json:"float32"`
	Float64  float64         `json:"float64"`
	Quoted   int64           `json:"quoted,string"`
	Bytes    []byte          `json:"bytes"`
	Time     time.Time       `json:"time"`
	Duration time.Duration   `json:"duration"`
	Address  netip.Addr      `json:"address"`
	Raw      json.RawMessage `json:"raw"`
	Any      any             `json:"any"`
	Skipped  string          `json:"-"`
	Untagged string
}

type constrainedArguments struct {
	Name  string   `json:"name" helve:"min=1,max=40,description=Wording,pattern=^[a-z]+$"`
	Email string   `json:"email" helve:"format=email,optional"`
	Ratio float64  `json:"ratio" helve:"min=0.5,max=2,default=1"`
	Sizes []int    `json:"sizes" helve:"max=3,item_min=1,item_max=9,default=1|2"`
	Tags  []string `json:"tags,omitempty" helve:"required"`
	PIN   string   `json:"pin" helve:"secret"`
}

type enumArguments struct {
	Size     gen1.Size `json:"size" helve:"enum=small|large,default=small"`
	Level    int       `json:"level" helve:"enum=3|1|2"`
	Colors   []string  `json:"colors" helve:"enum=red|green"`
	Optional *string   `json:"optional" helve:"enum=a|b"`
}

type street struct {
	Name   string `json:"name"`
	Number int    `json:"number,omitzero"`
}

type nestedArguments struct {
	street
	Home    street    `json:"home"`
	Earlier []street  `json:"earlier"`
	Corners [2]street `json:"corners"`
	Inline  struct {
		Grid [][]float64 `json:"grid"`
	} `json:"inline"`
}

type pointerArguments struct {
	Number   *int      `json:"number"`
	Required *string   `json:"required" helve:"required"`
	Default  *bool     `json:"default" helve:"default=true"`
	Struct   *street   `json:"struct"`
	List     *[]string `json:"list"`
	Items    []*street `json:"items"`
	Twice    **int     `json:"twice"`
}

type mapArguments struct {
	Counts  map[string]int      `json:"counts" helve:"max=5"`
	ByID    map[int]street      `json:"byId"`
	Lists   map[string][]string `json:"lists"`
	Options map[string]*bool    `json:"options"`
	Any     map[string]any      `json:"any"`
}

type folder struct {
	Name     string   `json:"name"`
	Parent   *folder  `json:"parent"`
	Children []folder `json:"children"`
}

type team struct {
	Members []member `json:"members"`
}

type member struct {
	Teams map[string]team `json:"teams"`
}

type recursiveArguments struct {
	Folder folder `json:"folder"`
	Team   *team  `json:"team"`
}

func reflectedTool[In any](name string) helve.Tool {
	handler := func(context.Context, In) (string, error) { return "", nil }
	return expect.Must(helve.Func(helve.Definition{Name: name}, handler))
}

func addReflectedTools(t *testing.T, reg *helve.Registry) {
	expect.OK(t, reg.Add(
		reflectedTool[struct{}]("no_arguments"),
		reflectedTool[scalarArguments]("scalars"),
		reflectedTool[constrainedArguments]("constraints"),
		reflectedTool[enumArguments]("enums"),
		reflectedTool[nestedArguments]("nested"),
		reflectedTool[pointerArguments]("pointers"),
		reflectedTool[mapArguments]("maps"),
		reflectedTool[map[string]street]("map_root"),
		reflectedTool[recursiveArguments]("recursive"),
		reflectedTool[folder]("recursive_root"),
		reflectedTool[gen1.Booking]("booking"),
	))
}

// readSchemas returns the input schemas in schemas.json, by tool name.
func readSchemas(t *testing.T) map[string]json.RawMessage {
	var schemas map[string]json.RawMessage
	expect.OK(t, json.Unmarshal(readFingerprintFile("schemas.json"), &schemas))
	return schemas
}

func addSchemaTools(t *testing.T, reg *helve.Registry) {
	definitions := []helve.Definition{
		{Name: "no_arguments"},
		{Name: "own_target", Target: "ledger <é> & co"},
	}
	for name, schema := range readSchemas(t) {
		definitions = append(definitions, helve.Definition{Name: name, InputSchema: schema})
	}
	handler := func(context.Context, json.RawMessage) (any, error) { return nil, nil }
	for _, def := range definitions {
		expect.OK(t, reg.Add(expect.Must(helve.New(def, handler))))
	}
}
