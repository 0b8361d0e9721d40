package replicate

import (
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/workload"
)

// AsAsked returns a set of three spatial replicas if the run has --protect
// replicate, and otherwise one that creates plain tasks. The workload must say Replicates.
func AsAsked[T mem.Elem](h *workload.Host, o Options[T]) *Set[T] {
	o.Replicas = 1
	if h.Replicates() {
		o.Replicas, o.Strategy = 3, Spatial
	}
	if h.Process().Machine.Config.CPEs < o.Replicas {
		o.Strategy = Temporal
	}
	s := New(h, o)
	if o.Replicas > 1 {
		h.MetricAtEnd("recoveries", func() float64 { return float64(s.Outvoted()) })
	}
	return s
}
