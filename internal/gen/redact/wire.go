package redact

import "encoding/binary"

// This file reads protobuf's binary encoding.

// The wire types, which say how long a value is.
const (
	varint    = 0
	fixed64   = 1
	delimited = 2
	fixed32   = 5
)

// values returns each value that a field has in an encoded message. It stops at the first
// thing that it cannot read.
func values(message []byte, field uint64) (found [][]byte) {
	for len(message) > 0 {
		tag, n := binary.Uvarint(message)
		if n <= 0 {
			break
		}
		value, rest, ok := cutValue(message[n:], tag&7)
		if !ok {
			break
		}
		if tag>>3 == field {
			found = append(found, value)
		}
		message = rest
	}
	return found
}

// last returns the value of a field that is not repeated, or nil.
func last(message []byte, field uint64) []byte {
	found := values(message, field)
	if found == nil {
		return nil
	}
	return found[len(found)-1]
}

// cutValue splits data after its first value.
func cutValue(data []byte, wireType uint64) (value, rest []byte, ok bool) {
	number, n := binary.Uvarint(data)
	var size uint64
	switch {
	case wireType == varint && n > 0:
		return data[:n], data[n:], true
	case wireType == delimited && n > 0:
		data = data[n:]
		size = number
	case wireType == fixed64:
		size = 8
	case wireType == fixed32:
		size = 4
	default:
		return nil, nil, false
	}
	if size > uint64(len(data)) {
		return nil, nil, false
	}
	return data[:size], data[size:], true
}
