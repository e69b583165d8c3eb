// Package compat holds the tests of what every later release must keep: the exported
// API, the direction of imports, tools' fingerprints, and the ability to open old databases.
package compat
