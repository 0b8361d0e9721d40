package validate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/network"
	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/chip"
)

// communicationFormats are the measurements of many cores, groups or ranks that work together.
func communicationFormats() []Format {
	return []Format{
		{
			Title: "RMA contention", Unit: "bytes a cycle", chip: "sw26010pro", point: contentionPoint,
			Columns:    []string{"flows", "bytes", "window", "total_bytes_per_cycle"},
			Parameters: []string{"rma.block_cycles"},
		},
		{
			Title: "Broadcast DMA", Unit: "us", chip: "sw26010", point: broadcastPoint,
			Columns: []string{"bytes", "copy_us"}, Parameters: []string{"dma.get_block_ns"},
		},
		{
			Title: "Launch", Unit: "us", chip: "sw26010pro", point: launchPoint,
			Columns: []string{"groups", "spawn_us"}, Parameters: []string{"sync.group_spawn_ns"},
			credit: "github.com/SYSU-SCC/swops",
		},
		{
			Title: "MPI collectives", Unit: "cycles", chip: "sw26010", point: collectivesPoint,
			Columns: []string{"after", "calls", "ranks", "bytes", "cycles"},
			Parameters: []string{
				"network.call_ns", "network.link_gbs", "network.collective_ns", "network.connect_ns",
				"network.copy_gbs",
			},
			credit: "github.com/Gwzlchn/SW_Parallel_Project",
		},
	}
}

// contention has several flows of RMA puts at once. Its figure is the bytes a cycle of all together.
type contention struct {
	flows         string
	bytes, window int
}

type flow struct{ from, to int }

// flowSets infers the CPEs from the published names. CPEs 0, 1, 8 and 9 are a cluster.
func flowSets() map[string][]flow {
	return map[string][]flow{
		"one_flow":            {{0, 1}},
		"two_in_a_cluster":    {{0, 1}, {8, 9}},
		"two_in_two_clusters": {{0, 1}, {2, 3}},
		"three_to_one":        {{1, 0}, {8, 0}, {9, 0}},
		"ring_of_4":           {{0, 1}, {1, 9}, {9, 8}, {8, 0}},
		"all_to_all_4": {
			{0, 1}, {0, 8}, {0, 9}, {1, 0}, {1, 8}, {1, 9}, {8, 0}, {8, 1}, {8, 9}, {9, 0}, {9, 1}, {9, 8},
		},
	}
}

// skipCycles is fitted. In the published figures each flow slows every other CPE's puts by this much,
// even in another cluster and with the engines mostly idle. So we take it for the benchmark's own
// walk over its list of flows, and not for a cost of the chip.
const skipCycles = 25

func contentionPoint(c *cells) Point {
	r := contention{
		flows: c.choice("flows", slices.Sorted(maps.Keys(flowSets()))...),
		bytes: c.size("bytes", 4), window: c.whole("window", 1, 1024),
	}
	panel := fmt.Sprintf("window of %d", r.window)
	return Point{method: r, Bytes: r.bytes, Panel: panel, Series: r.flows, Case: r.flows + ", " + panel}
}

func (contention) cpes() int { return chip.Columns + 2 }

func (r contention) run(m *athread.MPE) float64 {
	const rounds = 16
	flows := flowSets()[r.flows]
	cycles := slowest(m, func(c *athread.CPE) float64 {
		buffers := athread.Local[uint8](c, "buffers", (len(flows)+1)*r.bytes)
		sent, puts := c.Reply(), 0
		mean := timed(c, rounds, func(int) {
			for range r.window {
				for i, f := range flows {
					if f.from != c.ID() {
						c.Sim().Compute(skipCycles, 0)
						continue
					}
					remote := buffers.Span((i+1)*r.bytes, r.bytes)
					c.RMAPut(f.to, remote, buffers.Span(0, r.bytes), sent, athread.Reply{})
					puts++
				}
			}
			c.Wait(sent, puts)
		})
		if puts == 0 {
			return 0
		}
		return mean
	})
	return float64(len(flows)*r.window*r.bytes) / cycles
}

// broadcast has CPE 0 make 20 blocking broadcast gets, in pieces of 128 B that lie 4 B
// apart. Its figure is the microseconds from before the spawn to after the join.
type broadcast struct{ bytes int }

