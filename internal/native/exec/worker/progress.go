package worker

import (
	"encoding/json"
	"os"
	"time"

	"github.com/swrun/swrun/internal/run"
)

// A worker does not own the terminal, so it leaves its progress in a file for its parent to show.
const (
	progressFile  = "progress.json"
	progressEvery = time.Second
)

// leaveProgress returns what writes that file. The first rank speaks for all.
func leaveProgress(folder string) func(run.Reached) {
	next := time.Now().Add(progressEvery)
	return func(r run.Reached) {
		if time.Now().Before(next) {
			return
		}
		next = time.Now().Add(progressEvery)
		text, _ := json.Marshal(r)
		_ = os.WriteFile(fileOf(folder, 0, progressFile), text, 0o600) // the run does not depend on it
	}
}

// WatchProgress passes on how far the order's workers have come, until stop is called.
func (o Order) WatchProgress(folder string) (stop func()) {
	if o.Options.Reached == nil {
		return func() {}
	}
	ticker, done := time.NewTicker(progressEvery), make(chan struct{})
	go func() {
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
			}
			var r run.Reached
			text, err := os.ReadFile(fileOf(folder, 0, progressFile))
			if err == nil && json.Unmarshal(text, &r) == nil { // it may be half written
				r.Baseline = o.Role.Baseline
				o.Options.Reached(r)
			}
		}
	}()
	return func() {
		ticker.Stop()
		done <- struct{}{}
	}
}
