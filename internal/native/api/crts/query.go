package crts

import (
	"cmp"
	"fmt"

	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
)

func (rt *runtime) identity(rank int) map[string]int {
	id := rank % chip.CPEs
	return map[string]int{
		"_PEN": id, "_ROW": id / chip.Columns, "_COL": id % chip.Columns, "_CGN": rt.FirstGroup() + rank/chip.CPEs,
		"_MYID": rank, "_cache_size": *rt.Config.CacheKB, "_ldm_share_mode": rt.Config.SharedMode,
		"_ldm_share_size": rt.Config.SharedKB,
	}
}

func cycles(c call, _ *process.Args) uint64 {
	core := c.fiber.Core
	if c.standIn != nil {
		core.Compute(1, 0) // or a loop that waits for the time would never end
	}
	return c.Reading(uint64(core.Clock.Count(core.Now())))
}

func flops(c call, _ *process.Args) uint64 { return uint64(c.fiber.Core.Usage.Flops) }

// controlRegister is the rcsr instruction. The profiling counters read as 0, and a sender never has to wait.
func controlRegister(c call, a *process.Args) uint64 {
	core, id := c.fiber.Core, max(c.fiber.Rank, 0)%chip.CPEs
	group := core.Group().ID
	if core.IsMPE() {
		group = c.thread().group
	}
	switch n := a[0]; n {
	case 0, 1, 2, 3:
		return uint64([...]int{id, id / chip.Columns, id % chip.Columns, c.FirstGroup() + group}[n])
	case 4:
		return cycles(c, a)
	case 5, 6, 7:
		c.Warn("The program reads profiling counters with rcsr. swrun does not model them, so they are 0.")
	case 0x34, 0x35:
		c.needBus()
		if core.Buses.Arrived(cg.Bus(n-0x34)) == 0 {
			return 1 // the queue is empty
		}
	case 0x36:
		c.needBus()
	default:
		c.fiber.Refuse("swrun does not model control register %#x", n)
	}
	return 0
}

// setting answers for enum swrun_setting of swrun_calls.h.
func setting(c call, a *process.Args) uint64 {
	config, groupMB := c.Config, c.Config.Chip.Memory.GB<<10
	place, processes := c.OnChip()
	return uint64([...]int{
		c.Job.Rank, max(c.Job.Ranks, 1),
		config.CPEs, cmp.Or(c.threads, config.Groups*config.CPEs),
		*config.CacheKB << 10, config.SharedKB << 10, config.SharedMode,
		cmp.Or(c.Options.Segments.ShareMB, groupMB) << 20, int(c.CrossBytes()),
		cmp.Or(c.Options.Segments.PrivateMB<<20, process.DefaultCPEStack),
		place, processes, config.Groups, c.FirstGroup(),
	}[a[0]])
}

func readResources(c call, _ *process.Args) uint64 {
	if !c.Options.FromSource && c.Image.Symbol("swrun_init_first") == 0 {
		c.Warn("The program calls athread_res_*. On the chip that needs a link with -mdynamic or -mstatic.")
	}
	return 0
}

// setRounding returns 1 if the mode exists. The glue sets it, and gives a function through which kernels are to start.
func setRounding(c call, a *process.Args) uint64 {
	if a[0] > 3 {
		c.fiber.BadCall(fmt.Sprintf("asks for rounding mode %d, which does not exist", int64(a[0])),
			"0 is towards zero, 1 down, 2 to the nearest and 3 up")
		return 0
	}
	c.starter = a[1]
	return 1
}
