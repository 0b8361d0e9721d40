package check

// A fence orders a CPE's later transfers after its earlier ones. It orders nothing else that the CPE does.

// Fence notes one.
func (c *Core) Fence() { c.fences, c.fenced = c.fences+1, true }

// PassFence comes before each transfer, which finds main memory as those before the last fence have left it.
func (c *Core) PassFence() {
	if !c.fenced {
		return
	}
	c.fenced = false
	for _, cl := range c.claims {
		if cl.issuer == c && cl.isDMA() {
			cl.settle()
		}
	}
}

// settle completes the end of a DMA in main memory, once.
func (t *Transfer) settle() {
	if !t.settled {
		t.settled = true
		t.eachFootprint(t.issuer.group.races.Complete)
	}
}

// follows reports whether a fence lies between an earlier transfer and this one.
func (t *Transfer) follows(earlier *Transfer) bool {
	return t.issuer == earlier.issuer && t.fences > earlier.fences
}
