package helvemcp

import (
	"iter"
	"math"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
)

// follow sends a notification for each report and each item of a call, and returns
// its result. The protocol wants every number above the last, which tools do not promise.
func follow(events iter.Seq[helve.Event], notify func(*mcp.ProgressNotificationParams)) (result helve.Result) {
	var last, total float64
	first := true
	for event := range events {
		done, message := math.NaN(), ""
		switch {
		case event.Result != nil:
			result = *event.Result
			continue
		case event.Item != nil:
			message = event.Item.Text()
		default:
			done, total, message = event.Progress.Done, event.Progress.Total, event.Progress.Message
		}
		if !isAmount(total) {
			total = 0
		}
		switch {
		case isAmount(done) && (first || done > last):
			last = done
		case total == 0 && last+1 > last:
			last++
		default:
			// The smallest step, so that the fraction done stays true.
			last = math.Nextafter(last, math.Inf(1))
		}
		first = false
		notify(&mcp.ProgressNotificationParams{Progress: last, Total: total, Message: message})
	}
	return result
}

// isAmount rules out what is negative, and what JSON cannot hold.
func isAmount(x float64) bool { return x >= 0 && !math.IsInf(x, 1) }
