package crts

import (
	"fmt"
	"math/bits"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/sim/finding"
)

// spawning is the state of the host's side.
type spawning struct {
	initialised, halted bool
	threads             int // of all groups, for the next spawn; 0 means all
	groups              []groupState
	main                hostThread
	pthreads            [mostThreads]hostThread
	ended               uint64 // the CPEs that it has given up
	starter             uint64 // if not 0, a function that is to call each kernel
	resident            bool   // the busy CPEs were started through the task server
	fast                fastSpawns
	alone               *spawnInput // the only spawn that has not been joined, or nil

	kernels map[uint64]kernel // by the function's address
	names   map[string]uint64
	booked  string // the kernel whose time it is while CPEs are busy
}

type groupState struct {
	busy        uint64 // the CPEs that have not been joined
	spawnedWith uint64 // the groups of its latest spawn
}

type kernel struct {
	name string
	at   finding.Position
}

// The traits of a spawn, as in swrun_calls.h.
const (
	keepCache = 1 << iota
	lowLatency
	oneCPE
	byMask
	noArgument
)

func initialise(c call, _ *process.Args) uint64 {
	c.initialised, c.halted = true, false
	return 0
}

// halt is an empty statement in later headers of a chip with RMA, though its manual says otherwise.
func halt(c call, _ *process.Args) uint64 {
	c.halted = !c.Config.Chip.RMA.Present
	if !c.halted {
		c.ended = cores.Every
	}
	return 0
}

func end(c call, a *process.Args) uint64 {
	join(c, a)
	if c.Config.Chip.RMA.Present {
		c.ended |= a[0]
	}
	return 0
}

// busyIn is the CPEs that have not been joined in any of a set of groups.
func (rt *runtime) busyIn(groups uint64) (cpes uint64) {
	for i, g := range rt.groups {
		cpes |= g.busy * (groups >> i & 1)
	}
	return cpes
}

func (rt *runtime) anyBusy() bool { return rt.busyIn(cores.Every) != 0 }

func idle(c call, _ *process.Args) uint64 {
	if !c.initialised || c.halted || c.groups[c.thread().group].busy != 0 {
		return 0
	}
	return first(c.Config.CPEs)
}

func first(n int) uint64 { return 1<<n - 1 }

func setThreads(c call, a *process.Args) uint64 {
	const invalid = 22 // EINVAL
	if a[0] < 1 || a[0] > uint64(c.Config.Groups*c.Config.CPEs) || c.anyBusy() {
		return ^uint64(invalid - 1)
	}
	c.threads = int(a[0])
	return 0
}

// ownGroup turns the chip's number for a core group into the process's, if it has that group.
func (rt *runtime) ownGroup(physical uint64) (group int, own bool) {
	index := physical - uint64(rt.FirstGroup())
	return int(index), index < uint64(rt.Config.Groups)
}

func (rt *runtime) groupsOwned() string {
	if from := rt.FirstGroup(); rt.Config.Groups > 1 {
		return fmt.Sprintf("the process has groups %d to %d", from, from+rt.Config.Groups-1)
	}
	return fmt.Sprintf("the process has only group %d", rt.FirstGroup())
}

// move is SET_TO_SWCG.
func move(c call, a *process.Args) uint64 {
	group, own := c.ownGroup(a[0])
	if !own {
		c.fiber.Crash(fmt.Sprintf("moves to core group %d, but %s", int64(a[0]), c.groupsOwned()), moreGroups)
	}
	c.thread().group = group
	return 0
}

const moreGroups = "groups have the chip's numbers, from current_array_id on; ask for more with bsub -mpecg"

func spawn(c call, a *process.Args) uint64 {
	c.fiber.Join()
	function, argument, traits := a[0], a[1], a[4]
	l := c.launch(a[2], a[3], traits)
	if traits&lowLatency != 0 {
		c.checkFastSpawn(traits)
	}
	c.alone = nil
	if !c.anyBusy() {
		c.alone = &spawnInput{l, function, argument, traits, c.starter}
	}
	c.openKernel(c.kernel(function), l, traits)
	c.fiber.OpenLDM()
	c.Meter.Spawned(true, c.standIn)
	c.eachCPE(l, func(cpe *cores.CPE, logical int) {
		if traits&oneCPE != 0 {
			logical = cpe.ID()
		}
		g := &c.groups[cpe.Group()]
		g.busy, g.spawnedWith = g.busy|l.CPEs, l.Groups
		f := c.CPE(rankOf(cpe))
		f.SetLocal("_MYID", logical)
		f.BeginSpawn()
	})
	arguments := []uint64{argument}
	if c.starter != 0 {
		function, arguments = c.starter, []uint64{function, argument}
	}
	run := func(cpe *cores.CPE) {
		if traits&keepCache != 0 {
			cpe.KeepCache()
		}
		c.CPE(rankOf(cpe)).Call(cpe.Sim(), process.LDMStack, function, arguments...)
	}
	if c.resident {
		c.Server.Start(bits.OnesCount64(l.Groups), func(cpe *athread.CPE) { run((*cores.CPE)(cpe)) })
	} else {
		c.host().SpawnOn(l, run)
	}
	return 0
}

