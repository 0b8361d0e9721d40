package crts

import (
	"fmt"

	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/sim/chip"
)

func allocate(c call, a *process.Args) uint64 {
	c.cpe.Overhead(c.cpe.Sim().Runtime().AllocatorInstructions)
	return c.fiber.AllocateLDM(a[0], c.site)
}

func free(c call, a *process.Args) uint64 {
	c.cpe.Overhead(c.cpe.Sim().Runtime().AllocatorInstructions)
	if a[0] != 0 {
		c.fiber.FreeLDM(a[0], a[1])
	}
	return 0
}

func freeAll(c call, _ *process.Args) uint64 {
	c.fiber.FreeAllLDM()
	return 0
}

func room(c call, a *process.Args) uint64 {
	free := c.fiber.RoomInLDM()
	if wantsAddress := a[0] != 0; wantsAddress {
		c.OpenFreeLDM(free)
		return free.Start
	}
	return free.Bytes
}

func ldmOf(c call, a *process.Args) uint64 {
	variable, cpe := a[0], a[1]
	c.one(cpe)
	group, own := c.ownGroup(a[2])
	if !own {
		c.fiber.Crash(fmt.Sprintf("names core group %d, but %s", int64(a[2]), c.groupsOwned()),
			"current_array_id gives the process's first group")
	}
	addr := c.fiber.InLDMOf(group*chip.CPEs+int(cpe), variable)
	if addr == 0 {
		c.fiber.Crash("asks for a CPE's copy of a variable that is not in LDM",
			"define it __thread_local in the slave code")
	}
	return addr
}

func flush(c call, _ *process.Args) uint64 {
	c.fiber.Core.Flush()
	return 0
}

// evict includes the line that holds its end.
func evict(c call, a *process.Args) uint64 {
	if from, to := a[0], a[1]; layout.Main().Holds(from) && layout.Main().Holds(to) {
		c.fiber.Core.Evict(process.Simulated(from), process.Simulated(to)+1)
	}
	return 0
}

func setCache(c call, a *process.Args) uint64 {
	if kb := uint64(*c.Config.CacheKB); a[0] != kb && a[0] != kb<<10 {
		c.fiber.Refuse("swrun cannot resize the cache while a program runs; " +
			"choose the size with bsub -cache_size, or --cache")
	}
	return 0
}

func setShared(c call, a *process.Args) uint64 {
	if mode, kb := int(a[0]), int(a[1]); kb != c.Config.SharedKB || kb > 0 && mode != c.Config.SharedMode {
		c.fiber.Refuse("swrun cannot change shared LDM while a program runs; "+
			"give bsub -ldm_share_mode %d -ldm_share_size %d", mode, kb)
	}
	return 0
}

func writeHint(c call, a *process.Args) uint64 {
	if layout.Main().Holds(a[0]) {
		c.Machine.TakeLine(c.fiber.Core, process.Simulated(a[0]))
	}
	return 0
}

func privateSection(c call, _ *process.Args) uint64 {
	c.Warn("Private sections change nothing here, so their lines are written back as others are.")
	return 0
}

// sharedDMA is a collective copy between shared LDM and main memory. Each CPE moves what its own slice holds.
func sharedDMA(c call, a *process.Args) uint64 {
	shared, main, size, put := c.fiber.OwnLDM(a[0]), a[1], a[2], a[3] != 0
	if all := c.fiber.SharedLDM(); !all.Holds(shared) || size > all.End()-shared {
		c.badTransfer("check the order of the arguments, the direction and bsub -ldm_share_size",
			"these %d bytes are not within the %d of shared LDM", int64(size), all.Bytes)
	}
	c.cpe.SyncBlock(c.Sharers())
	if own, skipped := c.fiber.SharedSpan(shared, size); own.Size > 0 && put {
		c.cpe.Put(c.fiber.Destination(main+uint64(skipped), own.Size), own)
	} else if own.Size > 0 {
		c.cpe.Get(own, c.fiber.Span(main+uint64(skipped), own.Size))
	}
	c.cpe.SyncBlock(c.Sharers())
	return 0
}

func sharedCopy(c call, a *process.Args) uint64 {
	c.need(c.Config.Chip.RMA.Present, "shared LDM", "build for the sw26010pro")
	c.cpe.SyncBlock(c.Sharers())
	c.copy(a[0], a[1], int64(min(a[2], layout.SharedLDM(0).Bytes)))
	c.cpe.SyncBlock(c.Sharers())
	return 0
}
