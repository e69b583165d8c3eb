//go:build linux

package throughput

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/peers/internal/rig"
)

// BenchmarkMemory reports the gateway's peak resident memory under large requests. A
// limit may refuse some of them, so it also reports how many were accepted.
func BenchmarkMemory(b *testing.B) {
	rows := []struct {
		name string
		send func(s *setup, send sender) error
	}{
		{"concurrent", concurrentWrites},
		{"pending", pendingWrites},
		{"dense", denseWrite},
	}
	for _, row := range rows {
		b.Run(row.name, func(b *testing.B) {
			onEach(b, func(b *testing.B, db database) {
				// The backend is slow, so that writes overlap.
				s := newSetup(b, rig.Current(b), db, func(rig.Request) { time.Sleep(time.Second) })
				defer s.gateway.Kill()
				var accepted atomic.Int64
				err := row.send(s, func(client *rig.Client, agent, tool, more string) error {
					call := s.newCall(tool)
					call.More = more
					answer, err := client.Call(agent, call)
					if answer.Status == http.StatusOK || answer.Status == http.StatusAccepted {
						accepted.Add(1)
					}
					return err
				})
				expect.OK(b, err)
				b.ReportMetric(float64(s.gateway.PeakMemory()), "peak-MiB")
				b.ReportMetric(float64(accepted.Load()), "accepted")
			})
		})
	}
}

// sender calls a tool with large arguments. It fails only if no answer comes.
type sender func(client *rig.Client, agent, tool, more string) error

// concurrentWrites makes 30 writes of 4 MB at once.
func concurrentWrites(s *setup, send sender) error {
	text := rig.LargeText()
	return s.together(30, func(client *rig.Client, agent string) error { return send(client, agent, rig.WriteR2, text) })
}

// pendingWrites leaves 100 writes of 4 MB pending, over all users, and then lists the
// operations three times at once.
func pendingWrites(s *setup, send sender) error {
	text := rig.LargeText()
	client := s.gateway.Client(patience)
	defer client.Close()
	for i := range 100 {
		if err := send(client, s.agent(i), rig.WriteR3, text); err != nil {
			return err
		}
	}
	return s.together(3, func(client *rig.Client, _ string) error {
		return client.Get(s.approver, "/v1/operations", new(struct{}))
	})
}

// denseWrite makes one write of 4 MB that has two million values.
func denseWrite(s *setup, send sender) error {
	numbers := `,"numbers":[0` + strings.Repeat(",0", 2_000_000-1) + "]"
	return s.together(1, func(client *rig.Client, agent string) error { return send(client, agent, rig.WriteR2, numbers) })
}
