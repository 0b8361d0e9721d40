package gofront

import (
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

const (
	deepestStack = 128
	// mostStacks bounds the cache of stacks, which starts afresh when it is full.
	mostStacks = 1 << 16
	// mostCredit is the most trips that a marker is charged for on one look at its callers.
	mostCredit = 512
)

// stackSample is where a core books one marker. Its line is always right. Its callers
// cost too much to look up on each use, so they are sampled at uneven gaps.
type stackSample struct {
	booking
	root   *profile.Node
	credit int
	period uint32
	taken  uint32 // samples in that period
}

// booking is some counters, and their number in a trace.
type booking struct {
	counters *cg.Counters
	number   int
}

// stacks remembers where the call stacks that a group has met are booked.
type stacks struct {
	recent   [1024]knownStack
	all      map[stackKey]*profile.Node
	frames   map[uintptr]knownFrame
	counters []*cg.Counters // by number
	numbers  map[*profile.Node]int
}

type stackKey struct {
	root *profile.Node
	hash uint64
}

type knownStack struct {
	stackKey
	booking
	node *profile.Node
}

// ForgetSamples comes before a region, so that equal regions are booked alike.
func (p *Process) ForgetSamples() { p.period++ }

// book finds the counters of the marker that is about to be charged.
func (c *Core) book(p *Price, trips int) booking {
	if p.index < len(c.samples) {
		sample := &c.samples[p.index]
		sample.credit -= trips
		if sample.credit > 0 && sample.root == c.view.Root && sample.period == c.process.period {
			return sample.booking
		}
	}
	return c.resample(p)
}

// resample is off the quick path, but soon reached, so it also looks for a core that is used by another.
func (c *Core) resample(p *Price) booking {
	if !c.executes() {
		panic(Misuse("this code uses the thread of %v, but runs on another core",
			"use the thread that the innermost function is given", c.sim))
	}
	if c.view.Root == nil {
		return booking{counters: c.sim.Counters}
	}
	if p.alternative != nil { // an audit counts exactly, so it gives no credit
		c.Locate()
		c.audit(p)
		return booking{counters: c.sim.Counters}
	}
	if missing := p.index + 1 - len(c.samples); missing > 0 {
		c.samples = append(c.samples, make([]stackSample, missing)...)
	}
	sample := &c.samples[p.index]
	if sample.period != c.process.period {
		sample.period, sample.taken = c.process.period, 0
	}
	sample.taken++
	scattered := (sample.taken + uint32(c.sim.ID)<<16) * 0x9e3779b1 >> 16
	sample.root, sample.booking = c.view.Root, c.lookUp().booking
	sample.credit = int(scattered) % min(int(sample.taken)+1, mostCredit/8) * 8
	return sample.booking
}

func (c *Core) executes() bool {
	if f, follows := c.trace.(*follower); follows {
		return f.running.core == c
	}
	return c.sim.Executing() && !c.process.following
}

// Locate points the core's counters at the call stack that it is on.
func (c *Core) Locate() {
	if c.bookedTo != nil {
		c.sim.Counters = c.bookedTo
	} else if c.view.Root != nil {
		known := c.lookUp()
		c.node, c.sim.Counters = known.node, known.counters
	}
}

// lookUp finds that stack.
func (c *Core) lookUp() *knownStack {
	s, key := &c.prices.stacks, stackKey{c.view.Root, stackHash()}
	known := &s.recent[key.hash*0x9e3779b97f4a7c15>>54]
	if known.stackKey != key {
		node := c.nodeOf(key)
		*known = knownStack{key, booking{&node.Counters, s.numberOf(node)}, node}
	}
	return known
}

func (s *stacks) numberOf(node *profile.Node) int {
	number, known := s.numbers[node]
	if !known {
		if s.numbers == nil {
			s.numbers = map[*profile.Node]int{}
		}
		number = len(s.counters)
		s.numbers[node], s.counters = number, append(s.counters, &node.Counters)
	}
	return number
}

func (c *Core) nodeOf(key stackKey) *profile.Node {
	s := &c.prices.stacks
	if s.all == nil || len(s.all) > mostStacks {
		s.all = map[stackKey]*profile.Node{}
	}
	if s.all[key] == nil {
		s.all[key] = key.root.Below(c.usersFrames())
	}
	return s.all[key]
}

// usersFrames is the calls that the user wrote, the outermost first. Within a
// region, an audit also gets the loops that they stand in.
func (c *Core) usersFrames() (frames []record.Frame) {
	var stack [deepestStack]uintptr
	var loops []finding.Position // a closure on a loop's own line would name it again
	inRegion := false
	for _, pc := range slices.Backward(stack[:runtime.Callers(2, stack[:])]) {
		f := c.frameOf(pc)
		inRegion = inRegion || f.opensRegion
		for depth, line := range f.loops {
			if at := (finding.Position{File: f.File, Line: line}); !slices.Contains(loops, at) {
				loops = append(loops, at)
				if inRegion {
					loop := record.Frame{Function: f.Function, File: f.File, Line: line, Loop: depth + 1}
					frames = append(frames, loop)
				}
			}
		}
		if f.Line > 0 {
			frames = append(frames, f.Frame)
		}
	}
	return frames
}

type knownFrame struct {
	record.Frame       // with no line, if it is not the user's
	loops        []int // their lines
	opensRegion  bool
}

func (c *Core) frameOf(pc uintptr) knownFrame {
	frame, known := c.prices.stacks.frames[pc]
	if known {
		return frame
	}
	f := frameAt(pc)
	frame.opensRegion = strings.HasPrefix(f.Function, module+"internal/offload/openmp.(*Runtime).")
	if writtenByUser(f) {
		frame.Frame = record.Frame{Function: path.Base(f.Function), File: c.process.program.Name(f.File), Line: f.Line}
		if c.sim.Audit != nil && c.sim.IsMPE() {
			frame.loops = c.process.program.Loops(frame.File, frame.Line)
		}
	}
	if c.prices.stacks.frames == nil {
		c.prices.stacks.frames = map[uintptr]knownFrame{}
	}
	c.prices.stacks.frames[pc] = frame
	return frame
}
