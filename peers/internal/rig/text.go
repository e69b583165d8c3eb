//go:build linux

package rig

import (
	"crypto/rand"
	"encoding/base64"
)

// LargeText returns a [Call.More] of 4 MB, which is random so that it does not compress.
func LargeText() string {
	data := make([]byte, 3_000_000)
	rand.Read(data)
	return `,"text":"` + base64.StdEncoding.EncodeToString(data) + `"`
}
