// Package crts serves a compiled program's Athread and CRTS calls from package
// athread. The headers and glue/athread fold the vendor's names into the requests named here.
package crts

import (
	"cmp"
	"fmt"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/native/exec/serial"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
)

// runtime is the Athread library of one process.
type runtime struct {
	*process.Process
	spawning
	sharing
	mutexes map[mutex]*cores.Lock
	// views counts the uncached pointers into each object.
	views map[memory.Addr]int
	// standIn is charged for the CPEs' work in the baseline.
	standIn *serial.StandIn
}

// call is a request of the running fiber.
type call struct {
	*runtime
	fiber *process.Fiber
	cpe   *athread.CPE // nil on the MPE
	site  memory.Site
}

type handler func(c call, a *process.Args) uint64

// Attach makes a process serve Athread.
func Attach(p *process.Process) error {
	rt := &runtime{Process: p, mutexes: map[mutex]*cores.Lock{}, views: map[memory.Addr]int{}}
	rt.groups = make([]groupState, p.Config.Groups)
	rt.kernels, rt.names = map[uint64]kernel{}, map[string]uint64{}
	p.Identity = rt.identity
	allowRepeats(p)
	if err := rt.place(); err != nil {
		return err
	}
	rt.serve(onMPE, map[string]handler{
		"init": initialise, "halt": halt, "idle": idle, "threads": setThreads, "spawn": spawn, "join": join,
		"end": end, "enter": enter, "leave": leave, "move": move, "meet-cpes": meetCPEs, "meet-mpes": meetMPEs,
		"ldm-of": ldmOf, "resources": readResources, "task-block": takeTaskBlock, "tasks-given-up": giveUpTasks,
		"start-thread": startThread, "await-thread": awaitThread,
	})
	rt.serve(onCPE, map[string]handler{
		"dma": dma, "legacy-dma": legacyDMA, "dma-descriptor": describedDMA, "wait": wait, "fence": fence,
		"rma": rma, "rma-descriptor": describedRMA, "reduce": reduce, "alltoall": allToAll,
		"sync": syncBlock, "sync-row": syncRow, "sync-column": syncColumn, "sync-pair": syncPair, "sync-node": syncNode,
		"meet-mpe": meetMPE, "mutex": useMutex, "send": send, "receive": receive,
		"ldm-malloc": allocate, "ldm-free": free, "ldm-free-all": freeAll, "ldm-room": room,
		"shared-dma": sharedDMA, "shared-copy": sharedCopy, "set-shared": setShared, "view": view,
		"write-hint": writeHint, "private-section": privateSection,
	})
	rt.serve(func(call) {}, map[string]handler{
		"cycles": cycles, "flops": flops, "register": controlRegister, "setting": setting,
		"fetch-add": fetchAdd, "word-lock": useWordLock, "chip-lock": useChipLock, "rounding": setRounding,
		"flush": flush, "evict": evict, "set-cache": setCache, "bypass": bypass, "refuse": refuse,
		"xmalloc": allocateCross, "xfree": freeCross,
	})
	return nil
}

func (rt *runtime) serve(checkSide func(call), table map[string]handler) {
	for name, h := range table {
		rt.Serve("crts."+name, func(f *process.Fiber, a *process.Args) uint64 {
			c := call{runtime: rt, fiber: f, site: rt.CallSite(f.CallerWord())}
			if !f.Core.IsMPE() {
				c.cpe = (*athread.CPE)(rt.host().CPE(f.Core.Group().ID, f.Core.ID))
				meter := gofront.Of(c.cpe)
				defer meter.Pin(meter.Pin(c.knownSite()))
			}
			checkSide(c)
			return h(c, a)
		})
	}
}

// knownSite is the call's site, even if it was made from a header or a library.
func (c *call) knownSite() memory.Site {
	if c.site == 0 {
		c.site = cmp.Or(c.Site(c.fiber.Where()), process.Nowhere)
	}
	return c.site
}

func onMPE(c call) {
	if c.fiber.Rank != finding.MPE {
		c.fiber.Core.Fail(check.Problem{
			Kind: finding.HostOnlyCall, Fix: "make this call from the host code",
			Message: fmt.Sprintf("%v makes an Athread call that only the MPE can", c.fiber.Core),
		})
	}
}

func onCPE(c call) {
	switch {
	case c.cpe != nil:
	case c.Baseline:
		c.fiber.Refuse("this target region makes a call that only a CPE can, " +
			"so the MPE cannot run it as a baseline; name a serial program with --baseline")
	default:
		c.fiber.Crash("makes an Athread call that only a CPE can",
			"move it to a spawned function, and compile that as slave code")
	}
}

func refuse(c call, a *process.Args) uint64 {
	c.fiber.Refuse("swrun does not serve %s: %s", process.String(a[0]), process.String(a[1]))
	return 0
}

// need refuses what the chip does not have.
func (c call) need(present bool, feature, instead string) {
	if !present {
		c.fiber.Refuse("the %s has no %s; %s", c.Config.Chip.Name, feature, instead)
	}
}

func (c call) needRMA() {
	c.need(c.Config.Chip.RMA.Present, "RMA", "use register communication or DMA, or build for the sw26010pro")
}

func (c call) badTransfer(fix, format string, args ...any) {
	c.fiber.Core.Fail(check.Problem{
		Kind: finding.BadTransfer, Fix: fix,
		Message: fmt.Sprintf("on %v, ", c.fiber.Core) + fmt.Sprintf(format, args...),
	})
}

// one is the set of a CPE, which must exist.
func (c call) one(id uint64) uint64 {
	if id >= uint64(c.Config.CPEs) {
		c.fiber.Crash(fmt.Sprintf("names CPE %d, but the job has CPEs 0 to %d", int64(id), c.Config.CPEs-1), "")
	}
	return 1 << id
}

func rankOf(c *cores.CPE) int { return c.Group()*chip.CPEs + c.ID() }
