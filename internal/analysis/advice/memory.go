package advice

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/internal/model/audit"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/record"
)

const (
	mostArrays = 8
	// leastOfClashes is the share of the conflict misses that gets an array named.
	leastOfClashes = 0.02
)

func (k *kernel) cacheKB() int { return *k.run.Machine.Config.CacheKB }

func (k *kernel) traffic(cache audit.Cache) (total audit.Traffic) {
	for _, n := range k.nodes {
		total.Add(n.AuditStats().Traffic[cache])
	}
	return total
}

// cached is the traffic of the kernel's loads and stores, which with no cache is one request each.
func (k *kernel) cached() audit.Traffic {
	if k.cacheKB() > 0 {
		return k.traffic(audit.AsIs)
	}
	var total audit.Traffic
	for _, n := range k.nodes {
		total.Add(n.AuditStats().Uncached)
	}
	return total
}

func (k *kernel) stallsOf(t audit.Traffic) float64 {
	if k.cacheKB() == 0 {
		return float64(t.Misses) * k.uncached / k.cpes
	}
	return float64(t.Misses) * k.miss / k.cpes
}

// withTraffic is the kernel's demand if its loads and stores went through another cache.
func (k *kernel) withTraffic(t audit.Traffic) demand {
	d, now := k.now, k.cached()
	d.stalls = max(0, d.stalls-k.stallsOf(now)) + float64(t.Misses)*k.miss/k.cpes
	d.service = max(0, d.service-now.Service.Seconds()/k.groups) + t.Service.Seconds()/k.groups
	return d
}

func (k *kernel) stagger() *record.Remedy {
	now, spread := k.traffic(audit.AsIs), k.traffic(audit.Spread)
	if float64(now.Misses) < worthwhile*float64(spread.Misses) || k.cacheKB() == 0 {
		return nil
	}
	cache, arrays := k.run.Machine.Config.Chip.Cache, k.clashing()
	return &record.Remedy{
		Limiter: record.CacheConflicts, Arrays: arrays, PredictedSeconds: k.predict(k.withTraffic(spread)),
		Place: k.hottest(func(n *profile.Node) int64 {
			return n.AuditStats().Traffic[audit.AsIs].Misses - n.AuditStats().Traffic[audit.Spread].Misses
		}),
		Evidence: fmt.Sprintf("%.0f%% of the misses are lines of %s that push each other out of a set of %d ways",
			100*(1-float64(spread.Misses)/float64(now.Misses)),
			cmp.Or(strings.Join(arrays, ", "), "its arrays"), cache.Ways),
		Fix: fmt.Sprintf("pad the arrays or their rows so that what a loop uses together "+
			"does not lie a multiple of %d KB apart, but at least %d bytes more; or copy some of it to LDM",
			k.cacheKB()/cache.Ways, 2*cache.LineBytes),
	}
}

// clashing names the arrays that have conflict misses, in the order of the alphabet.
func (k *kernel) clashing() []string {
	misses, total := map[string]int64{}, int64(0)
	for _, n := range k.nodes {
		for suspect, clash := range n.AuditStats().Clashes {
			if clash.Misses > 0 {
				misses[k.run.Machine.Check.ArrayAt(suspect.Site, clash.Addr)] += clash.Misses
				total += clash.Misses
			}
		}
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(misses)), func(name string) bool {
		return name == "" || float64(misses[name]) < leastOfClashes*float64(total)
	})
	largestFirst(names, func(name string) float64 { return float64(misses[name]) })
	return slices.Sorted(slices.Values(names[:min(len(names), mostArrays)]))
}

func (k *kernel) enlargeCache() *record.Remedy {
	config := k.run.Machine.Config
	kb := audit.LargerKB(config.Chip.Cache, k.cacheKB())
	overflows := func(other record.Kernel) bool {
		used := sum(other.LDM, func(use record.LDMUse) float64 { return float64(use.Bytes) })
		return int(used)+(kb-k.cacheKB())<<10 > config.Chip.LDM.KB<<10
	}
	if kb == 0 || slices.ContainsFunc(k.run.Record.Kernels, overflows) {
		return nil
	}
	larger := k.traffic(audit.Larger)
	return &record.Remedy{
		Limiter: record.SmallCache, Place: k.hottest(stalled), PredictedSeconds: k.predict(k.withTraffic(larger)),
		Evidence: fmt.Sprintf("it waits for main memory %d times, and would %d times with a cache of %d KB",
			k.cached().Misses, larger.Misses, kb),
		Fix: fmt.Sprintf("run with --cache %d (bsub -cache_size %[1]d); every kernel's LDM still fits", kb),
	}
}

func stalled(n *profile.Node) int64 { return int64(n.Memory) }

func (k *kernel) stage() *record.Remedy {
	rest := k.traffic(audit.Spread)
	var staged audit.Transfers
	for _, n := range k.nodes {
		rest.Misses -= n.AuditStats().Streamed.Misses
		rest.Service -= n.AuditStats().Streamed.Service
		staged.Add(n.AuditStats().Staged)
	}
	if float64(staged.Bytes) < audit.TileBytes*k.cpes*float64(k.Calls) {
		return nil
	}
	d := k.withTraffic(rest)
	d.dma += staged.Alone.Seconds() / k.cpes
	d.service += staged.Service.Seconds() / k.groups
	d.engine += k.perCluster(staged.Engine)
	return &record.Remedy{
		Limiter: record.NoDMA, Place: k.hottest(stalled), PredictedSeconds: k.predict(d),
		Evidence: fmt.Sprintf("its loops stream through main memory and stall for %.0f%% of the time; "+
			"DMA would move %.3g MB in place of %.3g",
			100*k.Causes.Memory/k.Seconds, float64(staged.Bytes)/1e6, float64(k.MemoryBytes-k.DMABytes)/1e6),
		Fix: fmt.Sprintf("get the inputs into LDM and put the results back by DMA, "+
			"in tiles of %d KB or more that start on %d bytes",
			audit.TileBytes>>10, memory.BlockBytes),
	}
}
