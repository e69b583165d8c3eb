// Package upgrade tests what happens to a gateway of an earlier release that is still
// running when this build migrates its database.
package upgrade
