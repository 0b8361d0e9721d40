package omp

import (
	"fmt"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/offload/openmp"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
)

const cpesPerGroup = chip.CPEs

// The device numbers. SWGOMP gives 1 a meaning, so the CPEs count as two devices, and the host comes after them.
const (
	devices           = 2
	deviceStackInMain = 1
	hostDevice        = devices

	// GCC passes these for no device clause, and for if(false).
	defaultDevice = -1
	hostFallback  = -2
	// initialDevice is omp_initial_device, as omp_set_default_device gets it.
	initialDevice = -1
)

// description is struct swrun_region of glue/offload.h.
type description struct {
	_, file, routine uint64
	line             int32
	traits           uint32
}

// The traits of a description.
const (
	hasParallel = 1 << iota
	hasTeams
	onEveryCPE
	countsCPEs
	wasOnHost
	inFortran
)

// region is a target construct of the source.
type region struct {
	name   string
	at     finding.Position
	traits uint32
}

// launch is one execution of a region.
type launch struct {
	*region
	function, argument uint64
	// onHost is set if the program asked for the MPE. The baseline only stands in for the device.
	onHost bool
	device int
	// meanwhile is what the MPE does beside it, if anything.
	meanwhile func(*openmp.Thread)
	noWait    gomp.RegionClause
	log       gomp.TaskLog
	sharing   sharing
}

func (rt *runtime) region(address uint64) *region {
	r := rt.regions[address]
	if r != nil {
		return r
	}
	d := process.At[description](address)
	r = &region{at: finding.Position{File: process.String(d.file), Line: int(d.line)}, traits: d.traits}
	r.name = fmt.Sprintf("%s:%d", process.String(d.routine), d.line)
	if at, taken := rt.kernels[r.name]; taken && at != r.at {
		r.name += " in " + r.at.File
	}
	rt.regions[address], rt.kernels[r.name] = r, r.at
	return r
}

func target(t *task, a *process.Args) uint64 {
	initial := t.initialTask(a[0], a[1], a[2], integer(a[3]), integer(a[4]))
	l := initial.launch
	run := initial.runStandard
	if l.traits&onEveryCPE != 0 {
		run = initial.runOnEveryCPE
	}
	t.takeMeanwhile(l)
	if noWait, depend := a[5] != 0, a[6]; noWait && t.mayGoOn(l) {
		t.startKernel(initial, depend, run)
	} else {
		t.kernel(l, func() { initial.repeat(run) })
	}
	return 0
}

// initialTask returns that of a region which the task is about to launch.
func (t *task) initialTask(described, function, argument uint64, device, threadLimit int) *task {
	device = t.chooseDevice(device)
	switch {
	case described == 0:
		t.fiber.Refuse("this target region was not compiled by swrun; build its file with swrun cc")
	case t.launch != nil:
		t.fiber.Refuse("a target region is opened inside the one at %s:%d; only the MPE can open one",
			t.launch.at.File, t.launch.at.Line)
	}
	initial := t.newTask(t.fiber, &launch{
		region: t.region(described), function: function, argument: argument, device: device,
		onHost: device == hostDevice,
	})
	initial.limitThreads(threadLimit)
	return initial
}

// step is the initial task's region as a part of a longer launch.
func (t *task) step() openmp.Step {
	s := openmp.Step{Body: t.beginStandard, Clauses: t.regionClauses(t.launch)}
	if t.launch.traits&onEveryCPE != 0 {
		s.Body, s.OnEveryCPE = t.beginOnEveryCPE, true
	}
	return s
}

func (t *task) chooseDevice(device int) int {
	if device == defaultDevice {
		device = t.defaultDevice
		if device == initialDevice {
			return hostDevice
		}
	}
	if device == hostFallback || t.environment.offloadDisabled {
		return hostDevice
	}
	if device < 0 || device > hostDevice {
		t.fiber.Refuse("there is no device %d: 0 is the CPEs, 1 the same CPEs with their stacks in main memory, "+
			"and 2 the MPE", device)
	}
	return device
}

func (t *task) beginStandard(thread *openmp.Thread) {
	initial := t.on(thread)
	initial.processors = max(t.processors, thread.MaxThreads())
	initial.run(t.launch.function, t.launch.argument)
}

func (t *task) runStandard() {
	l, body := t.launch, t.beginStandard
	switch {
	case l.onHost:
		t.openmp.Host(body, t.regionClauses(l)...)
	case t.process.Baseline:
		t.runInBaseline(body)
	default:
		t.openmp.TargetSerial(body, t.regionClauses(l)...)
	}
}

func (t *task) beginOnEveryCPE(thread *openmp.Thread) {
	member := t.on(thread)
	member.processors, member.threads, member.threadLimit = thread.Threads(), unlimited, unlimited
	if thread.CPE() == nil {
		member.fiber, member.core = t.process.CPE(thread.ID()), thread.ID()
	}
	member.run(t.launch.function, t.launch.argument)
}

// runOnEveryCPE is the dialect of the O2ATH paper.
func (t *task) runOnEveryCPE() {
	l, body := t.launch, t.beginOnEveryCPE
	inTurns := func() { t.openmp.HostThreads(cpesPerGroup, body, t.regionClauses(l)...) }
	switch {
	case l.onHost:
		inTurns()
		return
	case t.process.Baseline:
		t.process.AsSerialLoop(inTurns)
		return
	}
	if cpes := t.allCPEs(); cpes != cpesPerGroup && l.traits&countsCPEs == 0 {
		t.fiber.Refuse("this region shares out its work by CPE number, taking for granted that there are 64, "+
			"but this run has %d; leave out --cpes and --groups, or have the region ask omp_get_num_threads()", cpes)
	}
	t.openmp.Target(body, t.regionClauses(l)...)
}

func (rt *runtime) allCPEs() int { return rt.process.Host.Groups() * rt.process.Host.CPEs() }

// coreID is get_coreid, by which a program shares out its work.
func coreID(t *task, _ *process.Args) uint64 {
	switch l := t.launch; {
	case l == nil:
		t.fiber.Refuse("get_coreid is called outside every target region, where there is only the MPE")
	case l.traits&(hasParallel|hasTeams|onEveryCPE) == 0 && t.thread.Parent() == nil:
		t.fiber.Refuse("get_coreid is reached from the region at %s:%d, "+
			"which runs on one CPE and so would do only that CPE's share; "+
			"compile that file with swrun cc --spmd to run its bare regions on all 64", l.at.File, l.at.Line)
	case l.traits&onEveryCPE == 0 && l.onHost:
		t.process.Warn(fmt.Sprintf("%s calls get_coreid, but on the MPE it is a team of one, "+
			"which may have done only the share of CPE 0. "+
			"Share its work out by omp_get_thread_num() and omp_get_num_threads().", l.name))
	}
	t.launch.sharing.core = true
	t.thread.Overhead(t.thread.Sim().Runtime().QueryInstructions)
	return uint64(t.core)
}
