package ledger

import (
	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

// Outcome is all that one launch of a kernel did to the machine, the profile and the accounts.
// Its findings are not in it, since a repeat of a finding adds nothing.
type Outcome struct {
	account *account
	cost    cost
	machine *cg.Outcome
	profile *profile.Outcome
}

// Keep is Measure for a launch that the MPE only waits for, and returns what it did.
func (l *Ledger) Keep(part Part, where func() finding.Position, launch func()) *Outcome {
	call := l.Open(part, where)
	o := &Outcome{account: call.account}
	o.profile = o.account.profile.Record(func() { o.machine = l.machine.Record(launch) })
	o.cost = l.end(call)
	o.account.add(o.cost)
	return o
}

// Apply books a launch again, and lets its time pass, without running it.
func (l *Ledger) Apply(o *Outcome) {
	l.count(o.account)
	l.machine.Apply(o.machine)
	o.profile.Apply()
	o.account.add(o.cost)
}
