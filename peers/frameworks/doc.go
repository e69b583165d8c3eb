// Package frameworks has adapters between Helve and other agent frameworks, one file for
// each. They are for copying: docs/frameworks.md shows them.
//
// A To function offers one of Helve's tools to a framework. A From function makes a Helve
// tool of a framework's, so that a registry validates and governs its calls.
package frameworks
