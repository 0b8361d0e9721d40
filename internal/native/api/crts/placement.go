package crts

import (
	"fmt"
	"unsafe"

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

// placement is an entry of the table in which the plugin lists the variables with a qualifier.
type placement struct{ address, bytes, traits uint64 }

const (
	placedUncached = 1 << iota
	placedCross
	placedThreadLocal
)

func (rt *runtime) place() {
	table, seen := rt.Image.Section("swrun_placed"), map[placement]bool{}
	for at := table.Start; at < table.End(); at += uint64(unsafe.Sizeof(placement{})) {
		v := *process.At[placement](at)
		if seen[v] {
			continue
		}
		seen[v] = true
		if v.traits&placedCross != 0 {
			rt.crossBytes += int64(v.bytes)
		}
		switch {
		case v.traits&placedUncached == 0:
		case v.traits&placedThreadLocal == 0:
			rt.Machine.Bypass(process.Simulated(v.address), int64(v.bytes))
		default:
			for rank := range rt.Config.Groups * chip.CPEs {
				rt.Machine.Bypass(process.Simulated(rt.ThreadLocals(rank)+v.address), int64(v.bytes))
			}
		}
	}
}

func (rt *runtime) fitsCross(bytes int64) bool {
	mb := rt.Options.Segments.CrossMB
	return mb == nil || bytes <= int64(*mb)<<20-rt.crossBytes
}

// useCross takes bytes of the cross segment, or gives them back. It returns 0 if there is no room.
func useCross(c call, a *process.Args) uint64 {
	if !c.fitsCross(int64(a[0])) {
		c.Warn(fmt.Sprintf("An allocation failed, because the cross segment has only %d MB; raise bsub's -cross_size.",
			*c.Options.Segments.CrossMB))
		return 0
	}
	c.crossBytes += int64(a[0])
	return 1
}
