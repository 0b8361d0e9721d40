package lu

import (
	"errors"
	"fmt"
	"math"

	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/workload"
)

const (
	secondsAYear = 365.25 * 86400
	// fill is the share of a group's memory that the projected matrix takes, as in a tuned HPL run.
	fill = 0.8
)

// costs is what small runs show of one scheme.
type costs struct {
	upkeep float64 // the share by which it slows a run with no failure
	pause  float64 // seconds that one failure, or one checkpoint, holds everyone up
}

// project measures the three schemes here, and scales their costs to a square
// grid of many groups whose memories are full.
func project(h *workload.Host, l layout) error {
	groups, groupsErr := h.FloatOption("project")
	years, yearsErr := h.FloatOption("mtbf_years")
	if err := errors.Join(groupsErr, yearsErr); err != nil {
		return err
	}
	if h.Groups() < 4 || groups < 4 {
		return errors.New("a projection needs at least 4 core groups, both to measure on and to project to")
	}
	measured, err := measure(h)
	if err != nil {
		return err
	}
	failuresASecond := groups / (years * secondsAYear)
	growth := fill * float64(h.Chip().Memory.GB) * (1 << 30) / float64(8*l.n*l.width)
	columns := math.Sqrt(groups)
	// A sum over a row of the grid is a tree. Here each group read all the slots in turn.
	depth := math.Log2(columns) / float64(l.slots)
	for _, name := range []string{hot, rebuild} {
		c := measured[name]
		h.Metric("projected_overhead_"+name, c.upkeep+2/columns+failuresASecond*c.pause*growth*depth)
	}
	// Young's best interval makes checkpoints and lost work cost the same. A restart reads one checkpoint.
	write := measured[checkpoint].pause * growth
	h.Metric("projected_overhead_"+checkpoint, math.Sqrt(2*write*failuresASecond)+write*failuresASecond)
	h.Warn("The projected overheads are a projection and no simulation: costs measured on %d groups, "+
		"scaled to %.0f full ones that fail every %.3g hours.",
		h.Groups(), groups, 1/failuresASecond/3600)
	return nil
}

func measure(h *workload.Host) (map[string]costs, error) {
	var err error
	run := func(recovery, kill string) *record.Record {
		r, runErr := h.Rehearse(map[string]string{
			"recovery": recovery, "kill": kill, "checkpoints": "3", "project": "none",
		})
		if runErr == nil && r.Failed() {
			runErr = fmt.Errorf("the run with recovery=%s and kill=%s failed", recovery, kill)
		}
		err = errors.Join(err, runErr)
		if err != nil {
			return &record.Record{}
		}
		return r
	}
	plain, measured := run(none, "none").Seconds, map[string]costs{}
	for _, name := range []string{hot, rebuild} {
		// Losing the idle spare costs only what does not grow with the data: the notice, and a step tried again.
		struck, spared := run(name, "1@0.5"), run(name, fmt.Sprint(h.Groups()-1, "@0.5"))
		measured[name] = costs{
			upkeep: max(struck.Metrics["fault_free_seconds"]/plain-1, 0),
			pause:  max(struck.Seconds-spared.Seconds, secondsIn(struck, "recover")),
		}
	}
	saving := run(checkpoint, "none")
	measured[checkpoint] = costs{pause: secondsIn(saving, "checkpoint")}
	return measured, err
}

// secondsIn is the mean time of a call of a kernel.
func secondsIn(r *record.Record, kernel string) float64 {
	for _, k := range r.Kernels {
		if k.Name == kernel {
			return k.Seconds / float64(k.Calls)
		}
	}
	return 0
}
