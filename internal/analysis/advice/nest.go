package advice

import (
	"math"
	"slices"

	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/internal/model/audit"
	"github.com/swrun/swrun/record"
)

const (
	// worthwhile is the least speedup that an estimate can tell from none.
	worthwhile = 1.1
	// perfect is the share of a loop's time that its only inner loop must have to be collapsed with it.
	perfect = 0.95
	// tripsEach is the number of trips for each CPE beyond which collapsing gains nothing.
	tripsEach = 4
	// argumentMisses is the lines that each CPE reads to learn what it is to do.
	argumentMisses = 1
)

// estimate prices a loop as one parallel region, with the trips dealt to the CPEs in blocks.
func (r Run) estimate(l *loop) record.Nest {
	config := r.Machine.Config
	cpes := float64(config.Groups * config.CPEs)
	trips, collapse := l.parallelism(tripsEach * cpes)
	busy := min(trips, cpes)
	skew := math.Ceil(trips/busy) / (trips / busy)
	groups := math.Ceil(busy / float64(config.CPEs))

	compute, stalls, service := r.demandOf(l, trips, busy)
	compute, stalls, service = compute*skew/busy, stalls*skew/busy, service/groups
	launch := l.entries * r.Region
	nest := record.Nest{
		Place: l.place(), Runs: int64(l.entries), Trips: l.levels(), Collapse: collapse, Seconds: l.seconds,
		PredictedSeconds: launch + contend(compute+stalls, service, int(math.Ceil(busy/groups))),
	}
	causes := []float64{launch, service, compute + stalls}
	bounds := []record.Bound{record.LaunchCost, record.MemoryBandwidth, record.Compute}
	nest.Bound = bounds[slices.Index(causes, slices.Max(causes))]
	if nest.Bound == record.Compute && stalls > compute {
		nest.Bound = record.MemoryLatency
	}
	nest.Obstacle = r.obstacle(l)
	if l.verdict != nil {
		nest.Loop = l.verdict.ID
	}
	if l.isParallel() {
		nest.Directive = r.directive(l.verdict, collapse)
	}
	switch gains := nest.Seconds >= worthwhile*nest.PredictedSeconds; {
	case nest.Obstacle != "":
	case !gains && nest.Seconds < 2*launch:
		nest.Obstacle = record.TooShort
	case !gains:
		nest.Obstacle = record.NoFaster
	}
	return nest
}

// parallelism collapses perfectly nested loops, but never the innermost, until they have enough trips.
func (l *loop) parallelism(enough float64) (trips float64, levels int) {
	proved := l.verdict
	for trips = 1; ; l = l.inner[0] {
		trips *= l.meanTrips()
		if l.meanTrips() > 1 || proved != nil && l.verdict != nil {
			levels++
		}
		if trips >= enough || len(l.inner) != 1 {
			break
		}
		next := l.inner[0]
		joins := next.seconds >= perfect*l.seconds && next.frame.Function == l.frame.Function
		if proved == nil {
			joins = joins && !next.recurrent && !next.repeats()
		} else if !proved.ArrayAssignment {
			joins = levels < proved.Collapse && next.verdict != nil && next.verdict.Outer == l.verdict.ID
		}
		if len(next.inner) == 0 || !joins {
			break
		}
	}
	return math.Round(trips), max(levels, 1)
}

// demandOf is the seconds that all the CPEs together would compute and stall in a loop, and those of memory's service.
func (r Run) demandOf(l *loop, trips, cpes float64) (compute, stalls, service float64) {
	var onMPE float64
	var asIs, spread, edges audit.Traffic
	var staged audit.Transfers
	l.each(func(n *profile.Node) {
		stats := n.AuditStats()
		onMPE, compute = onMPE+n.Compute.Seconds(), compute+(n.Compute+stats.Repriced).Seconds()
		asIs.Add(stats.Traffic[audit.AsIs])
		spread.Add(stats.Traffic[audit.Spread])
		edges.Add(stats.Edges)
		staged.Add(stats.Staged)
	})
	lost, lostService := l.lostReuse(onMPE/l.entries/trips, onMPE/l.entries/cpes)
	cuts := l.entries * (cpes - 1)
	misses := float64(max(asIs.Misses, spread.Misses)) + lost + cuts*float64(edges.Misses) +
		l.entries*cpes*argumentMisses
	service = max(asIs.Service, spread.Service).Seconds() + lostService + cuts*edges.Service.Seconds()
	if *r.Machine.Config.CacheKB == 0 { // DMA takes the place of the cache, and writes without reading
		return compute, staged.Alone.Seconds() + lost*r.latencies().uncached, staged.Service.Seconds() + lostService
	}
	return compute, misses * r.latencies().miss, service
}

// lostReuse is the hits that turn into misses once a loop is cut into blocks
// for caches that start empty. The older a hit, the likelier it is to span a
// cut, but one much younger than a trip is taken to lie within it.
func (l *loop) lostReuse(trip, block float64) (misses, service float64) {
	l.each(func(n *profile.Node) {
		for _, hits := range n.AuditStats().Reuse {
			if age := hits.Ages / float64(hits.Misses); age >= trip/2 && age > 0 {
				lost := min(1, age/block)
				misses, service = misses+lost*float64(hits.Misses), service+lost*hits.Service.Seconds()
			}
		}
	})
	return misses, service
}
