package cg

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
)

const defaultRunAhead = 256

// Config sets a Machine up. Zero values mean the defaults.
type Config struct {
	Chip        chip.Chip
	Groups      int  // core groups in use; 1 by default
	CPEs        int  // CPEs in use in each group; all by default
	CacheKB     *int // the part of LDM that is data cache; the chip's smaller size by default
	StackInMain bool // CPE stacks live in main memory, not in LDM
	// SharedKB is what each CPE gives to shared LDM, and SharedMode the vendor's number for who shares it.
	SharedKB, SharedMode int
	// Allow lists the kinds of finding that are only warnings.
	Allow []finding.Kind
	// Source connects findings to the user's program.
	Source Source

	// Audit has every core followed by an audit.Auditor, for advice. It changes no result.
	Audit bool

	// Threads is how many host threads may run core groups at once. With 1,
	// every core runs on the goroutine that called Run. It changes no result.
	Threads int
	// RunAhead is how many memory requests a core logs before it lets the
	// others catch up. It changes no time of a race-free program.
	RunAhead int
}

// Source is what a front end knows about the program that it runs.
type Source interface {
	check.Source
	// Here is where the program is on the given core. It is called on that core's goroutine.
	Here(*Core) memory.Site
	// Stack lists the calls by which the core came to a site, the innermost first, as far as they are known.
	Stack(*Core, memory.Site) []finding.Position
	// Width is the size of the vectors that site loads or stores whole, or 0.
	Width(site memory.Site) int64
}

type noSource struct{}

func (noSource) Locate(memory.Site) finding.Position         { return finding.Position{} }
func (noSource) Stack(*Core, memory.Site) []finding.Position { return nil }
func (noSource) Here(*Core) memory.Site                      { return 0 }
func (noSource) Name(memory.Site, memory.Addr) string        { return "" }
func (noSource) Width(memory.Site) int64                     { return 0 }

// resolved fills in the defaults, and refuses what the chip does not have.
func (c Config) resolved() (Config, error) {
	if c.Chip == (chip.Chip{}) {
		c.Chip = chip.Default()
	}
	if err := c.Chip.Validate(); err != nil {
		return c, err
	}
	c.Groups = cmp.Or(c.Groups, 1)
	c.CPEs = cmp.Or(c.CPEs, chip.CPEs)
	c.Threads = cmp.Or(c.Threads, runtime.GOMAXPROCS(0))
	c.RunAhead = cmp.Or(c.RunAhead, defaultRunAhead)
	if c.Source == nil {
		c.Source = noSource{}
	}
	cache := c.Chip.Cache
	if c.CacheKB == nil {
		c.CacheKB = &cache.SmallKB
	}
	switch kb := *c.CacheKB; {
	case c.Groups < 1 || c.Groups > c.Chip.Layout.Groups:
		return c, fmt.Errorf("cannot use %d core groups: the %s has 1 to %d",
			c.Groups, c.Chip.Name, c.Chip.Layout.Groups)
	case c.CPEs < 1 || c.CPEs > chip.CPEs:
		return c, fmt.Errorf("cannot use %d CPEs: a core group has 1 to %d", c.CPEs, chip.CPEs)
	case kb != 0 && cache.SmallKB == 0 && cache.LargeKB == 0:
		return c, fmt.Errorf("cannot use a cache of %d KB: the CPEs of the %s have no data cache", kb, c.Chip.Name)
	case kb != 0 && kb != cache.SmallKB && kb != cache.LargeKB:
		return c, fmt.Errorf("cannot use a cache of %d KB: the %s offers 0, %d or %d",
			kb, c.Chip.Name, cache.SmallKB, cache.LargeKB)
	}
	return c, c.checkSharedLDM()
}

func (c Config) checkSharedLDM() error {
	switch {
	case !slices.Contains([]int{0, 1, 2, 4, 5}, c.SharedMode):
		return fmt.Errorf("there is no shared LDM mode %d: "+
			"0, 1 and 2 share among 4, 8 and 16 CPEs, and 4 and 5 among all", c.SharedMode)
	case c.SharedKB == 0:
		return nil
	case !c.Chip.RMA.Present:
		return fmt.Errorf("cannot share %d KB of LDM: the %s has no shared LDM", c.SharedKB, c.Chip.Name)
	case !slices.Contains([]int{4, 8, 16, 32, 64, 128}, c.SharedKB):
		return fmt.Errorf("cannot share %d KB of LDM: a CPE can give 0, 4, 8, 16, 32, 64 or 128", c.SharedKB)
	case c.SharedKB+*c.CacheKB >= c.Chip.LDM.KB:
		return fmt.Errorf("cannot share %d KB of LDM beside a cache of %d KB: nothing would be left of its %d",
			c.SharedKB, *c.CacheKB, c.Chip.LDM.KB)
	}
	return nil
}
