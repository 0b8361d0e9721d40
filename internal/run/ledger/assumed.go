package ledger

import (
	"slices"
	"strings"

	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/chip"
)

// Assumed names the kinds of time that a run has, and that rest on the chip's assumed parameters.
func Assumed(r *record.Record, c chip.Chip) (names []string) {
	kernels := r.Kernels
	some := func(test func(record.Kernel) bool) bool { return slices.ContainsFunc(kernels, test) }
	cached := r.Settings.CacheKB > 0
	stalls := some(func(k record.Kernel) bool { return k.Causes.Memory > 0 && k.MemoryBytes > k.DMABytes })
	parameters := c.Parameters()
	for _, kind := range []struct {
		name     string
		occurs   bool
		prefixes []string
	}{
		{"MPE", true, []string{"mpe.", "mpe_cache."}},
		{"compute", len(kernels) > 0, []string{"cpe.", "cpe_", "compiler.", "libm."}},
		{"misses", stalls && cached, []string{"cache."}},
		{"uncached", stalls && !cached, []string{"memory.uncached_ns"}},
		// A DMA's issue is part of a measured whole.
		{"DMA", some(func(k record.Kernel) bool { return k.DMABytes > 0 }), []string{"dma.get", "dma.put"}},
		{"ring", r.Settings.Groups > 1, []string{"memory.remote_ns"}},
		{"launch", len(kernels) > 0, []string{"sync.", "runtime."}},
		{"libraries", len(r.Libraries) > 0, []string{"library."}},
		{"MPI", r.MPI != nil && len(r.MPI.Calls) > 0, []string{"network."}},
	} {
		if kind.occurs && slices.ContainsFunc(parameters, func(p chip.Parameter) bool {
			isOfKind := func(prefix string) bool { return strings.HasPrefix(p.Key, prefix) }
			return p.Confidence == chip.Assumed && slices.ContainsFunc(kind.prefixes, isOfKind)
		}) {
			names = append(names, kind.name)
		}
	}
	return names
}
