package load

import (
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

func TestDescriptionsDropTheGoNameWhereTheSentenceAllows(t *testing.T) {
	for _, test := range [][3]string{
		{"ListCustomers", "ListCustomers lists customers,\nnewest first.\n\nIt pages.\n", "Lists customers, newest first.\n\nIt pages."},
		{"Title", "Title is the headline.", "The headline."},
		{"Tags", "Tags label the item.", "Label the item."},
		{"Limit", "Limit: how many.", "How many."},
		{"Due", "Due, if set, is the deadline.", "If set, is the deadline."},
		{"Name", "Name of the city.", "Name of the city."},
		{"Email", "Email address to write to.", "Email address to write to."},
		{"Search", "Search the web.", "Search the web."},
		{"Get", "Gets a thing.", "Gets a thing."},
		{"Time", "Time-out in seconds.", "Time-out in seconds."},
		{"Ping", "Ping", ""},
		{"Ping", "Ping ...", ""},
	} {
		expect.Equal(t, describe(test[0], test[1]), test[2])
	}
}
