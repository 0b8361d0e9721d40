package ledger

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/analysis/verdict"
	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
)

// defenceMetrics are those that are summed over the ranks.
const defenceMetrics = "checkpoints checkpoint_bytes recoveries recovery_seconds replicated_tasks unreplicated_tasks"

// MergeRanks makes one record of those of a job's ranks, which it uses up. Each has its MPI.
// Times become the average rank's, and counts of work the sum; but the run lasts as long as its last rank.
func MergeRanks(ranks []*record.Record, count int) *record.Record {
	all, weight := *ranks[0], 1/float64(len(ranks))
	all.Settings.Ranks = count
	if count > 1 {
		all.Findings, all.Flips = mergeFindings(ranks), mergeFlips(ranks)
	}
	all.Kernels = mergeParts(ranks, weight, func(r *record.Record) []record.Kernel { return r.Kernels })
	all.Serial = mergeParts(ranks, weight, func(r *record.Record) []record.Kernel { return r.Serial })
	all.Libraries = mergeLibraries(ranks, weight)
	all.Loops, all.MPI, all.Profile = mergeLoops(ranks), mergeMPI(ranks, weight), mergeProfiles(ranks, weight)
	for _, r := range ranks[1:] {
		all.Seconds, all.Stopped = max(all.Seconds, r.Seconds), all.Stopped || r.Stopped
		all.TimedOut = all.TimedOut || r.TimedOut
		for _, name := range strings.Fields(defenceMetrics) {
			if value, ok := r.Metrics[name]; ok {
				all.Metrics[name] += value
			}
		}
		all.Steady = mergeSteps(all.Steady, r.Steady)
		verdict.RestrictAll(all.Port, r.Port)
		all.Launch = cmp.Or(all.Launch, r.Launch)
		all.Warnings = union(all.Warnings, r.Warnings)
		all.Unrepeatable = union(all.Unrepeatable, r.Unrepeatable)
		maps.Copy(all.Sources, r.Sources)
		all.Peaks.VectorFlops += r.Peaks.VectorFlops
		all.Peaks.ScalarFlops += r.Peaks.ScalarFlops
		all.Peaks.MPEFlops += r.Peaks.MPEFlops
		all.Peaks.MemoryBytes += r.Peaks.MemoryBytes
	}
	if i := slices.IndexFunc(all.Serial, func(k record.Kernel) bool { return k.Name == records.MPIPart }); i >= 0 {
		all.Serial[i].Bound = record.Imbalance
		if mean := records.AverageRank(all.MPI); mean.Communication >= mean.Waiting {
			all.Serial[i].Bound = record.Network
		}
	}
	return &all
}

// mergeSteps takes a step to last as long as on the slower rank.
func mergeSteps(a, b *record.Steady) *record.Steady {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	if b.Seconds > a.Seconds {
		a.EstimatedSeconds = b.EstimatedSeconds
	}
	a.Seconds, a.Flops = max(a.Seconds, b.Seconds), a.Flops+b.Flops
	return a
}

func union(a, b []string) []string {
	for _, word := range b {
		if !slices.Contains(a, word) {
			a = append(a, word)
		}
	}
	return a
}

// classes sorts the items of all ranks by a key, in order of first use.
func classes[T any, K comparable](ranks []*record.Record, items func(*record.Record) []T, key func(T) K) (all [][]T) {
	index := map[K]int{}
	for _, r := range ranks {
		for _, item := range items(r) {
			if _, known := index[key(item)]; !known {
				index[key(item)], all = len(all), append(all, nil)
			}
			all[index[key(item)]] = append(all[index[key(item)]], item)
		}
	}
	return all
}

// mergeFindings names the rank, and folds the repeats on other ranks.
func mergeFindings(ranks []*record.Record) (merged []finding.Finding) {
	ranked := func(r *record.Record) []finding.Finding {
		for i := range r.Findings {
			r.Findings[i].Rank = &r.MPI.Ranks[0].Rank
		}
		return r.Findings
	}
	key := func(f finding.Finding) string {
		other := append(slices.Clone(f.Notes), finding.Note{})[0]
		return fmt.Sprint(f.Kind, f.Position, other.Position)
	}
	for _, same := range classes(ranks, ranked, key) {
		f := same[0]
		who := fmt.Sprint("rank ", *f.Rank)
		if len(same) > 1 {
			who += fmt.Sprintf(" and %d more", len(same)-1)
		}
		f.Message = who + ": " + f.Message
		merged = append(merged, f)
	}
	return merged
}

// mergeFlips names the rank of each, and puts them in order of time.
func mergeFlips(ranks []*record.Record) (merged []record.Flip) {
	for _, r := range ranks {
		for _, f := range r.Flips {
			f.Rank = &r.MPI.Ranks[0].Rank
			merged = append(merged, f)
		}
	}
	slices.SortStableFunc(merged, func(a, b record.Flip) int { return cmp.Compare(a.Seconds, b.Seconds) })
	return merged
}

