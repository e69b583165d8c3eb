package dbtest

import (
	"bytes"
	"strings"
)

// Moment is a point in a transaction at which a [Trap] can act.
type Moment int

// The moments.
const (
	// BeforeCommit is when the server has been sent all of a transaction but its COMMIT.
	BeforeCommit Moment = iota + 1
	// AfterCommit is when the server has committed, and the client has not heard so.
	AfterCommit
	// MidMessage is when the server has been sent half of a message of more than 1 MiB.
	MidMessage
)

const largeMessage = 1 << 20

// Trap acts at one moment of each transaction that passes a [Proxy].
type Trap struct {
	At Moment
	// Mention, if set, limits the trap to transactions in which the client has sent this text.
	Mention string
	// Act holds up the connection until it returns. If it returns true, the connection
	// is cut, and the message is lost. It is called concurrently for different connections.
	Act func() (cut bool)
}

// statements follows a client's messages to tell which of them begin and commit a
// transaction. It has the first word of each prepared statement, by its name.
type statements map[string]string

// verb returns the first word of the statement that a message runs, in capitals.
func (s statements) verb(message []byte) string {
	first, rest, _ := bytes.Cut(message[headerSize:], []byte{0})
	second, _, _ := bytes.Cut(rest, []byte{0})
	switch message[0] {
	case 'Q': // a query: its text
		return firstWord(first)
	case 'P': // a statement is prepared: its name and text
		s[string(first)] = firstWord(second)
	case 'B': // a statement is given its values: a portal and the statement's name
		return s[string(second)]
	}
	return ""
}

func firstWord(query []byte) string {
	query = bytes.TrimSpace(query)
	if end := bytes.IndexAny(query, " \t\n;"); end >= 0 {
		query = query[:end]
	}
	return strings.ToUpper(string(query))
}

// isCommitReply reports whether a server's message says that a transaction was committed.
func isCommitReply(message []byte) bool {
	return message[0] == 'C' && string(message[headerSize:]) == "COMMIT\x00"
}
