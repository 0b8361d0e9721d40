package cg

// A Step is a stretch of a runtime's code that must begin at the core's present
// time. It may charge and defer steps, but not wait. It returns the next step, or nil.
type Step func() Step

// stepping is the steps that a core has yet to take.
type stepping struct {
	step   Step
	inStep bool
}

// Steps takes each step after a Present. They are taken while the log is applied, where
// they can be, so the core's goroutine is resumed only once, after the last.
func (c *Core) Steps(first Step) {
	if !c.mayDefer() {
		for step := first; step != nil; step = step() {
			c.Present()
		}
		return
	}
	for c.step = first; !(scheduled{c}).takeSteps(); {
		c.Sync()
	}
}

// takeSteps goes on until a step has taken time, and reports whether none is left.
func (c scheduled) takeSteps() bool {
	c.inStep = true
	for c.step != nil && len(c.log) == 0 && c.ahead == 0 {
		c.step = c.step()
	}
	c.inStep = false
	return c.step == nil
}