// openKernel begins the time of a kernel, unless it joins one that other CPEs are running.
func (c call) openKernel(k kernel, l cores.Launch, traits uint64) {
	if c.anyBusy() && c.busyIn(l.Groups)&l.CPEs == 0 && !c.resident && traits&lowLatency == 0 {
		if k.name != c.booked {
			c.Warn(fmt.Sprintf("%s runs beside %s, and is counted as part of it.", k.name, c.booked))
		}
		return
	}
	c.resident = traits&lowLatency != 0 && !c.Baseline
	c.fiber.Checkpoint(c.resident)
	if !c.resident && !c.anyBusy() {
		c.Server.Stop() // target regions have left it on the CPEs
	}
	c.fiber.OpenKernel(k.name, k.at)
	c.booked = k.name
	loader.ForgetLDMAddresses()
	if c.Baseline {
		// The CPEs still run the kernel, for its transfers and barriers need them,
		// but its time is what an MPE takes for their work.
		c.standIn = c.StandIn()
		c.standIn.Begin()
	}
}

// launch checks a spawn. Its groups and CPEs are as in swrun_calls.h.
func (c call) launch(groups, cpes, traits uint64) cores.Launch {
	l := cores.Launch{Groups: c.chosenGroups(groups, traits), CPEs: cpes & first(c.Config.CPEs), Instant: c.Baseline}
	all := bits.OnesCount64(l.Groups) * c.Config.CPEs
	switch {
	case traits&oneCPE != 0:
		l.CPEs = c.one(cpes)
	case cpes != 0:
	case traits&lowLatency != 0 || c.threads == 0 || c.threads >= all:
		l.CPEs = first(c.Config.CPEs)
	case all == c.Config.CPEs:
		l.CPEs = first(c.threads)
	default:
		c.fiber.Refuse("athread_set_num_threads has asked for %d of %d CPEs, "+
			"and the vendor's manuals do not say how those are dealt to core groups", c.threads, all)
	}
	switch {
	case c.halted:
		c.fiber.Crash("spawns after athread_halt has shut the CPEs down", "call athread_halt once, after the last join")
	case l.CPEs&c.ended != 0:
		c.Warn("The program spawns on CPEs that athread_halt or athread_end has shut down. " +
			"The vendor's manual forbids that, though in later releases athread_halt does nothing.")
	case !c.initialised:
		c.Warn("The program spawns before athread_init or CRTS_init. " +
			"On the chip that works only if it is linked with -mdynamic or -mstatic.")
	}
	return l
}

func (c call) chosenGroups(groups, traits uint64) uint64 {
	all := first(c.Config.Groups)
	switch strangers := groups &^ (all << c.FirstGroup()); {
	case traits&byMask == 0 && groups == 0:
		return all
	case traits&byMask == 0:
		return 1 << c.thread().group
	case groups == 0:
		c.fiber.Crash("spawns with a mask that names no core group", moreGroups)
	case strangers != 0:
		c.fiber.Crash(fmt.Sprintf("spawns on core group %d, but %s", bits.TrailingZeros64(strangers), c.groupsOwned()),
			moreGroups)
	}
	return groups >> c.FirstGroup()
}

func (c call) kernel(function uint64) kernel {
	k, known := c.kernels[function]
	if !known {
		k.name, k.at = c.Image.Function(function)
		if k.name == "" {
			k.name = fmt.Sprintf("function %d", len(c.kernels)+1)
		}
		if c.names[k.name] != 0 {
			k.name += " in " + k.at.File
		}
		c.kernels[function], c.names[k.name] = k, function
	}
	return k
}

func (c call) eachCPE(l cores.Launch, visit func(cpe *cores.CPE, logical int)) {
	logical := 0
	for group := range c.Config.Groups {
		for id := range c.Config.CPEs {
			if l.Groups>>group&(l.CPEs>>id)&1 != 0 {
				visit(c.host().CPE(group, id), logical)
				logical++
			}
		}
	}
}

// join takes a set of CPEs, and one of the chip's groups or 0 for all of the thread's.
// It returns 1 if none of them was running.
func join(c call, a *process.Args) uint64 {
	l := cores.Launch{Groups: a[1] >> c.FirstGroup(), CPEs: a[0]}
	if a[1] == 0 {
		l.Groups = cores.Every
		if t := c.thread(); t != &c.main {
			l.Groups = c.groups[t.group].spawnedWith
		}
	}
	if c.busyIn(l.Groups)&l.CPEs == 0 {
		return 1
	}
	mpe := c.Host.Sim()
	if c.resident {
		l = cores.Launch{Groups: cores.Every, CPEs: cores.Every}
	}
	c.awaitSpawn(l, func() {
		start := mpe.Now()
		if c.resident {
			c.Server.Wait()
		} else {
			c.host().JoinCPEs(l.Groups, l.CPEs)
		}
		if c.standIn != nil {
			mpe.Idle(max(0, start+c.standIn.Take()-mpe.Now()))
		}
	})
	c.eachCPE(l, func(cpe *cores.CPE, _ int) {
		_, top := cpe.Sim().LDM.Room()
		cpe.Sim().Check.ReleaseLDM(memory.LDM, top) // the transfers that nobody waited for are over by now
		c.CPE(rankOf(cpe)).EndSpawn()
		c.groups[cpe.Group()].busy &^= l.CPEs
	})
	if !c.anyBusy() {
		c.closeKernel()
	}
	return 0
}

func (c call) closeKernel() {
	c.Meter.Spawned(false, c.standIn)
	if c.standIn != nil {
		c.standIn.End()
	}
	c.resident = false
	c.fiber.CloseKernel()
}
