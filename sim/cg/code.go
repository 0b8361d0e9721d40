package cg

// codeCache is a CPE's instruction cache, which replaces the code that it fetched first.
type codeCache struct {
	bytes   int64
	fetched int64 // the bytes of code so far, and launchApart for each launch
}

// launchApart tells code that was pushed out from code that this launch has not run yet.
const launchApart = 1 << 32

// Fetch is for a CPE that is about to run a stretch of code. The front end keeps a stamp for each
// stretch and CPE, which starts as 0. The first run in a launch is free: the spawn's cost covers it.
func (c *Core) Fetch(stamp *int64, bytes int) {
	if code := &c.caches.code; code.fetched-*stamp > code.bytes {
		c.fetchAgain(stamp, bytes)
	}
}

func (c *Core) fetchAgain(stamp *int64, bytes int) {
	code := &c.caches.code
	if code.fetched-*stamp < launchApart {
		c.Work(c.Clock.Cycles(c.Pipeline.FetchCycles(bytes)), 0)
	}
	// A loop that is larger than the cache pays in its price for each trip.
	*stamp, code.fetched = code.fetched, code.fetched+min(int64(bytes), code.bytes)
}

// startAfresh makes a launch's time independent of what the CPEs ran and touched before it.
func (m *Machine) startAfresh() {
	for _, g := range m.Groups {
		for _, cpe := range g.CPEs {
			cpe.caches.code.fetched += launchApart
			cpe.caches.openBlock = 0
		}
	}
}
