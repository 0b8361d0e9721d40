package crts

import (
	"fmt"
	"math/bits"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/sim/finding"
)

// spawning is the state of the host's side.
type spawning struct {
	initialised, halted bool
	threads             int    // for the next spawn; 0 means all
	busy                uint64 // the CPEs of a group that have not been joined
	resident            bool   // they were started through the task server

	kernels map[uint64]kernel // by the function's address
	names   map[string]uint64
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
)

func initialise(c call, _ *process.Args) uint64 {
	c.initialised, c.halted = true, false
	return 0
}

// halt is an empty statement on a chip with RMA.
func halt(c call, _ *process.Args) uint64 {
	c.halted = !c.Config.Chip.RMA.Present
	return 0
}

func idle(c call, _ *process.Args) uint64 {
	if !c.initialised || c.halted || c.busy != 0 {
		return 0
	}
	return first(c.Config.CPEs)
}

func first(n int) uint64 { return 1<<n - 1 }

func setThreads(c call, a *process.Args) uint64 {
	if a[0] < 1 || a[0] > uint64(c.Config.CPEs) {
		return ^uint64(0)
	}
	c.threads = int(a[0])
	return 0
}

func (rt *runtime) defaultCPEs() int {
	if rt.threads > 0 {
		return rt.threads
	}
	return rt.Config.CPEs
}

func spawn(c call, a *process.Args) uint64 {
	c.fiber.Join()
	function, argument, traits := a[0], a[1], a[4]
	l := c.launch(a[2], a[3], traits)
	k := c.kernel(function)
	if traits&oneCPE == 0 || c.busy == 0 || c.busy&l.CPEs != 0 || c.resident {
		c.resident = traits&lowLatency != 0 && !c.Baseline
		c.fiber.Checkpoint(c.resident)
		if !c.resident && c.busy == 0 {
			c.Server.Stop() // target regions have left it on the CPEs
		}
		c.fiber.OpenKernel(k.name, k.at)
	}
	c.beginBaseline()
	c.busy |= l.CPEs
	c.fiber.OpenLDM()
	c.Meter.Spawned(true, c.standIn)
	c.eachCPE(l, func(cpe *cores.CPE, logical int) {
		if traits&oneCPE != 0 {
			logical = cpe.ID()
		}
		f := c.CPE(rankOf(cpe))
		f.SetLocal("_MYID", logical)
		f.BeginSpawn()
	})
	run := func(cpe *cores.CPE) { c.CPE(rankOf(cpe)).Call(cpe.Sim(), process.LDMStack, function, argument) }
	if c.resident {
		c.Server.Start(1, func(cpe *athread.CPE) { run((*cores.CPE)(cpe)) })
	} else {
		c.host().SpawnOn(l, run)
	}
	return 0
}

// launch checks a spawn. No groups means all of them, and no CPEs the usual ones.
func (c call) launch(groups, cpes, traits uint64) cores.Launch {
	l := cores.Launch{
		Groups: groups, CPEs: cpes & first(c.Config.CPEs), KeepCache: traits&keepCache != 0, Instant: c.Baseline,
	}
	switch {
	case traits&oneCPE != 0:
		l.CPEs = c.one(cpes)
	case traits&lowLatency != 0:
		l.CPEs = first(c.Config.CPEs)
	case cpes == 0:
		l.CPEs = first(c.defaultCPEs())
	}
	if groups == 0 {
		l.Groups = first(c.Config.Groups)
	}
	switch {
	case c.halted:
		c.fiber.Crash("spawns after athread_halt has shut the CPEs down", "call athread_halt once, after the last join")
	case bits.Len64(l.Groups) > c.Config.Groups:
		what := fmt.Sprintf("spawns on core group %d, but the job has %d", bits.Len64(l.Groups)-1, c.Config.Groups)
		c.fiber.Crash(what, "ask for more with bsub -mpecg, or --groups")
	case !c.initialised:
		c.Warn("The program spawns before athread_init or CRTS_init. " +
			"On the chip that works only if it is linked with -mdynamic or -mstatic.")
	}
	return l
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

// beginBaseline comes before a spawn. In a baseline the CPEs still run the kernel, for its
// transfers and barriers need them, but its time is what an MPE takes for their work.
func (c call) beginBaseline() {
	if c.Baseline && c.busy == 0 {
		c.standIn = c.StandIn()
		c.standIn.Begin()
	}
}

// join returns 1 if none of the CPEs was running.
func join(c call, a *process.Args) uint64 {
	cpes := a[0] & c.busy
	if cpes == 0 {
		return 1
	}
	mpe := c.Host.Sim()
	start := mpe.Now()
	if c.resident {
		cpes = c.busy
		c.Server.Wait()
	} else {
		c.host().JoinCPEs(cpes)
	}
	if c.standIn != nil {
		mpe.Idle(max(0, start+c.standIn.Take()-mpe.Now()))
	}
	c.busy &^= cpes
	if c.busy == 0 {
		c.endKernel()
	}
	return 0
}

// endKernel drops the transfers that nobody waited for, which are over by now.
func (c call) endKernel() {
	c.eachCPE(cores.Launch{Groups: cores.Every, CPEs: cores.Every}, func(cpe *cores.CPE, _ int) {
		_, top := cpe.Sim().LDM.Room()
		cpe.Sim().Check.ReleaseLDM(memory.LDM, top)
		c.CPE(rankOf(cpe)).Spawned = false
	})
	c.Meter.Spawned(false, c.standIn)
	if c.standIn != nil {
		c.standIn.End()
	}
	c.resident = false
	c.fiber.CloseKernel()
}

func leave(c call, _ *process.Args) uint64 {
	c.fiber.Join()
	if c.busy == 0 {
		c.Server.Stop()
	}
	return 0
}
