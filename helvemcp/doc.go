// Package helvemcp serves a [helve.Toolset] over the Model Context Protocol, on
// the official Go SDK.
//
// [ServeStdio] serves one client on standard input and output, [NewHandler] serves
// many over streamable HTTP, and [Register] adds the tools to a server of one's
// own. All three speak every protocol revision that the SDK does.
//
// Each list and each call is put to the toolset with the caller's principal, so
// two callers can see different tools. A call to a tool that the caller cannot see
// is the JSON-RPC error -32602. Every other failure is a result with isError, which
// the model can read.
package helvemcp
