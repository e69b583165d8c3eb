// Package shaping tests what a model reads of a real service's results.
package shaping
