package crts

import (
	"unsafe"

	"github.com/swrun/swrun/internal/native/build/arch"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/sim/chip"
)

// bypass makes a block uncached or, with no size, cached again.
func bypass(c call, a *process.Args) uint64 {
	if addr, size := process.Simulated(a[0]), int64(a[1]); size > 0 {
		c.Machine.Bypass(addr, size)
	} else {
		c.Machine.EndBypass(addr)
	}
	return 0
}

// view makes a pointer uncached, or cached again. It keeps its value here, so the whole object goes with it.
func view(c call, a *process.Args) uint64 {
	object := c.Allocation(a[0])
	if object == nil {
		c.fiber.Refuse("swrun can change how a pointer is cached only for a global or a block of the heap")
		return 0
	}
	before := c.views[object.Addr]
	switch uncached := a[1] != 0; {
	case uncached && before == 0 && c.Machine.Bypasses(object.Addr), !uncached && before == 0:
	case uncached:
		c.views[object.Addr]++
		if before == 0 {
			c.Machine.Bypass(object.Addr, int64(len(object.Bytes)))
		}
		c.Warn("While set_ptr_uncached holds for one pointer, swrun takes all pointers to that object as uncached.")
	default:
		c.views[object.Addr]--
		if before == 1 {
			c.Machine.EndBypass(object.Addr)
		}
	}
	return 0
}

// placement is an entry of the table in which the plugin lists the variables with a qualifier.
type placement struct{ address, bytes, traits uint64 }

const (
	placedUncached = 1 << iota
	placedCross
	placedThreadLocal
)

func (rt *runtime) place() error {
	var cross []layout.Area
	table, seen := rt.Image.Section("swrun_placed"), map[placement]bool{}
	for at := table.Start; at < table.End(); at += uint64(unsafe.Sizeof(placement{})) {
		v := *process.At[placement](at)
		if seen[v] {
			continue
		}
		seen[v] = true
		if v.traits&placedCross != 0 {
			cross = append(cross, layout.Area{Start: v.address, Bytes: v.bytes})
		}
		switch {
		case v.traits&placedUncached == 0:
		case v.traits&placedThreadLocal == 0:
			rt.Machine.Bypass(process.Simulated(v.address), int64(v.bytes))
		default:
			offset := arch.Host().ThreadLocal(v.address)
			for rank := range rt.Config.Groups * chip.CPEs {
				rt.Machine.Bypass(process.Simulated(rt.ThreadLocals(rank)+offset), int64(v.bytes))
			}
		}
	}
	return rt.OpenCross(cross)
}

func allocateCross(c call, a *process.Args) uint64 { return c.fiber.AllocateCross(a[0], a[1]) }

func freeCross(c call, a *process.Args) uint64 {
	c.fiber.FreeCross(a[0])
	return 0
}
