package dma

import (
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/chip"
)

// Cluster is the number of the 2x2 cluster that a CPE belongs to.
func Cluster(cpe int) int { return cpe/chip.Columns/2*(chip.Columns/2) + cpe%chip.Columns/2 }

// ClustersOf is the number of clusters that the first n CPEs lie in.
func ClustersOf(n int) int {
	const band = 2 * chip.Columns
	return n/band*(chip.Columns/2) + (min(n%band, chip.Columns)+1)/2
}

// hops is the distance between two CPEs' clusters on the mesh.
func hops(from, to int) int {
	rows := from/chip.Columns/2 - to/chip.Columns/2
	columns := from%chip.Columns/2 - to%chip.Columns/2
	return max(rows, -rows) + max(columns, -columns)
}

// Mesh times RMA in one core group. Each cluster's engine sends one transfer
// at a time, and receives one at a time; the links between them never fill.
type Mesh struct {
	latency, reply, hop, block engine.Time
	sending, receiving         [chip.Clusters]engine.Time // when each is next free
}

// NewMesh returns an idle mesh.
func NewMesh(p chip.RMA, clock engine.Clock) *Mesh {
	return &Mesh{
		latency: clock.Cycles(p.LatencyCycles), reply: clock.Cycles(p.ReplyCycles),
		hop: clock.Cycles(p.HopCycles), block: clock.Cycles(p.BlockCycles),
	}
}

// Message is data that has begun to leave a cluster.
type Message struct {
	from          int
	start, length engine.Time
}

// Send queues size bytes at a CPE's engine, and says when its reply word will go up.
func (m *Mesh) Send(now engine.Time, from int, size int64) (msg Message, left engine.Time) {
	length := engine.Time(size) * m.block / memory.BlockBytes
	start := max(now, m.sending[Cluster(from)])
	m.sending[Cluster(from)] = start + length
	return Message{from, start, length}, start + length + m.reply
}

// Deliver says when a message will have reached a CPE. A broadcast is delivered
// to each of its CPEs, and enters a cluster only once.
func (m *Mesh) Deliver(msg Message, to int, entered *[chip.Clusters]bool) engine.Time {
	if cluster := Cluster(to); !entered[cluster] {
		entered[cluster] = true
		m.receiving[cluster] = max(msg.start+m.Distance(msg.from, to), m.receiving[cluster]) + msg.length
	}
	return m.receiving[Cluster(to)] + m.latency
}

// Distance is the time that the hops between two CPEs take.
func (m *Mesh) Distance(from, to int) engine.Time { return engine.Time(hops(from, to)) * m.hop }
