// Package lu is a pivoted dense solve in the manner of HPL, spread over core
// groups that may fail, with three ways to recover: hot replacement by a
// checksum (Wang and others, HiPC 2011), classic ABFT recovery, and rollback.
package lu

import (
	"embed"
	"fmt"
	"strconv"
	"strings"

	"github.com/swrun/swrun/workload"
)

//go:embed *.go
var source embed.FS

// Workload is the lu workload.
func Workload() workload.Workload {
	return workload.Workload{
		Name: "lu", Summary: "an HPL-style solve over core groups that may fail", Source: source, AllGroups: true,
		Partitioned: true, Run: run,
		Kernels: []workload.Kernel{
			{Name: "panel", Summary: "factor a block of columns and broadcast it; recover in its shadow"},
			{Name: "update", Summary: "apply a panel to the rest of the matrix"},
			{Name: "substitute", Summary: "solve for one block of unknowns, and broadcast"},
			{Name: "accept", Summary: "take in that broadcast"},
			{Name: "finish", Summary: "x = T y"},
		},
		Options: []workload.Option{
			{Name: "n", Summary: "the order of the matrix, rounded up to whole blocks", Default: "auto"},
			{Name: "recovery", Summary: "how to survive a failure", Default: hot,
				Choices: []string{hot, rebuild, checkpoint, none}},
			{Name: "kill", Summary: "GROUP@FRACTION stops a group at that point of the run; several, with commas",
				Default: "none"},
			{Name: "checkpoints", Summary: "how many the run takes, with recovery=checkpoint", Default: "3"},
			{Name: "disk_gb_per_s", Summary: "each group's bandwidth to checkpoints (assumed)", Default: "2"},
			{Name: "project", Summary: "project the three schemes' overhead to this many groups", Default: "none"},
			{Name: "mtbf_years", Summary: "for that, one group's mean time between failures", Default: "25"},
		},
	}
}

// The values of the option recovery.
const (
	hot        = "hot"
	rebuild    = "rebuild"
	checkpoint = "checkpoint"
	none       = "none"
)

const largestOrder = 16384

func run(h *workload.Host) error {
	s, err := newSolver(h)
	if err != nil {
		return err
	}
	kills, err := parseKills(h.Option("kill"), h.Groups(), h.Offloads())
	if err != nil {
		return err
	}
	faultFree := 0.0
	if len(kills) > 0 {
		r, err := h.Rehearse(map[string]string{"kill": "none", "project": "none"})
		if err != nil {
			return err
		}
		faultFree = r.Seconds
		h.Metric("fault_free_seconds", faultFree)
	}
	for _, k := range kills {
		s.job.Kill(k.group, k.fraction*faultFree)
	}
	if h.Option("project") != "none" && h.Offloads() {
		if err := project(h, s.layout); err != nil {
			return err
		}
	}
	s.verify(s.solve())
	h.Metric("recoveries", float64(s.recoveries))
	return nil
}

func orderOf(h *workload.Host) (int, error) {
	if h.Option("n") == "auto" {
		return map[workload.Size]int{workload.Small: 512, workload.Medium: 1152, workload.Large: 2560}[h.Size()], nil
	}
	return h.IntOptionIn("n", 1, largestOrder)
}

type kill struct {
	group    int
	fraction float64
}

// parseKills returns none for a baseline, which has no groups to lose.
func parseKills(text string, groups int, offloaded bool) (kills []kill, err error) {
	if text == "none" || !offloaded {
		return nil, nil
	}
	killed := map[int]bool{}
	for one := range strings.SplitSeq(text, ",") {
		groupText, fractionText, _ := strings.Cut(one, "@")
		group, groupErr := strconv.Atoi(strings.TrimSpace(groupText))
		fraction, fractionErr := strconv.ParseFloat(strings.TrimSpace(fractionText), 64)
		switch {
		case groupErr != nil || fractionErr != nil:
			return nil, fmt.Errorf("the option kill takes GROUP@FRACTION, such as 2@0.5, not %q", one)
		case group < 0 || group >= groups:
			return nil, fmt.Errorf("cannot kill group %d: this run has groups 0 to %d", group, groups-1)
		case !(fraction >= 0 && fraction <= 1):
			return nil, fmt.Errorf("cannot kill group %d at %v of the run: the fraction must be from 0 to 1",
				group, fraction)
		case killed[group]:
			return nil, fmt.Errorf("cannot kill group %d twice", group)
		}
		kills, killed[group] = append(kills, kill{group, fraction}), true
	}
	return kills, nil
}
