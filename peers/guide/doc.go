// Package guide follows the manual's guide from Gitea to a governed agent, with the
// commands as they stand on its page.
package guide
