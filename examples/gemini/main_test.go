package main

import (
	"testing"

	"github.com/helve/helve/examples/internal/trial"
)

func TestTheLoop(t *testing.T) { trial.Loop(t, ask) }