// mergeParts takes a part's calls, bound, loads and LDM from the rank on which it takes longest.
func mergeParts(
	ranks []*record.Record, weight float64, parts func(*record.Record) []record.Kernel,
) (merged []record.Kernel) {
	for _, same := range classes(ranks, parts, func(k record.Kernel) string { return k.Name }) {
		slowest := slices.MaxFunc(same, func(a, b record.Kernel) int { return cmp.Compare(a.Seconds, b.Seconds) })
		sum := record.Kernel{
			Name: slowest.Name, File: slowest.File, Line: slowest.Line, Calls: slowest.Calls,
			Bound: slowest.Bound, MemoryBusy: slowest.MemoryBusy, Load: slowest.Load, LDM: slowest.LDM,
		}
		for _, k := range same {
			sum.Seconds += weight * k.Seconds
			sum.Flops += k.Flops
			sum.MemoryBytes += k.MemoryBytes
			sum.CacheMisses += k.CacheMisses
			sum.DMABytes += k.DMABytes
			sum.RMABytes += k.RMABytes
			sum.Causes.Compute += weight * k.Causes.Compute
			sum.Causes.Memory += weight * k.Causes.Memory
			sum.Causes.Transfer += weight * k.Causes.Transfer
			sum.Causes.Waiting += weight * k.Causes.Waiting
			sum.Causes.Launch += weight * k.Causes.Launch
		}
		merged = append(merged, sum)
	}
	return merged
}

func mergeCalls(ranks []*record.Record, calls func(*record.Record) []record.Call) (merged []record.Call) {
	for _, same := range classes(ranks, calls, func(c record.Call) string { return c.Name }) {
		sum := same[0]
		for _, c := range same[1:] {
			sum.Calls += c.Calls
		}
		merged = append(merged, sum)
	}
	slices.SortStableFunc(merged, func(a, b record.Call) int { return cmp.Compare(b.Calls, a.Calls) })
	return merged
}

func mergeLoops(ranks []*record.Record) (merged []record.Loop) {
	most := 0
	loops := func(r *record.Record) []record.Loop {
		most = max(most, len(r.Loops))
		return r.Loops
	}
	place := func(l record.Loop) record.Loop {
		l.Trips, l.Cycles = 0, 0
		return l
	}
	for _, same := range classes(ranks, loops, place) {
		sum := place(same[0])
		for _, l := range same {
			sum.Trips += l.Trips
			sum.Cycles += l.Cycles
		}
		merged = append(merged, sum)
	}
	slices.SortStableFunc(merged, func(a, b record.Loop) int { return cmp.Compare(b.Cycles, a.Cycles) })
	return merged[:most]
}

func mergeMPI(ranks []*record.Record, weight float64) *record.MPI {
	m := &record.MPI{Untimed: mergeCalls(ranks, func(r *record.Record) []record.Call { return r.MPI.Untimed })}
	for _, r := range ranks {
		m.Ranks = append(m.Ranks, r.MPI.Ranks...)
		m.SecondsWithoutKernels = max(m.SecondsWithoutKernels, r.MPI.SecondsWithoutKernels)
		m.ArrivalOrder = union(m.ArrivalOrder, r.MPI.ArrivalOrder)
	}
	slices.Sort(m.ArrivalOrder)
	calls := func(r *record.Record) []record.MPICall { return r.MPI.Calls }
	for _, same := range classes(ranks, calls, func(c record.MPICall) string { return c.Name }) {
		sum := record.MPICall{Name: same[0].Name}
		for _, c := range same {
			sum.Calls += c.Calls
			records.AddMPICost(&sum.MPICost, c.MPICost)
		}
		sum.Communication, sum.Waiting = weight*sum.Communication, weight*sum.Waiting
		m.Calls = append(m.Calls, sum)
	}
	slices.SortStableFunc(m.Calls, func(a, b record.MPICall) int {
		return cmp.Compare(b.Communication+b.Waiting, a.Communication+a.Waiting)
	})
	return m
}

func mergeProfiles(ranks []*record.Record, weight float64) *record.Profile {
	merged, numbers := &record.Profile{}, map[record.Frame]int{}
	renumbered := func(r *record.Record) []record.Sample {
		if r.Profile == nil {
			return nil
		}
		for _, s := range r.Profile.Samples {
			for i, old := range s.Stack {
				frame := r.Profile.Frames[old]
				if _, known := numbers[frame]; !known {
					numbers[frame], merged.Frames = len(merged.Frames), append(merged.Frames, frame)
				}
				s.Stack[i] = numbers[frame]
			}
		}
		return r.Profile.Samples
	}
	key := func(s record.Sample) string { return fmt.Sprint(s.Core, s.Stack, s.Kernel) }
	for _, same := range classes(ranks, renumbered, key) {
		sum := same[0]
		for _, s := range same[1:] {
			records.AddCost(&sum.Cost, s.Cost)
		}
		sum.Seconds *= weight
		merged.Samples = append(merged.Samples, sum)
	}
	if merged.Samples == nil {
		return nil
	}
	slices.SortStableFunc(merged.Samples, func(a, b record.Sample) int { return cmp.Compare(b.Seconds, a.Seconds) })
	return merged
}
