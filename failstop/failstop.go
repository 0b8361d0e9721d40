// Package failstop lets core groups fail in the middle of a workload, and gives
// the survivors what a fault-tolerant MPI would: they are told, their operations
// on a failed group return errors rather than hang, and a broadcast reaches all
// of them or none.
//
// Each group is one team of a region. The MPE stands for the job's manager, and
// does not fail. Nothing here tells a workload of a failure before the machine could.
package failstop

import (
	"fmt"
	"strings"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
	"github.com/swrun/swrun/workload"
)

// Failure names groups that have failed.
type Failure struct{ Groups []int }

func (f *Failure) Error() string {
	if len(f.Groups) == 1 {
		return fmt.Sprintf("core group %d has failed", f.Groups[0])
	}
	return "core groups " + strings.ReplaceAll(strings.Trim(fmt.Sprint(f.Groups), "[]"), " ", " and ") + " have failed"
}

// Job is the core groups of a workload, any of which may fail.
type Job struct {
	host    *workload.Host
	machine *cg.Machine
	groups  []group
	owned   []*memory.Allocation
	words   *mem.Array[int64]
	changed cg.Signal
}

type group struct {
	noticed bool // the others have been told that it failed
	counted bool // and so has the host
	relay   relay
}

// New returns a job of all the host's groups.
func New(h *workload.Host) *Job {
	j := &Job{host: h, machine: h.Process().Machine, groups: make([]group, h.Groups())}
	j.words = Array[int64](j, "broadcast", 1)
	return j
}

// Array allocates n elements in the memory of each group, one part after
// another. A group's part is destroyed when it fails.
func Array[T mem.Elem](j *Job, name string, n int) *mem.Array[T] {
	a := mem.New[T](j.host, name, len(j.groups)*n)
	j.owned = append(j.owned, a.Block())
	return a
}

// Kill has a group stop at a simulated time.
func (j *Job) Kill(group int, seconds float64) {
	j.machine.At(engine.Nanoseconds(seconds*1e9), func(now engine.Time) {
		j.machine.Groups[group].Stop(now)
		j.destroy(group)
		j.machine.At(now+engine.Nanoseconds(j.machine.Config.Chip.Runtime.DetectionNS), func(now engine.Time) {
			j.groups[group].noticed = true
			j.changed.Notify(now)
		})
	})
}

// Run runs a kernel with each group that has not failed as one team. It returns
// the groups that have been found failed since the last Run, or nil. With any,
// a broadcast in this kernel counts for nobody.
func (j *Job) Run(name string, body func(*gomp.Thread)) *Failure {
	j.host.Target(name, func(t *gomp.Thread) { j.take(t, body) }, gomp.Teams(1))
	var failed []int
	for id := range j.groups {
		g := &j.groups[id]
		g.relay = (relay{})
		if g.noticed && !g.counted {
			failed, g.counted = append(failed, id), true
		}
	}
	if failed == nil {
		return nil
	}
	return &Failure{failed}
}

func (j *Job) take(t *gomp.Thread, body func(*gomp.Thread)) {
	if t.CPE() == nil {
		body(t)
		return
	}
	sim := t.Sim()
	sim.RunUnlessFailed(func() { body(t) })
	// The join hears nothing from a failed group, and ends only when that is noticed.
	if sim.Group().Down() {
		j.awaitNotice(sim, t.Team())
	}
}

func (j *Job) destroy(group int) {
	for _, block := range j.owned {
		size := len(block.Bytes) / len(j.groups)
		for i := range size {
			block.Bytes[group*size+i] = 0xff // NaN, or -1
		}
	}
}

func (j *Job) awaitNotice(sim *cg.Core, group int) {
	sim.Await(&j.changed, cg.Reason("waits for a group that does not answer"), func() bool {
		return j.groups[group].noticed
	})
}

// Reach follows reads of another group's memory. If that group has failed, what
// was read is garbage, and the error comes when the failure has been noticed.
func (j *Job) Reach(t *gomp.Thread, group int) error {
	if t.CPE() == nil {
		return nil
	}
	t.Sim().Sync()
	if !j.machine.Groups[group].Down() {
		return nil
	}
	j.awaitNotice(t.Sim(), group)
	return &Failure{[]int{group}}
}

// Readable reports whether the host can still read a group's memory.
func (j *Job) Readable(group int) bool { return !j.machine.Groups[group].Down() }

// Abandon ends the run with an error, because of failures that cannot be survived.
func (j *Job) Abandon(why string) {
	j.machine.MPE.Fail(check.Problem{Kind: finding.Crash, Message: why})
}
