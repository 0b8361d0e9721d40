package gofront

import (
	"sync"

	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/sim/cg"
)

// Launch is the kernels' side of a launch that may be reused. What a group does while
// apart depends on no other, so each has recordings of its own, and follows them by itself.
type Launch struct {
	process *Process
	work    reuse.Key
	groups  []groupLaunch
}

type groupLaunch struct {
	cores    []*Core
	follower *follower // nil unless its kernels have run ahead
	recorder *recorder // nil unless they are recorded
}

// NewLaunch is for the CPEs of the first groups. Work names the launch and the machine's state.
func (p *Process) NewLaunch(work reuse.Key, groups int) *Launch {
	l := &Launch{process: p, work: work, groups: make([]groupLaunch, groups)}
	for i := range l.groups {
		l.groups[i].cores = p.cpes[p.Machine.Groups[i]]
	}
	return l
}

// name is that of a group's recording which left all earlier ones at a key. The first has the key 0.
func (l *Launch) name(group int, fork reuse.Key) reuse.Key {
	return l.work.Then(reuse.Key(group)).Then(fork)
}

// Follow runs the kernel on each CPE with no model, for as long as a recording shows the way.
func (l *Launch) Follow(kernel func(*cg.Core)) {
	p := l.process
	var mutex sync.Mutex
	p.following = true
	p.Enter()
	p.Machine.EachGroup(len(l.groups), func(group int) {
		find := func(fork reuse.Key) *recording {
			mutex.Lock()
			defer mutex.Unlock()
			return reuse.Find[recording](p.Kept, l.name(group, fork))
		}
		if g, first := &l.groups[group], find(0); first != nil {
			g.follower = &follower{recording: first, cores: g.cores, other: find}
			g.follower.run(func(c *Core) { kernel(c.sim) })
		}
	})
	p.Leave()
	p.following = false
}

// Followed names the launch as far as Follow has come, and says what share of the recordings that is.
func (l *Launch) Followed() (beginning reuse.Key, share float64) {
	beginning = l.work
	for _, g := range l.groups {
		if f := g.follower; f != nil {
			beginning = beginning.Then(f.fork)
			share += float64(f.ops) / float64(len(f.keys)*len(l.groups))
		}
	}
	return beginning, share
}

// Key names the whole launch. It reports false unless every group has been followed or recorded to its end.
func (l *Launch) Key() (key reuse.Key, whole bool) {
	key = l.work
	for _, g := range l.groups {
		switch {
		case g.recorder != nil && !g.recorder.stopped:
			key = key.Then(g.recorder.key)
		case g.follower != nil && !g.follower.left:
			key = key.Then(g.follower.key)
		default:
			return 0, false
		}
	}
	return key, true
}

// Simulate has launch run the model, which must call Run on each CPE. Record says that a recording is wanted.
func (l *Launch) Simulate(record bool, launch func()) {
	for i := range l.groups {
		g := &l.groups[i]
		f, made := g.follower, 0
		if record && (f == nil || f.fork != 0) {
			g.recorder = &recorder{
				cores: g.cores, mostBytes: reuse.LargestOutcome / len(l.groups), packer: reuse.NewPacker(traceSites()),
			}
		}
		if f != nil {
			made = f.copied
		}
		l.process.Machine.Groups[i].Copying = func(next cg.Copy) bool {
			if g.recorder != nil {
				g.recorder.noteCopy(next)
			}
			made--
			return made < 0
		}
	}
	launch()
	for _, g := range l.process.Machine.Groups {
		g.Copying = nil
	}
}

// Run is a CPE's part in the model's launch.
func (l *Launch) Run(c *Core, kernel func()) {
	g := &l.groups[c.sim.Group().ID]
	if g.recorder != nil {
		g.recorder.resume(c)
	}
	if g.follower != nil && c.fiber.started {
		g.follower.catchUp(c)
	} else {
		c.runKernel(kernel)
	}
}

// Keep stores the new recordings of a launch that has a Key.
func (l *Launch) Keep() {
	for i, g := range l.groups {
		if g.recorder == nil {
			continue
		}
		var fork reuse.Key
		if g.follower != nil {
			fork = g.follower.fork
		}
		r := g.recorder.finish()
		l.process.Kept.Keep(l.name(i, fork), r, r.bytes())
	}
}

// Close follows the launch, however it was made.
func (l *Launch) Close() {
	for _, g := range l.groups {
		for _, c := range g.cores {
			clear(c.fiber.requests)
			c.fiber.progress = progress{requests: c.fiber.requests[:0]}
		}
	}
}
