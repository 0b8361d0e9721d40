package process

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/swrun/swrun/internal/native/loader"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

const (
	leastMPEStack   = 2 << 30
	defaultCPEStack = 8 << 20
)

var stackSize = regexp.MustCompile(`^\s*\+?([0-9]{1,10})\s*([BKMG]?)\s*$`)

// cpeStackBytes is the size of a CPE's stack in main memory.
func (f *Fiber) cpeStackBytes() uint64 {
	text := os.Getenv("OMP_STACKSIZE")
	if mb := f.Process.Segments.PrivateMB; text == "" && mb > 0 {
		return uint64(mb) << 20
	}
	if text == "" {
		return defaultCPEStack
	}
	parts := stackSize.FindStringSubmatch(strings.ToUpper(text))
	if parts == nil {
		f.Refuse("OMP_STACKSIZE is %q; give a number and perhaps B, K, M or G, such as 64M", text)
	}
	number, _ := strconv.ParseUint(parts[1], 10, 64)
	shift := map[string]int{"B": 0, "": 10, "K": 10, "M": 20, "G": 30}[parts[2]]
	return roundUp(max(number<<shift, 1), pageBytes)
}

// mpeStackBytes is what the job asks for, or else far more than a native run gets, since Fortran's automatic arrays go on the stack here.
func (p *Process) mpeStackBytes() uint64 {
	return cmp.Or(uint64(p.Segments.HostStackMB)<<20, max(leastMPEStack, pageOf(loader.StackLimit())))
}

func (p *Process) ldmBudget() string {
	c := p.Config
	return fmt.Sprintf("of %d bytes, the cache takes %d and static data %d", c.Chip.LDM.KB<<10, *c.CacheKB<<10, p.Image.TLS.InLDM.Bytes)
}

// reserveStaticLDM takes the bottom of the CPE's LDM.
func (f *Fiber) reserveStaticLDM() {
	if p := f.Process; f.Core.LDM.Alloc("static data", int64(p.Image.TLS.InLDM.Bytes), 0) == nil {
		f.Core.Fail(cg.Problem{
			Kind:    finding.LDMOverflow,
			Message: "the program's static LDM data does not fit: " + p.ldmBudget(),
			Fix:     "make it smaller, or choose a smaller --cache",
		})
	}
}
