package keelbase_test

import (
	"fmt"
	"log"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/keelbase"
)

func ExampleExporter() {
	exporter := keelbase.Exporter{BaseURL: "http://rooms.example", Audience: "room-desk", Operations: []endpoint.Operation{{
		Definition: helve.Definition{Name: "list_rooms", Description: "List free rooms."},
		Method:     "GET",
		Path:       "/rooms",
		Params: []endpoint.Param{
			{Name: "seats", In: endpoint.InQuery, Description: "Least size.", Schema: []byte(`{"type":"integer","minimum":1,"default":2}`)},
			{Name: "X-Trace", In: endpoint.InHeader},
		},
	}}}
	document, warnings, err := exporter.Export()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s%s\n", document, warnings[0])
	// Output:
	// {
	//   "baseUrl": "http://rooms.example",
	//   "audience": "room-desk",
	//   "tools": [
	//     {
	//       "name": "list_rooms",
	//       "description": "List free rooms.",
	//       "method": "GET",
	//       "path": "/rooms",
	//       "parameters": [
	//         {
	//           "name": "seats",
	//           "type": "integer",
	//           "description": "Least size. (minimum: 1, default: 2)",
	//           "required": false
	//         }
	//       ],
	//       "riskLevel": "R1"
	//     }
	//   ]
	// }
	// list_rooms: "X-Trace" is dropped: KeelBase cannot send a header
}

func ExampleImport() {
	data := []byte(`{"baseUrl":"http://rooms.example","audience":"room-desk","tools":[
		{"name":"book_room","method":"POST","path":"/bookings","riskLevel":"R2","revokePath":"/bookings/{bookingId}/cancel"}]}`)

	source, err := keelbase.Import(data, keelbase.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(source.Operations[0].Undo)
	fmt.Println(source.Warnings[0])
	// Output:
	// POST /bookings/{id}/cancel
	// book_room: it states R2 and counts as R3, since the source is not trusted
}
