package cores

import (
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/sim/cg"
)

// Repeat runs a Go kernel on the first groups. Launch must have the model run the function that it is given
// there, and wait for it. It is not called if the kernel can be shown to repeat a launch that was recorded.
// Input names all that a runtime takes into the launch, besides what the kernel asks for.
func (m *MPE) Repeat(input reuse.Key, groups int, kernel func(*CPE), launch func(kernel func(*CPE))) {
	p, kept := m.process, m.process.Kept
	p.ForgetSamples()
	gofront.Of(m).Locate()
	if kept == nil {
		launch(kernel)
		return
	}
	kept.Launches++
	state, ok := m.LaunchState()
	work := input.Then(reuse.Key(groups)).Then(state.Lasting).Then(state.Passing)
	// A report is placed by the stack of its kernel, which a model that catches up has not got.
	if !ok || p.Machine.Check.HasReports() || !kept.Tries(work) {
		launch(kernel)
		return
	}
	l := p.NewLaunch(work, groups)
	defer l.Close()
	defer m.follow(l, groups, kernel)()
	if key, whole := l.Key(); whole {
		if o := reuse.Find[Outcome](kept, key); o != nil {
			m.Apply(o)
			kept.Used(work)
			kept.ReusedLaunches++
			return
		}
	}
	var o *Outcome
	beginning, wasted := l.Followed()
	if kept.Sight(beginning) {
		o, wasted = m.BeginOutcome(state), 1
	}
	kept.Missed(work, wasted)
	l.Simulate(o != nil, func() {
		launch(func(c *CPE) { l.Run(gofront.Of(c), func() { kernel(c) }) })
	})
	key, whole := l.Key()
	if o != nil && m.EndOutcome(o) && whole && !p.Machine.Check.HasReports() {
		l.Keep()
		kept.Keep(key, o, o.Bytes())
	}
}

// follow runs the kernels ahead. Their stacks in LDM belong to the model, and are given back to it at once.
// Those in main memory stay theirs until the function that it returns is called.
func (m *MPE) follow(l *gofront.Launch, groups int, kernel func(*CPE)) (end func()) {
	cpes := m.cpes[:groups*m.CPEs()]
	depths := make([]int, len(cpes))
	for i, c := range cpes {
		c.groups, depths[i] = groups, c.Sim().LDM.Depth()
	}
	l.Follow(func(sim *cg.Core) { kernel(m.CPE(sim.Group().ID, sim.ID)) })
	for i, c := range cpes {
		c.Sim().LDM.Unwind(depths[i])
	}
	return func() {
		for _, c := range cpes {
			c.mainStack.depth, c.mainStack.used, c.withReply = 0, 0, 0
		}
	}
}
