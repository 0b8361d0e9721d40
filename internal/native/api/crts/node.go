package crts

import (
	"fmt"
	"math/bits"
	"sync/atomic"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/node"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

// The chip's barriers and locks, as in swrun_calls.h.
const (
	amongMPEs = iota
	amongCPEs
	amongAll
)

// What a call does to a lock, as in swrun_calls.h.
const (
	unlocks = iota
	locks
	tries
)

// sharing is the process's side of what all the processes of a chip, or of the job, have in common.
type sharing struct {
	barrierWord memory.Addr
	// chipLocks admit one core of the process at a time to the chip's own.
	chipLocks [3]*cores.Lock
	tasks     *taskCounters
}

const hostOrder = "the processes of a chip get a lock in the order in which they come on the host"

// awaitChip waits for what another process must do. A CPE lets its own process go as far as it can first,
// and looks only then, so that the host's pace does not decide when it wakes.
func (c call) awaitChip(reason cg.Reason, ready func() bool) {
	core := c.fiber.Core
	if !core.IsMPE() {
		done := false
		core.Poll(reason, func() bool {
			done = done || c.Stuck && ready()
			return done
		})
		return
	}
	switch c.AwaitChip(ready) {
	case node.Ready:
	case node.Abandoned:
		c.fiber.Halt()
	case node.Deadlock:
		core.Fail(check.Problem{
			Kind: finding.Deadlock, Message: fmt.Sprintf("the MPE %v, and none of them can go on", reason),
			Fix: "let every process of the chip reach each barrier, and release every lock",
		})
	}
}

func (c call) idleUntil(at engine.Time) { c.fiber.Core.Idle(max(0, at-c.fiber.Core.Now())) }

// meetProcesses is a barrier on a word of main memory: an atomic to arrive, and a load to see the last arrival.
func (c call) meetProcesses(which int) {
	barrier, core := &c.fiber.Node().Barriers[which], c.fiber.Core
	if c.barrierWord == 0 {
		c.barrierWord = c.Machine.Memory.Reserve(memory.BlockBytes)
	}
	core.PayForWords(c.barrierWord, 0, 0, 1)
	place, processes := c.OnChip()
	round := barrier.Arrive(place, core.Now())
	var opened engine.Time
	reason := cg.Reason(fmt.Sprintf("waits at a barrier of the chip's %d processes", processes))
	c.awaitChip(reason, func() (ok bool) {
		opened, ok = barrier.Opened(processes, round)
		return ok
	})
	c.idleUntil(opened)
	core.PayForWords(c.barrierWord, 1, 0, 0)
}

func meetMPEs(c call, _ *process.Args) uint64 {
	if c.SharesChip() {
		c.meetProcesses(amongMPEs)
	}
	return 0
}

func syncNode(c call, _ *process.Args) uint64 {
	groups := c.cpe.Groups()
	c.cpe.SyncArray()
	if groups == 1 && !c.SharesChip() {
		return 0
	}
	meetGroups := func() {
		if groups > 1 {
			c.cpe.Sim().MeetGroups(groups)
		}
	}
	if c.cpe.ID() == 0 {
		meetGroups()
	}
	if c.cpe.ID() == 0 && c.SharesChip() {
		if group := c.cpe.Group(); group == bits.TrailingZeros64(c.groups[group].spawnedWith) {
			c.meetProcesses(amongCPEs)
		}
		meetGroups()
	}
	c.cpe.SyncArray()
	return 0
}

// useChipLock returns 1 if a try has failed.
func useChipLock(c call, a *process.Args) uint64 {
	which, action, core := a[0], a[1], c.fiber.Core
	if mb := c.Options.Segments.CrossMB; which == amongAll && mb != nil && *mb == 0 {
		c.fiber.BadCall("uses the lock of all MPEs and CPEs, which lies in the cross segment",
			"give bsub a -cross_size")
	}
	if c.chipLocks[which] == nil {
		name := [...]string{"CRTS_mutex_node", "CRTS_smutex_node", "athread_mutex_node_all"}[which]
		c.chipLocks[which] = cores.LockAt(c.Machine.Memory.Reserve(memory.BlockBytes), name)
	}
	own := c.chipLocks[which]
	switch action {
	case unlocks:
		own.Release(core)
		if c.SharesChip() {
			c.fiber.Node().Locks[which].Release(core.Now())
		}
		return 0
	case locks:
		own.Take(core)
	default:
		if !own.Try(core) {
			return 1
		}
	}
	if c.SharesChip() && !c.takeFromOthers(&c.fiber.Node().Locks[which], action == locks) {
		own.Release(core)
		return 1
	}
	return 0
}

func (c call) takeFromOthers(lock *node.Lock, waits bool) bool {
	c.CannotRepeat(hostOrder)
	for {
		from, taken := lock.Try(c.fiber.Core.Now())
		if taken {
			c.idleUntil(from)
		}
		if taken || !waits {
			return taken
		}
		c.awaitChip("waits for the lock of the chip's processes", lock.Free)
	}
}

// taskCounters is the page from which the job's processes take the blocks of CRTS_task_fetch, in loop after loop.
type taskCounters struct {
	givenUp atomic.Bool
	taken   [500]atomic.Uint64
}

func (c call) taskCounters() *taskCounters {
	switch {
	case c.tasks != nil:
	case c.Job.Ranks > 1:
		c.tasks = process.At[taskCounters](c.fiber.JobPage("tasks"))
		c.CannotRepeat("CRTS_task_fetch serves the processes in the order in which they come on the host")
	default:
		c.tasks = new(taskCounters)
	}
	return c.tasks
}

func takeTaskBlock(c call, a *process.Args) uint64 {
	taken := &c.taskCounters().taken
	if a[0] >= uint64(len(taken)) {
		c.fiber.Refuse("swrun serves at most %d loops of CRTS_task_fetch", len(taken))
	}
	return taken[a[0]].Add(1) - 1
}

// giveUpTasks does so if asked, and says whether any process has.
func giveUpTasks(c call, a *process.Args) uint64 {
	givenUp := &c.taskCounters().givenUp
	if a[0] != 0 {
		givenUp.Store(true)
	}
	if givenUp.Load() {
		return 1
	}
	return 0
}
