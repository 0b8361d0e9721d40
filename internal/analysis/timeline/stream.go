package timeline

import (
	"bufio"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/dma"
)

const (
	// longestName keeps the slices that are open at a cut within the reserve.
	longestName = 64
	reserve     = (chip.CPEs + 2) * 2 * (128 + 6*longestName)

	unnamed   = `"kernel"`
	computing = `"compute"`
)

// stream is the tracks of one core group.
type stream struct {
	out  *bufio.Writer
	room int64
	cut  bool
	end  engine.Time // of the cut
	line []byte

	rank    int
	pid     int
	cores   [1 + chip.CPEs]track // the MPE's first
	engines [chip.Clusters]track
	reasons map[string]string // as JSON
}

// track is a row of slices. A core's has a kernel, and beneath it what the core is doing.
type track struct {
	tid           int
	kernel, doing string // empty if there is none
	began, since  engine.Time
	stalled       engine.Time // the core's stalls on memory before since
	core          *cg.Core
	// held is the slices that wait for an open one with the same start, in the order that they ended.
	// Viewers take the first of two such slices for the parent, but a parent ends last.
	held []slice
}

type slice struct {
	start int64
	text  []byte
}

// newStream names the tracks, and puts each DMA engine under the CPEs that it serves.
func newStream(g *cg.Group, out *bufio.Writer, limit int64, rank, ranks int) *stream {
	s := &stream{out: out, room: limit - reserve, rank: rank, reasons: map[string]string{}}
	s.pid = 1000 * (rank*len(g.CPEs[0].Machine().Groups) + g.ID + 1)
	opening, title := ",\n", "Core group"
	if ranks > 1 {
		title = fmt.Sprintf("Rank %d, core group", rank)
	}
	if g.ID == 0 {
		opening = header
	}
	s.write(fmt.Appendf(nil, `%s{"ph":"M","pid":%d,"name":"process_name","args":{"name":"%s %d"}}`, opening,
		s.pid, title, g.ID))
	tid := s.pid
	add := func(t *track, core *cg.Core, name string) {
		tid++
		t.tid, t.core = tid, core
		s.write(fmt.Appendf(nil, ",\n"+`{"ph":"M","pid":%d,"tid":%d,"name":"thread_name","args":{"name":%q}}`,
			s.pid, tid, name))
	}
	if g.ID == 0 {
		add(&s.cores[0], g.CPEs[0].Machine().MPE, "MPE")
		s.cores[0].doing = computing
	}
	for cluster := range dma.ClustersOf(len(g.CPEs)) {
		for _, cpe := range g.CPEs {
			if dma.Cluster(cpe.ID) == cluster {
				add(&s.cores[1+cpe.ID], cpe, "CPE "+strconv.Itoa(cpe.ID))
			}
		}
		add(&s.engines[cluster], nil, "DMA engine "+strconv.Itoa(cluster))
	}
	return s
}

func (s *stream) observe(core *cg.Core, e cg.Event, part string) {
	t := &s.cores[1+core.ID]
	switch {
	case e.Kind == cg.Got || e.Kind == cg.Put:
		s.transfer(core, e)
	case e.Kind == cg.Sent || e.Kind == cg.Received:
		s.message(t, e)
	case e.Kind == cg.Begins:
		s.turn(t, e.At, computing)
		t.kernel, t.began = part, e.At
	case e.Kind == cg.Ends:
		s.leave(t, e.At)
	case t.doing == "": // a CPE between kernels
	case e.Kind == cg.Sleeps:
		if s.reasons[e.Name] == "" {
			s.reasons[e.Name] = quote(e.Name)
		}
		s.turn(t, e.At, s.reasons[e.Name])
	case e.Kind == cg.Wakes:
		s.turn(t, e.At, computing)
	}
	if e.Kind != cg.Sent && e.Kind != cg.Received { // a slice may yet start with a message
		s.release(t)
	}
	if s.room <= 0 {
		s.finish(e.At)
		s.cut, s.end = true, e.At
		s.write(fmt.Appendf(nil, ",\n"+`{"ph":"i","s":"p","pid":%d,"ts":%s,"name":"the trace is cut here"}`, s.pid,
			microseconds(nil, nanoseconds(e.At))))
	}
}

