package helve

import (
	"context"
	"fmt"
	"log/slog"
)

// LogCalls returns an observer that logs every call: a success or a pending call
// at Info, an internal fault or unknown outcome at Error, and any other failure
// at Warn. A logger that takes Debug also gets the arguments, with secrets masked.
// Results are never logged.
//
// The message is "tool call". For a try to run or undo a stored call, it is
// "stored tool run" or "tool undo".
func LogCalls(logger *slog.Logger) Observer {
	return func(ctx context.Context, report Report) {
		call := report.Request.Call()
		result := report.Result
		level := slog.LevelInfo
		outcome := "ok"
		if result.Failure != nil {
			outcome = string(result.Failure.Code)
			switch result.Failure.Code {
			case CodePending:
			case CodeInternal, CodeOutcomeUnknown:
				level = slog.LevelError
			default:
				level = slog.LevelWarn
			}
		}
		if !logger.Enabled(ctx, level) {
			return
		}
		var attrs []slog.Attr
		add := func(key, value string) {
			if value != "" {
				attrs = append(attrs, slog.String(key, fmt.Sprintf("%.2000s", value)))
			}
		}
		principal, _ := PrincipalFrom(ctx)
		add("tool", call.Name)
		add("outcome", outcome)
		add("call", call.ID)
		add("principal", principal.ID)
		add("conversation", call.Conversation)
		add("operation", result.Operation)
		if report.Stage > StageGate {
			add("idempotency_key", call.IdempotencyKey)
		}
		if level > slog.LevelInfo {
			add("error", result.Failure.Error())
		}
		if logger.Enabled(ctx, slog.LevelDebug) {
			add("arguments", string(report.Request.MaskedArguments()))
		}
		attrs = append(attrs, slog.Int("repairs", len(result.Repairs)), slog.Duration("duration", report.Duration))
		logger.LogAttrs(ctx, level, logMessage(report.Stage), attrs...)
	}
}

func logMessage(stage Stage) string {
	switch stage {
	case StageStoredRun:
		return "stored tool run"
	case StageUndo:
		return "tool undo"
	default:
		return "tool call"
	}
}