func broadcastPoint(c *cells) Point {
	b := broadcast{c.size("bytes", 4)}
	if b.bytes > memory.BlockBytes && b.bytes%memory.BlockBytes != 0 {
		c.fail(c.row.Errorf("bytes is %d, but past 128 it must be a multiple of 128", b.bytes))
	}
	return Point{method: b, Bytes: b.bytes, Series: "copy", Case: "copy"}
}

func (broadcast) cpes() int { return chip.CPEs }

func (b broadcast) run(m *athread.MPE) float64 {
	const gets, gap = 20, 4
	piece := min(b.bytes, memory.BlockBytes)
	pieces := b.bytes / piece
	source := mem.New[uint8](m, "source", streamOffset+pieces*(piece+gap))
	m.Spawn(1, func(c *athread.CPE) {
		buffer, arrived := athread.Local[uint8](c, "buffer", b.bytes).Span(0, b.bytes), c.Reply()
		c.SyncStarted()
		for get := range gets {
			if c.ID() == 0 {
				c.IBroadcast(athread.Array, buffer, source.Blocks(streamOffset, pieces, piece, piece+gap), arrived)
			}
			c.Wait(arrived, get+1)
			c.SyncStarted() // the original has none, and so races
		}
	})
	m.Join()
	return microseconds(m)
}

func microseconds(m *athread.MPE) float64 { return m.Sim().Now().Seconds() * 1e6 }

// launch is the microseconds of an empty spawn and join on that many core groups.
type launch struct{ groups int }

func launchPoint(c *cells) Point {
	l := launch{c.whole("groups", 1, 16)}
	return Point{method: l, Case: report.Count(l.groups, "group")}
}

func (launch) cpes() int { return chip.CPEs }

func (l launch) run(m *athread.MPE) float64 {
	m.Spawn(l.groups, func(*athread.CPE) {})
	m.Join()
	return microseconds(m)
}

// collectives is the MPE cycles that rank 0, the root, spends in some calls that all
// ranks make together, one rank to a chip. Bytes is the root's whole buffer.
type collectives struct {
	after, calls string // names joined by "+"
	ranks, bytes int
}

func patterns() map[string]network.Pattern {
	return map[string]network.Pattern{
		"barrier": network.AllCombine, "allreduce": network.AllCombine, "allgather": network.AllGather,
		"alltoall": network.AllToAll, "bcast": network.Broadcast, "scatter": network.Scatter,
		"reduce": network.Reduce, "gather": network.Gather,
		"scatterv": network.Scatter, "gatherv": network.Gather, "alltoallv": network.AllToAll,
	}
}

func collectivesPoint(c *cells) Point {
	k := collectives{
		after: c.row.Text("after"), calls: c.row.Text("calls"),
		ranks: c.whole("ranks", 2, 1<<16), bytes: c.whole("bytes", 0, 1<<31-1),
	}
	for name := range strings.SplitSeq(k.after+"+"+k.calls, "+") {
		if _, known := patterns()[name]; !known {
			names := strings.Join(slices.Sorted(maps.Keys(patterns())), ", ")
			c.fail(c.row.Errorf("%q is no collective: join any of %s with +", name, names))
		}
	}
	series := report.Count(k.ranks, "rank")
	return Point{method: k, Bytes: k.bytes, Panel: k.calls, Series: series, Case: k.calls + ", " + series}
}

func (collectives) cpes() int { return 1 }

func (k collectives) run(m *athread.MPE) float64 {
	c := m.Process().Machine.Config.Chip
	port := network.NewPort(c, network.Job{Ranks: k.ranks, Groups: 1, PerChip: 1}, 0)
	members := make([]int, k.ranks)
	for i := range members {
		members[i] = i
	}
	tree := port.TreeOf(members)
	call := func(names string) (spent engine.Time) {
		for name := range strings.SplitSeq(names, "+") {
			one := network.Collective{
				Tree: tree, Pattern: patterns()[name], Varying: strings.HasSuffix(name, "v"), IsRoot: true,
				Bytes: int64(k.bytes),
			}
			spent += port.Overhead() + port.Prepare(one) + port.Stream(one)
			if !one.Pattern.FromRoot() {
				spent += tree.Latency
			}
		}
		return spent
	}
	call(k.after)
	return call(k.calls).Seconds() * c.MPE.ClockGHz * 1e9
}
