// Package sandbox runs commands in confinement, and makes tools of them.
//
// A [Command] is a template of arguments with typed parameters. No shell reads
// it, and each value stays one argument. [Shell] is a ready one that runs a
// script. A [Policy] says what a command may reach: by default, the system's
// programs and libraries and a private /tmp. [Policy.Cmd] confines a process that
// is not a tool, such as a plugin.
//
// Confinement needs Linux with user namespaces and Landlock. Elsewhere a command
// is refused, unless its policy is Unconfined.
//
// To build a sandbox, the program starts itself again, and this package takes
// over while it is initialized. So main needs no set-up and does not run there,
// but other packages' init functions may, with an empty environment.
package sandbox
