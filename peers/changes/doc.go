// Package changes tests previews, drift and undo through a real gateway and its REST API.
package changes
