package omp

import (
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/offload/openmp"
	"github.com/swrun/swrun/internal/tasking"
)

// A graph of the MPE's that holds nothing but target regions stays on the CPEs: once it
// is recorded it is one launch, in which they go from one region to the next by themselves.

// packedTarget is the start of struct target of glue/omp/target.c.
type packedTarget struct {
	region, body        uint64
	device, threadLimit int32
	_, addresses        uint64
}

// keptRegion is a target region of a graph: its task's data, and what that held when it was recorded.
type keptRegion struct {
	data     uint64
	recorded []byte
}

// noteTask is told of each task that is recorded, in their order, in which the regions can therefore run.
func (g *graph) noteTask(t *task, c *creation, spec *tasking.Spec, data uint64, recorded []byte) {
	hasEvents := len(spec.Attach)+len(spec.Fulfils) > 0 || spec.Detach != nil
	if c.traits&plainTarget == 0 || hasEvents || t.meanwhile != nil ||
		t.chooseDevice(int(process.At[packedTarget](data).device)) == hostDevice {
		g.needsMPE = true
	}
	g.regions = append(g.regions, keptRegion{data, recorded})
}

func (t *task) staysOnCPEs(g *graph) bool {
	return g.Recorded() && !g.needsMPE && len(g.regions) > 0 && t.launch == nil && t.recording == nil
}

// runResident books a baseline's regions as one kernel too, so that the two can be paired.
func (t *task) runResident(g *graph) {
	tasks, name := t.thread.Tasks(), "graph "+g.name
	t.fiber.Join()
	tasks.Wait()
	if t.process.Baseline {
		t.fiber.Enclose(name, g.at, func() {
			tasks.EnterGraph(g.Graph)
			tasks.LeaveGraph(g.Graph)
		})
		return
	}
	var launches []*launch
	var steps []openmp.Step
	for _, r := range g.regions {
		copy(process.Bytes(r.data, uint64(len(r.recorded))), r.recorded)
		p := process.At[packedTarget](r.data)
		initial := t.initialTask(p.region, p.body, p.addresses, int(p.device), int(p.threadLimit))
		launches, steps = append(launches, initial.launch), append(steps, initial.step())
	}
	t.fiber.Kernel(name, g.at, func() { t.openmp.TargetSequence(steps) })
	for _, l := range launches {
		t.addTaskMetrics(l)
	}
}
