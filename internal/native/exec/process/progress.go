package process

import "github.com/swrun/swrun/internal/run"

// stopsPerReport keeps the cost of reporting small.
const stopsPerReport = 64

// reportProgress is called whenever a fiber has stopped.
func (p *Process) reportProgress() {
	p.stops++
	if p.stops%stopsPerReport == 0 && p.Options.Reached != nil {
		now := max(p.Machine.Now(), p.Machine.Spent())
		p.Options.Reached(run.Reached{Seconds: now.Seconds(), Launches: p.accounts.launches})
	}
}
