// Package jsonschema holds the operations on JSON Schema that decide what a tool
// accepts: walking a schema, resolving references, inlining, merging, nullability
// and string formats.
//
// What these functions write is enforced, and is hashed into the fingerprints of
// stored calls, so it must not change by a byte. Rewriting that is only shown to a
// model API belongs in package dialect.
package jsonschema
