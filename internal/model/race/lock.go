package race

// Lock tells the order that a lock is there for from the order that it gives by chance.
//
// A blind section only updates shared words, as in count++. Its core learns
// nothing in it, so nothing that it does later can rest on who had the lock before.
type Lock struct {
	// firm is the latest release from a section that was not blind.
	firm Stamp
	held Section
}

// Section is what a core knew before it took a lock.
type Section struct {
	view          view
	synced, blind bool
}

// BeginSection must come before the core asks for a lock.
func (c *Clock) BeginSection(blind bool) Section {
	return Section{c.view, c.at.task != nil && c.at.task.synced, blind}
}

// Taken says that the core has the lock.
func (l *Lock) Taken(s Section) { l.held = s }

// Opening must come just before the core opens the lock, and Opened, with its result, just after.
func (l *Lock) Opening(c *Clock) Section {
	if !l.held.blind {
		l.firm = c.Release()
	}
	return l.held
}

// Opened takes back what a blind section has taught the core.
func (l *Lock) Opened(c *Clock, s Section) {
	if !s.blind {
		return
	}
	c.lucky, c.view = c.view, s.view
	c.epoch++
	if c.at.task != nil {
		c.at.task.synced = s.synced
	}
	c.Acquire(l.firm)
}
