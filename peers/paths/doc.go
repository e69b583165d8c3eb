// Package paths times each way through a call, for peers/versus.sh to compare with an
// earlier commit. Its benchmark uses only the public API, so that it builds there too.
package paths
