package athread_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/testkit/simtest"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

const manyTries = 1 << 18

type spinner func(c *athread.CPE, flag *mem.Array[int32])

func spinsOf(t *testing.T, kernel spinner) []finding.Finding {
	return simtest.Try(t, cg.Config{Groups: 2, CPEs: 2, Threads: 1}, source, func(mpe *athread.MPE) {
		flag := mem.New[int32](mpe, "flag", manyTries)
		simtest.Launch(mpe, func(c *athread.CPE) { kernel(c, flag) })
	})
}

func TestASpinThatNothingEndsIsADeadlock(t *testing.T) {
	for name, kernel := range map[string]spinner{
		"plain": func(c *athread.CPE, flag *mem.Array[int32]) {
			for flag.Get(c, 0) == 0 { // here
				continue
			}
		},
		"counted and flushed": func(c *athread.CPE, flag *mem.Array[int32]) {
			for tries := 0; ; tries++ {
				c.Count()
				c.Flush()
				if seen := flag.Get(c, 0); seen != 0 { // here
					return
				}
			}
		},
		"in an idle loop": func(c *athread.CPE, flag *mem.Array[int32]) {
			for range manyTries {
				for flag.Get(c, 0) == 0 { // here
					continue
				}
			}
		},
		"left by a break, in an idle loop": func(c *athread.CPE, flag *mem.Array[int32]) {
			for range manyTries {
				for {
					if flag.Get(c, 0) > 0 { //nolint:staticcheck // here is the form under test
						break
					}
				}
			}
		},
		"for the step of an idle loop": func(c *athread.CPE, flag *mem.Array[int32]) {
			for step := range int32(manyTries) {
				for flag.Get(c, 0) < step { // here
					c.Flush()
				}
			}
		},
		"swap in an idle loop": func(c *athread.CPE, flag *mem.Array[int32]) {
			for range manyTries {
				for !athread.CompareAndSwap(c, flag, 0, 1, 2) { // here
					continue
				}
			}
		},
		"swap": func(c *athread.CPE, flag *mem.Array[int32]) {
			for !athread.CompareAndSwap(c, flag, 0, 0, 1) { // here
				continue
			}
		},
	} {
		found := spinsOf(t, kernel)
		if len(found) != 1 || found[0].Kind != finding.Deadlock || !strings.Contains(found[0].Message, `"flag"`) ||
			!strings.Contains(simtest.Line(source, found[0].Position), "// here") {
			t.Errorf("%s: %+v", name, found)
		}
	}
}

func TestASpinOnAPlainStoreIsARace(t *testing.T) {
	found := spinsOf(t, func(c *athread.CPE, flag *mem.Array[int32]) {
		if c.Rank() == c.Ranks()-1 {
			c.Overhead(1 << 22)
			flag.Set(c, 0, 1)
		}
		for flag.Get(c, 0) == 0 {
			continue
		}
	})
	if len(found) == 0 || slices.ContainsFunc(found,
		func(f finding.Finding) bool { return f.Kind != finding.DataRace }) {
		t.Errorf("%+v", found)
	}
}

func TestSpinsThatEndAreClean(t *testing.T) {
	for name, kernel := range map[string]spinner{
		"gives up": func(c *athread.CPE, flag *mem.Array[int32]) {
			for tries := 0; flag.Get(c, 0) == 0; tries++ {
				if tired := tries > manyTries; tired {
					break
				}
			}
		},
		"never waits": func(c *athread.CPE, flag *mem.Array[int32]) {
			for range manyTries {
				for flag.Get(c, 0) != 0 {
					continue
				}
				c.Overhead(1)
			}
		},
		"makes one trip each time": func(c *athread.CPE, flag *mem.Array[int32]) {
			for range manyTries + 1000 {
				for done := false; !done; {
					c.Flush()
					done = flag.Get(c, 0) == 0
				}
			}
		},
		"finds many sync words set": func(c *athread.CPE, flag *mem.Array[int32]) {
			for i := range manyTries {
				for flag.Get(c, i) != 0 {
					continue
				}
			}
		},
		"counts behind a pointer": func(c *athread.CPE, flag *mem.Array[int32]) {
			tries := 0
			for seen := &tries; flag.Get(c, 0) == 0 && *seen < manyTries; {
				tries++
			}
		},
		"counts in an outer loop": func(c *athread.CPE, flag *mem.Array[int32]) {
		again:
			for range manyTries {
				for flag.Get(c, 0) == 0 {
					continue again
				}
			}
		},
		"freed late": func(c *athread.CPE, flag *mem.Array[int32]) {
			for !athread.CompareAndSwap(c, flag, 0, 0, 1) {
				continue
			}
			c.Overhead(1 << 26)
			athread.FetchAdd(c, flag, 0, -1)
		},
	} {
		if found := spinsOf(t, kernel); len(found) > 0 {
			t.Errorf("%s: %+v", name, found)
		}
	}
}
