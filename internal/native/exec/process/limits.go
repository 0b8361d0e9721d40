package process

import (
	"cmp"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/internal/support/ulimit"
)

const leastMPEStack = 2 << 30

// DefaultCPEStack is the size of a CPE's stack in main memory, unless the job or the environment gives one.
const DefaultCPEStack = 8 << 20

var stackSize = regexp.MustCompile(`^\s*\+?([0-9]{1,10})\s*([BKMG]?)\s*$`)

// cpeStackBytes is the size of a CPE's stack in main memory.
func (f *Fiber) cpeStackBytes() uint64 {
	text := os.Getenv("OMP_STACKSIZE")
	if mb := f.Process.Options.Segments.PrivateMB; text == "" && mb > 0 {
		return uint64(mb) << 20
	}
	if text == "" {
		return DefaultCPEStack
	}
	parts := stackSize.FindStringSubmatch(strings.ToUpper(text))
	if parts == nil {
		f.Refuse("OMP_STACKSIZE is %q; give a number and perhaps B, K, M or G, such as 64M", text)
	}
	number, _ := strconv.ParseUint(parts[1], 10, 64)
	shift := map[string]int{"B": 0, "": 10, "K": 10, "M": 20, "G": 30}[parts[2]]
	return roundUp(max(number<<shift, 1), pageBytes)
}

// mpeStackBytes is what the job asks for, or else far more than a native run gets, since Fortran's
// automatic arrays go on the stack here. It leaves most of ulimit -v to the heap.
func (p *Process) mpeStackBytes() uint64 {
	usual := min(max(leastMPEStack, loader.StackLimit()), ulimit.Addresses()/8)
	return cmp.Or(uint64(p.Options.Segments.HostStackMB)<<20, pageOf(usual))
}
