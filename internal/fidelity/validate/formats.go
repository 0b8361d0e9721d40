package validate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/fidelity/sheet"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/sim/chip"
)

// Format is a kind of measurement, known by the columns of its CSV file.
type Format struct {
	Title, Unit string
	// Parameters are those of the chip that such measurements pin down.
	Parameters []string
	// Columns ends with the one that holds the measured figure.
	Columns []string

	chip   string // on which it was published
	point  func(*cells) Point
	credit string // of those who published it, if they are not the chip's usual source
}

const largestTransfer = 1 << 20

func formats() []Format {
	return append([]Format{
		{
			Title: "Blocking DMA", Unit: "cycles", chip: "sw26010pro", point: dmaPoint,
			Columns: []string{"op", "cpes", "bytes", "offset", "cycles"},
			Parameters: []string{
				"memory.read_ns", "memory.row_ns", "memory.write_ns", "memory.reopen_ns", "memory.partial_ns",
				"dma.get_ns", "dma.put_ns", "dma.get_interval_ns", "dma.realign_ns", "dma.get_block_ns",
				"dma.put_block_ns", "dma.get_hop_ns", "dma.get_ramp_ns",
			},
		},
		{
			Title: "RMA latency", Unit: "cycles", chip: "sw26010pro", point: rmaLatencyPoint,
			Columns:    []string{"from", "to", "bytes", "cycles"},
			Parameters: []string{"rma.latency_cycles", "rma.hop_cycles", "rma.block_cycles"},
		},
		{
			Title: "RMA bandwidth", Unit: "bytes a cycle", chip: "sw26010pro", point: rmaBandwidthPoint,
			Columns:    []string{"bytes", "window", "bytes_per_cycle"},
			Parameters: []string{"rma.issue_cycles", "rma.reply_cycles", "rma.block_cycles"},
		},
		{
			Title: "STREAM by DMA", Unit: "MB/s", chip: "sw26010", point: streamPoint,
			Columns: []string{"kernel", "gap", "bytes", "mb_per_s"},
			// A copy shows only the sum of its reads and writes.
			Parameters: []string{"memory.write_ns", "memory.partial_ns"},
		},
		{
			Title: "Memory and sync latency", Unit: "cycles", chip: "sw26010pro", point: latencyPoint,
			Columns: []string{"latency", "cpes", "cycles"},
			Parameters: []string{
				"cache.miss_ns", "cache.flush_ns", "memory.uncached_ns", "memory.atomic_ns", "ldm.far_cycles",
				"sync.barrier_cycles", "sync.spawn_ns",
			},
		},
		{
			Title: "Instruction latency", Unit: "cycles", chip: "sw26010pro", point: instructionPoint,
			Columns: []string{"core", "instruction", "cycles"}, Parameters: instructionParameters(),
		},
	}, slices.Concat(communicationFormats(), coreFormats())...)
}

func dmaPoint(c *cells) Point {
	op := c.choice("op", "get", "put")
	d := dmaLatency{
		put: op == "put", count: c.whole("cpes", 1, chip.CPEs), bytes: c.size("bytes", 4),
		offset: c.size("offset", 0) % memory.BlockBytes,
	}
	p := Point{method: d, Bytes: d.bytes, Panel: op + ", aligned", Series: fmt.Sprintf("%d CPEs", d.count)}
	if d.count == 1 {
		p.Series = "1 CPE"
	}
	if d.offset != 0 {
		p.Panel, p.Series = op+", misaligned", fmt.Sprintf("%s, %d B off", p.Series, d.offset)
	}
	p.Case = fmt.Sprintf("%s, %s", op, p.Series)
	if job := c.row.Text("job"); job != "" {
		p.Case += ", job " + strings.ToUpper(job)
	}
	return p
}

func rmaLatencyPoint(c *cells) Point {
	r := rmaLatency{from: c.whole("from", 0, chip.CPEs-1), to: c.whole("to", 0, chip.CPEs-1), bytes: c.size("bytes", 4)}
	if r.from == r.to {
		c.fail(c.row.Errorf("a ping-pong needs two CPEs, but from and to are both %d", r.to))
	}
	series := fmt.Sprintf("CPE %d to %d", r.from, r.to)
	return Point{method: r, Bytes: r.bytes, Series: series, Case: series}
}

func rmaBandwidthPoint(c *cells) Point {
	r := rmaBandwidth{bytes: c.size("bytes", 4), window: c.whole("window", 1, 1024)}
	series := fmt.Sprintf("window of %d", r.window)
	return Point{method: r, Bytes: r.bytes, Series: series, Case: series}
}

func streamPoint(c *cells) Point {
	kernel := c.choice("kernel", "copy", "scale", "add", "triad")
	s := stream{inputs: 1, gap: c.size("gap", 0), bytes: c.size("bytes", 4)}
	if kernel == "add" || kernel == "triad" {
		s.inputs = 2
	}
	series := fmt.Sprintf("%s, gaps of %d B", kernel, s.gap)
	return Point{method: s, Bytes: s.bytes, Series: series, Case: series}
}

func latencyPoint(c *cells) Point {
	l := latency{
		of: c.choice("latency", slices.Sorted(maps.Keys(latencies()))...), count: c.whole("cpes", 1, chip.CPEs),
	}
	return Point{method: l, Case: fmt.Sprintf("%s, %s", l.of, report.Count(l.count, "CPE"))}
}

func instructionPoint(c *cells) Point {
	i := instruction{
		c.choice("core", "cpe", "mpe"), c.choice("instruction", instructionNames()...),
	}
	if i.core == "mpe" && strings.HasPrefix(i.name, "vector_") {
		c.fail(c.row.Errorf("%s is modelled only on a CPE", i.name))
	}
	return Point{method: i, Case: i.name + ", " + strings.ToUpper(i.core)}
}

// cells reads a row, and keeps its first mistake.
type cells struct {
	row sheet.Row
	err error
}

func (c *cells) fail(err error) { c.err = cmp.Or(c.err, err) }

func (c *cells) whole(column string, least, most int) int {
	n, err := c.row.Whole(column, least, most)
	c.fail(err)
	return n
}

func (c *cells) size(column string, least int) int {
	n := c.whole(column, least, largestTransfer)
	if n%memory.WordBytes != 0 {
		c.fail(c.row.Errorf("%s is %d, but a transfer needs a multiple of 4", column, n))
	}
	return n
}

func (c *cells) choice(column string, words ...string) string {
	word := c.row.Text(column)
	if !slices.Contains(words, word) {
		c.fail(c.row.Errorf("%s is %q, but must be %s", column, word, strings.Join(words, " or ")))
	}
	return word
}
