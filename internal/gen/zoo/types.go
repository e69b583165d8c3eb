// Package zoo declares tools over every kind of Go data and every form of
// signature. Its generated file is the generator's golden output, and its tests
// run that code.
package zoo

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"math/big"
	"net/netip"
	"strconv"
	"time"

	"github.com/helve/helve/internal/gen/zoo/foreign"
)

// Priority is a string enum.
type Priority string

// The priorities.
const (
	Low    Priority = "low"
	Normal Priority = "normal"
	High   Priority = "high"
	Usual           = Normal
)

// Level is an integer enum.
type Level int

// The levels.
const (
	Debug Level = iota
	Info
	Warn
)

// Size is in bytes, so its constants are units.
type Size int64

// The units of size.
const (
	KB Size = 1000
	MB      = 1000 * KB
)

// Access holds flags.
type Access uint8

// The flags.
const (
	Read Access = 1 << iota
	Write
)

// Numbers has every width of number.
type Numbers struct {
	I   int         `json:"i"`
	I8  int8        `json:"i8,omitempty"`
	I16 int16       `json:"i16,omitempty" helve:"min=-5,max=300"`
	I32 int32       `json:"i32,omitempty"`
	I64 int64       `json:"i64,omitempty"`
	U   uint        `json:"u,omitempty"`
	U8  byte        `json:"u8,omitempty"`
	U16 uint16      `json:"u16,omitempty" helve:"enum=1|2|500"`
	U32 uint32      `json:"u32,omitempty"`
	U64 uint64      `json:"u64,omitempty" helve:"default=18446744073709551615"`
	F32 float32     `json:"f32,omitempty" helve:"min=0.1,max=100"`
	F64 float64     `json:"f64,omitempty" helve:"default=0.5,max=1"`
	Num json.Number `json:"num,omitempty" helve:"min=0"`

	ID     int64    `json:"id,string,omitempty" helve:"min=1"`
	Count  *uint8   `json:"count,string"`
	Ratio  float64  `json:"ratio,string,omitempty"`
	On     bool     `json:"on,string,omitempty"`
	Quoted string   `json:"quoted,string,omitempty"`
	Rank   Level    `json:"rank,string,omitempty"`
	Level  Level    `json:"level" helve:"default=1"`
	Size   Size     `json:"size,omitempty"`
	Access Access   `json:"access,omitempty"`
	Big    *big.Int `json:"big"`

	Mode fs.FileMode `json:"mode,omitempty"`
}

// Texts has every kind of value that travels as a string.
type Texts struct {
	// Title says what to do.
	Title    string        `json:"title" helve:"min=1,max=5"`
	Priority Priority      `json:"priority" helve:"default=normal"`
	Maybe    *Priority     `json:"maybe" helve:"default=high"`
	Email    string        `json:"email,omitempty" helve:"format=email"`
	Code     string        `json:"code,omitempty" helve:"pattern=^[a-z]{1,3}$"`
	Due      time.Time     `json:"due,omitzero"`
	Done     *time.Time    `json:"done"`
	Every    time.Duration `json:"every" helve:"default=90s,min=1s,max=2h"`
	Data     []byte        `json:"data,omitempty" helve:"max=4"`
	Addr     netip.Addr    `json:"addr,omitzero" helve:"max=12"`
	Stamp    Stamp         `json:"stamp,omitzero"`
	Price    *Cents        `json:"price,omitempty"`
	Token    string        `json:"token,omitempty" helve:"secret"`
	Odd      string        `json:"a<b> c,omitempty"`
	Untagged bool          `helve:"optional"`
	Skipped  chan int      `json:"-"`
}

// Stamp is written as the time that it embeds.
type Stamp struct{ time.Time }

// Cents has its own marshaler, and states its schema.
type Cents struct{ n int }

// HelveSchema states the wire form.
func (Cents) HelveSchema() string { return `{"type":"string","pattern":"^[0-9]{1,6}c$"}` }

// MarshalJSON writes "12c".
func (c Cents) MarshalJSON() ([]byte, error) { return []byte(`"` + strconv.Itoa(c.n) + `c"`), nil }

// UnmarshalJSON reads "12c".
func (c *Cents) UnmarshalJSON(data []byte) error {
	_, err := fmt.Sscanf(string(data), `"%dc"`, &c.n)
	return err
}

// Page is a generic struct.
type Page[T any] struct {
	Items []T  `json:"items" helve:"max=3"`
	Next  *int `json:"next,omitempty"`
}

// Node is a recursive struct.
type Node struct {
	Name     string `json:"name" helve:"default=leaf"`
	Children []Node `json:"children,omitempty"`
	Next     *Node  `json:"next,omitempty"`
}

// Tree is a recursive map.
type Tree map[string]Tree

// Audit is embedded by value.
type Audit struct {
	By   string `json:"by,omitempty"`
	Note string `json:"note,omitempty"`
}

// Extra is embedded by pointer.
type Extra struct {
	Score int `json:"score"`
}

// Shapes has every kind of container.
type Shapes struct {
	Audit
	*Extra
	Node `json:"node,omitzero"`

	Note     []string              `json:"note" helve:"optional,min=1,item_max=3"`
	Tags     []Priority            `json:"tags" helve:"default=low|high"`
	Grid     [][2]int8             `json:"grid,omitempty"`
	Holes    []*int                `json:"holes,omitempty"`
	Deep     **string              `json:"deep"`
	List     *[]int                `json:"list"`
	Labels   map[string]string     `json:"labels,omitempty" helve:"max=2"`
	ByID     map[int8][]bool       `json:"by_id,omitempty"`
	ByAddr   map[netip.Addr]Audit  `json:"by_addr,omitempty"`
	ByRank   map[Priority]struct{} `json:"by_rank,omitempty"`
	Page     Page[Extra]           `json:"page,omitzero"`
	Tree     Tree                  `json:"tree,omitempty"`
	Raw      json.RawMessage       `json:"raw,omitempty"`
	Any      any                   `json:"any,omitempty"`
	Address  *foreign.Address      `json:"address,omitempty"`
	Nothings []struct{}            `json:"nothings,omitzero"`
	Inline   struct {
		X int `json:"x" helve:"default=7"`
	} `json:"inline" helve:"default={}"`
}
