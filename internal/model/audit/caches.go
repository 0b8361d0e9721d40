package audit

import (
	"math/bits"

	"github.com/swrun/swrun/internal/model/cache"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
)

// shadow is a cache like the chip's, whose misses are counted and cost no time.
type shadow struct {
	*cache.Cache
	auditor *Auditor
	kind    Cache
	walking bool
}

func (s *shadow) Trips(int) {}

func (s *shadow) Miss(addr, _ memory.Addr, dirty uint64) {
	a, stream := s.auditor, 0
	if s.walking {
		stream = s.Walking()
	}
	a.statsOf(stream).Traffic[s.kind].Add(Traffic{1, a.fill + a.writeService(dirty)})
	if s.kind == AsIs {
		a.noteClash(stream, addr, 1)
	}
}

func (a *Auditor) noteClash(stream int, line memory.Addr, misses int64) {
	if a.onMPE {
		return
	}
	stats, s := a.statsOf(stream), &a.streams[stream]
	if stats.Clashes == nil {
		stats.Clashes = map[Suspect]Clash{}
	}
	suspect := Suspect{s.Site, stream}
	stats.Clashes[suspect] = Clash{stats.Clashes[suspect].Misses + misses, max(line, stats.Clashes[suspect].Addr)}
}

// spread is a cache with no sets, which remembers when it used each line.
type spread struct {
	lines   []line // a ring in order of use, around the first, which is no line
	byAddr  map[memory.Addr]int32
	cursors []cursor
}

type line struct {
	addr         memory.Addr
	used         engine.Time
	dirty        uint64
	newer, older int32
}

func newSpread(lines int) *spread {
	return &spread{lines: make([]line, 1, lines+1), byAddr: make(map[memory.Addr]int32, lines)}
}

func (c *spread) empty() {
	c.lines = append(c.lines[:0], line{})
	clear(c.byAddr)
}

// use returns the line at addr, which is a clean one in place of the oldest if it was not there.
func (c *spread) use(addr memory.Addr) (l *line, hit bool) {
	if newest := &c.lines[c.lines[0].older]; newest.addr == addr {
		return newest, true
	}
	i, hit := c.byAddr[addr]
	switch {
	case hit:
		c.unlink(i)
	case len(c.lines) < cap(c.lines):
		i, c.lines = int32(len(c.lines)), append(c.lines, line{})
	default:
		i = c.lines[0].newer
		c.unlink(i)
		delete(c.byAddr, c.lines[i].addr)
	}
	l = &c.lines[i]
	if !hit {
		*l, c.byAddr[addr] = line{addr: addr}, i
	}
	l.newer, l.older = 0, c.lines[0].older
	c.lines[l.older].newer, c.lines[0].older = i, i
	return l, hit
}

func (c *spread) unlink(i int32) {
	l := c.lines[i]
	c.lines[l.newer].older, c.lines[l.older].newer = l.older, l.newer
}

// cursor is how far a stream has got, which is taken to ascend.
type cursor struct {
	memory.Footprint
	stream int
	stride int64
	next   memory.Addr // the first line that it has not entered
}

// walkSpread takes the streams through the spread cache together, a line's worth of trips at a time.
func (a *Auditor) walkSpread(trips int, start, end engine.Time) {
	cursors, fastest := a.spread.cursors[:0], int64(1)
	for i, s := range a.streams {
		if !s.Addr.InLDM() {
			stride := max(s.Stride, -s.Stride)
			cursors = append(cursors, cursor{Footprint: s.Footprint(trips), stream: i, stride: stride})
			fastest = max(fastest, s.Stride, -s.Stride)
		}
	}
	a.spread.cursors = cursors
	step, perTrip := max(1, a.lineBytes/fastest), (end-start)/engine.Time(trips)
	for from := int64(0); from < int64(trips) && len(cursors) > 0; from += step {
		last := min(from+step, int64(trips)) - 1
		for i := range cursors {
			c := &cursors[i]
			reach := c.Addr + memory.Addr(last*c.stride+a.streams[c.stream].Size)
			c.next = max(c.next, a.lineOf(c.Addr+memory.Addr(from*c.stride)))
			for ; c.next < reach; c.next += memory.Addr(a.lineBytes) {
				a.enter(c.stream, c.next, c.Footprint, start+perTrip*engine.Time(from))
			}
		}
	}
}

// enter is a stream's use of a line of the spread cache. Writing back is charged to whoever dirties the line.
func (a *Auditor) enter(stream int, addr memory.Addr, f memory.Footprint, now engine.Time) {
	s, stats := &a.streams[stream], a.statsOf(stream)
	l, hit := a.spread.use(addr)
	var cost Traffic
	var words uint64
	if s.Write {
		words = f.Words(addr, addr+memory.Addr(a.lineBytes))
		cost.Service = a.writeService(l.dirty|words) - a.writeService(l.dirty)
	}
	if !hit {
		cost.Add(Traffic{1, a.fill})
		a.noteClash(stream, max(addr, f.Addr), -1)
	} else if a.onMPE {
		stats.reuse(max(0, now-l.used), Traffic{1, a.fill + a.writeService(words) - cost.Service})
	}
	stats.Traffic[Spread].Add(cost)
	if s.Stride != 0 && f.Count == 1 {
		stats.Streamed.Add(cost)
		if !hit && (!s.Write || s.Updates) {
			stats.Staged.Add(a.dma.merged(a.lineBytes, false))
		}
		stats.Staged.Add(a.dma.merged(int64(bits.OnesCount64(words&^l.dirty))*memory.WordBytes, true))
	}
	l.used, l.dirty = now, l.dirty|words
}

func (s *Stats) reuse(age engine.Time, ifMissed Traffic) {
	bucket := bits.Len64(uint64(age))
	if missing := bucket + 1 - len(s.Reuse); missing > 0 {
		s.Reuse = append(s.Reuse, make([]Reuse, missing)...)
	}
	s.Reuse[bucket].Add(ifMissed)
	s.Reuse[bucket].Ages += age.Seconds()
}
