package profile

import (
	"slices"

	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/cg"
)

// Code is a stretch of a compiled function, as the compiler describes it.
type Code struct {
	// Frames is its line, after those at which it was inlined. It is empty in a system header.
	Frames []record.Frame
	// Entry says that it opens its function.
	Entry bool
	// Calls says that it ends in a call, which stands at CallFrames.
	Calls      bool
	CallFrames []record.Frame
}

// Function is a compiled function. Its address is its identity.
type Function struct{ sites int }

// Site returns a new site of the function.
func (f *Function) Site(code Code) Site {
	f.sites++
	return Site{in: &activation{}, function: f, index: f.sites - 1, code: code}
}

// Site is a Code that Calls can follow. Its cores must share one host thread.
type Site struct {
	// Where it ran last, and what it called there.
	in, callee *activation
	counters   *cg.Counters

	function *Function
	index    int
	code     Code
}

// activation is a function as called from one stack.
type activation struct {
	caller   *Node
	function *Function
	visits   []visit // by the index of a site
}

// visit is a site within an activation.
type visit struct {
	own, call *Node
	callee    *activation // the latest
}

func (n *Node) activation(f *Function) *activation {
	if n.callees == nil {
		n.callees = map[*Function]*activation{}
	}
	if n.callees[f] == nil {
		n.callees[f] = &activation{caller: n, function: f}
	}
	return n.callees[f]
}

func (a *activation) visit(s *Site) *visit {
	if s.index >= len(a.visits) || a.visits[s.index].own == nil {
		a.learn(s)
	}
	return &a.visits[s.index]
}

func (a *activation) learn(s *Site) {
	a.visits = append(a.visits, make([]visit, s.function.sites-len(a.visits))...)
	v := visit{own: a.caller.Below(s.code.Frames)}
	v.call = v.own
	if s.code.Calls {
		v.call = a.caller.Below(s.code.CallFrames)
	}
	a.visits[s.index] = v
}

// Calls works out one thread's call stack from the sites that it passes, so the
// program pays nothing for it. A function's entry is a call, and any site of a
// caller is a return to it, which covers exceptions and longjmp too. A copy of
// a Calls may be put back when the thread is back where it was.
type Calls struct {
	level
	outer []level
	root  *Node
}

type level struct {
	top  *activation // nil before the first call
	last *Site
}

// Resume must come before the thread's sites. It moves its stack into the tree that the core now works in.
func (c *Calls) Resume(v *View) {
	if v.Root == c.root && c.root != nil {
		return
	}
	old := append(slices.Clip(c.outer), c.level)
	*c = (Calls{root: v.Root})
	if c.root == nil {
		c.root = newTree()
	}
	for _, l := range old {
		if l.top != nil {
			c.push(l.top.function)
			c.last = l.last
		}
	}
}

// Reach notes that the thread has come to a site, and returns the site's counters.
func (c *Calls) Reach(s *Site) *cg.Counters {
	if s.in != c.top {
		c.move(s)
	}
	c.last = s
	return s.counters
}

// Pause returns the counters for what the runtime does next: that of the call which reached it, if any.
func (c *Calls) Pause() *cg.Counters {
	if c.last == nil {
		return &c.root.Counters
	}
	return &c.top.visit(c.last).call.Counters
}

// move is quick for a call or a return that goes where it went last time.
func (c *Calls) move(s *Site) {
	switch depth := len(c.outer); {
	case depth == 0:
		c.search(s)
	case s.code.Entry && c.last.in == c.top && c.last.callee == s.in:
		c.outer, c.top = append(c.outer, c.level), s.in
	case !s.code.Entry && c.outer[depth-1].top == s.in:
		c.pop()
	default:
		c.search(s)
	}
}

func (c *Calls) search(s *Site) {
	switch {
	case c.top != nil && c.top.function == s.function:
	case s.code.Entry:
		for c.top != nil && !c.last.code.Calls { // it has returned to a library, which now calls another
			c.pop()
		}
		c.push(s.function)
	default:
		for c.top != nil && c.top.function != s.function {
			c.pop()
		}
		if c.top == nil {
			c.push(s.function)
		}
	}
	v := c.top.visit(s)
	s.in, s.callee, s.counters = c.top, v.callee, &v.own.Counters
}

func (c *Calls) push(f *Function) {
	c.outer = append(c.outer, c.level)
	if c.top == nil {
		c.top = c.root.activation(f)
		return
	}
	v := c.top.visit(c.last)
	if v.callee == nil || v.callee.function != f {
		v.callee = v.call.activation(f)
	}
	if c.last.in == c.top {
		c.last.callee = v.callee
	}
	c.top = v.callee
}

func (c *Calls) pop() { c.level, c.outer = c.outer[len(c.outer)-1], c.outer[:len(c.outer)-1] }

// Callers is the stack from which the site's function was last called, the innermost frame first.
func (s *Site) Callers() []record.Frame {
	if s.in.caller == nil {
		return nil
	}
	return s.in.caller.frames()
}
