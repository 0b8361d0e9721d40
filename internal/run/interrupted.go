package run

import (
	"context"

	"github.com/swrun/swrun/sim/finding"
)

// InterruptedError ends a run that Ctrl-C or SIGTERM has stopped, with what it had found by then.
type InterruptedError struct{ Findings []finding.Finding }

func (*InterruptedError) Error() string { return "interrupted" }

// Unwrap gives the error of a context that has been cancelled.
func (*InterruptedError) Unwrap() error { return context.Canceled }
