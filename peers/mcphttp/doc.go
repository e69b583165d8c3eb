// Package mcphttp measures MCP's tools/call over loopback HTTP, in Helve and in
// other libraries. All of them serve the functions of package dispatch.
package mcphttp
