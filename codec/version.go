package codec

// SupportsGeneratedCodeVersion1 is mentioned by every file that helvegen writes
// in version 1, so that the file does not compile against a Helve that cannot
// run it. A release whose generated code needs more adds the next constant, and
// keeps this one.
const SupportsGeneratedCodeVersion1 = true

// SupportsGeneratedCodeVersion2 is mentioned instead by a file whose tools read what they
// change, as with //helve:before, or that has choices, URLs or protobuf messages.
const SupportsGeneratedCodeVersion2 = true
