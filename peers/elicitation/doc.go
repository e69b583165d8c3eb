// Package elicitation tests how the helve command puts a waiting call to the TypeScript MCP
// client: version 1 on revision 2025-11-25, and version 2 on 2026-07-28.
package elicitation
