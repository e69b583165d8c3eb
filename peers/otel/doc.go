// Package otel tests helveotel against the OpenTelemetry SDK.
package otel
