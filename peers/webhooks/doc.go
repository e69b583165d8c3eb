// Package webhooks tests Helve's webhooks against the Standard Webhooks library.
package webhooks
