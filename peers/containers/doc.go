// Package containers tests the Dockerfile and deploy/compose.yaml without a container engine.
// It runs their commands as ordinary processes, with a temporary folder in place of the root.
// So it does not test the base images, mounts, the account or the network.
package containers