// turn ends what a core was doing, and begins something else.
func (s *stream) turn(t *track, at engine.Time, doing string) {
	stalled := t.core.Usage.Memory
	if t.doing != "" && s.open(t.tid, t.doing, t.since, at) {
		if stalled > t.stalled {
			s.line = append(s.line, `,"args":{"memory_stall_us":`...)
			s.line = append(microseconds(s.line, nanoseconds(stalled-t.stalled)), '}')
		}
		s.close(t, t.since)
	}
	t.doing, t.since, t.stalled = doing, at, stalled
}

func (s *stream) leave(t *track, at engine.Time) {
	next := ""
	if t.core.IsMPE() {
		next = computing
	}
	s.turn(t, at, next)
	if t.kernel != "" && s.open(t.tid, t.kernel, t.began, at) {
		s.close(t, t.began)
	}
	t.kernel = ""
}

// transfer shows a DMA from its issue, or from the end of the engine's previous one, until it is complete.
func (s *stream) transfer(core *cg.Core, e cg.Event) {
	t, name := &s.engines[dma.Cluster(core.ID)], `"get"`
	if e.Kind == cg.Put {
		name = `"put"`
	}
	s.start(t.tid, name, nanoseconds(max(e.Issued, t.since)), nanoseconds(e.At))
	s.line = strconv.AppendInt(append(s.line, `,"args":{"cpe":`...), int64(core.ID), 10)
	s.line = strconv.AppendInt(append(s.line, `,"bytes":`...), e.Bytes, 10)
	s.line = append(microseconds(append(s.line, `,"issued_us":`...), nanoseconds(e.Issued)), '}')
	s.write(append(s.line, '}'))
	t.since = e.At
}

// finish ends the slices that are still open, so that a deadlock shows who waits.
func (s *stream) finish(at engine.Time) {
	for i := range s.cores {
		if t := &s.cores[i]; t.core != nil && !s.cut {
			s.leave(t, max(at, t.since))
			t.doing = ""
			s.release(t)
		}
	}
}

// open starts the line of a slice, unless it is too short to see.
func (s *stream) open(tid int, name string, from, to engine.Time) bool {
	if nanoseconds(to) <= nanoseconds(from) {
		return false
	}
	s.start(tid, name, nanoseconds(from), nanoseconds(to))
	return true
}

func (s *stream) start(tid int, name string, from, to int64) {
	line := strconv.AppendInt(append(s.line[:0], ",\n"+`{"ph":"X","pid":`...), int64(s.pid), 10)
	line = strconv.AppendInt(append(line, `,"tid":`...), int64(tid), 10)
	line = microseconds(append(line, `,"ts":`...), from)
	line = microseconds(append(line, `,"dur":`...), to-from)
	s.line = append(append(line, `,"name":`...), name...)
}

// close ends the line of a core's slice.
func (s *stream) close(t *track, start engine.Time) {
	s.hold(t, start, append(slices.Clone(s.line), '}'))
}

// hold keeps a slice for release, and counts it against the limit at once.
func (s *stream) hold(t *track, start engine.Time, text []byte) {
	s.room -= int64(len(text))
	t.held = append(t.held, slice{nanoseconds(start), text})
}

// release writes the slices that start with no open one, the last to end first.
func (s *stream) release(t *track) {
	waits := func(held slice) bool {
		return t.kernel != "" && held.start == nanoseconds(t.began) ||
			t.doing != "" && held.start == nanoseconds(t.since)
	}
	for _, held := range slices.Backward(t.held) {
		if !waits(held) {
			_, _ = s.out.Write(held.text) // Flush returns any error
		}
	}
	t.held = slices.DeleteFunc(t.held, func(held slice) bool { return !waits(held) })
}

func (s *stream) write(text []byte) {
	s.room -= int64(len(text))
	_, _ = s.out.Write(text) // Flush returns any error
}

// nanoseconds is as fine as viewers go. Rounding the ends, and not the lengths, keeps slices nested.
func nanoseconds(t engine.Time) int64 { return int64(t) / 1000 }

func microseconds(text []byte, ns int64) []byte {
	return append(strconv.AppendInt(text, ns/1000, 10), '.', byte('0'+ns/100%10), byte('0'+ns/10%10), byte('0'+ns%10))
}

func quote(name string) string {
	text, _ := json.Marshal(fmt.Sprintf("%.*s", longestName, name)) // a string always can be
	return string(text)
}
