package crts

import (
	"fmt"

	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/sim/chip"
)

// fastSpawns is what athread_enter64 has set up. Only the SW26010pro's manual gives rules for it.
type fastSpawns struct {
	entered bool
	form    uint64 // noArgument, or 0 for the _arg calls
}

func (c call) breaksFastRule(what, fix string) {
	if c.Config.Chip.RMA.Present {
		c.fiber.BadCall(what, fix)
	}
}

func enter(c call, a *process.Args) uint64 {
	c.fast = fastSpawns{entered: true, form: a[0]}
	if c.Config.CPEs < chip.CPEs {
		c.breaksFastRule(fmt.Sprintf("prepares fast spawns, which need whole arrays, but the job has %d CPEs in each",
			c.Config.CPEs), "run with bsub -cgsp 64, or use athread_spawn")
	}
	return initialise(c, a)
}

func (c call) checkFastSpawn(traits uint64) {
	switch {
	case !c.fast.entered:
		c.breaksFastRule("makes a fast spawn that no athread_enter64 has prepared",
			"call athread_enter64, or its _arg form, first")
	case traits&noArgument != c.fast.form:
		c.breaksFastRule("mixes the plain and the _arg forms of the fast spawn",
			"use one form from athread_enter64 to athread_leave64")
	}
}

func leave(c call, _ *process.Args) uint64 {
	c.fiber.Join()
	c.fast.entered = false
	if c.anyBusy() {
		c.breaksFastRule("leaves the fast spawns while the CPEs are at work", "call athread_join64 first")
	} else {
		c.Server.Stop()
	}
	return 0
}
