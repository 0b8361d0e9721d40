package verdict

import (
	"errors"
	"io"
	"math/bits"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/trips"
)

// mostSites bounds the memory for telling calls of one function apart. Past it, they share a context.
const mostSites = 1 << 20

// Analysis follows the trace of one thread.
type Analysis struct {
	*catalog
	base   uint64 // the host's address of main memory
	recent [1 << 12]struct {
		key uint64
		*stretch
	}

	contexts []*context
	spare    map[*function]*context
	sites    []site
	frames   []frame

	levels []level // the open loops of all frames
	// watched has a bit for each level whose accesses are being recorded.
	watched uint64
	records [64]*trips.Loop
	screen  trips.Screen
	// work counts the words of the trace, and spent the accesses that have been recorded.
	work, spent int64
	series      []trips.Access
}

// context is a function, as one chain of calls reaches it.
type context struct {
	*function
	children  map[call]*context
	calls     int64
	firstSite int
	histories []history // of each loop
	// For each stretch, a bit for each level that has recorded it, or has been asked to.
	seen, asked []uint64
}

type call struct {
	node   int
	callee *function
}

type frame struct {
	*context
	levels int // those of its callers
	call   int // the latest that it has made
}

// site is an access or an allocation in a context.
type site struct {
	context *context
	node    int
	size    int64
	// local says that it is to its own frame, and indexed that it is to an array.
	write, local, indexed bool
	// last is its latest address, at the time lastWork.
	last     memory.Addr
	lastWork int64
	// A store has written from low to high in that call of its function. span is the most of any call.
	low, high  memory.Addr
	call, span int64
}

// New starts an analysis of the program that has these listings. isIO tells the calls that read or write files.
func New(listings *io.SectionReader, mainMemory uint64, isIO func(symbol string) bool) (*Analysis, error) {
	c, err := readCatalog(listings, isIO)
	root := &context{function: &function{}, children: map[call]*context{}}
	return &Analysis{
		catalog: c, base: mainMemory, frames: []frame{{context: root}}, spare: map[*function]*context{},
	}, err
}

// ErrForeignRecord says that a part of the program was built to be metered.
var ErrForeignRecord = errors.New("not every object of the program was built for verdicts")

// Read takes the next records of the trace.
func (a *Analysis) Read(words []uint64) error {
	for len(words) > 0 {
		s := a.stretchOf(words[0])
		if s == nil || s.words > len(words) {
			return ErrForeignRecord
		}
		f := &a.frames[len(a.frames)-1]
		if s.Enters || f.function != s.function {
			f = a.changeFrame(s)
		}
		if s.Heads || a.innermost(f) != s.loop {
			a.moveTo(f, s)
		}
		if s.Heads && a.watched != 0 && len(s.loop.inner) == 0 {
			if used := a.readRounds(f, s, words); used > 0 {
				words = words[used:]
				continue
			}
		}
		if a.watched != 0 || !s.plain {
			a.readRecord(f, s, words[1:s.words])
		}
		a.note(f, s)
		a.work, words = a.work+int64(s.words), words[s.words:]
		if s.Returns {
			a.leave()
		}
	}
	return nil
}

func (a *Analysis) stretchOf(key uint64) *stretch {
	slot := &a.recent[(key>>stretchBits+key)%uint64(len(a.recent))]
	if slot.key != key {
		f, number := a.read(a.byKey[key>>stretchBits<<stretchBits]), int(key%(1<<stretchBits))
		if f == nil || number >= len(f.Stretches) {
			return nil
		}
		slot.key, slot.stretch = key, &f.Stretches[number]
	}
	return slot.stretch
}

// changeFrame enters a function, or goes back to one after an exception.
func (a *Analysis) changeFrame(s *stretch) *frame {
	for depth := len(a.frames) - 1; depth > 0 && !s.Enters; depth-- {
		if a.frames[depth].function == s.function {
			for len(a.frames) > depth+1 {
				a.leave()
			}
			return &a.frames[depth]
		}
	}
	caller := &a.frames[len(a.frames)-1]
	key := call{caller.call, s.function}
	c := caller.children[key]
	if c == nil {
		c = a.contextFor(s.function)
		caller.children[key] = c
	}
	c.calls++
	a.frames = append(a.frames, frame{context: c, levels: len(a.levels)})
	return &a.frames[len(a.frames)-1]
}

func (a *Analysis) contextFor(f *function) *context {
	for _, caller := range a.frames {
		if caller.function == f { // it is recursive
			return caller.context
		}
	}
	if c := a.spare[f]; c != nil && len(a.sites)+len(a.contexts) > mostSites {
		return c
	}
	c := &context{
		function: f, children: map[call]*context{}, firstSite: len(a.sites), histories: make([]history, len(f.loops)),
		seen: make([]uint64, len(f.Stretches)), asked: make([]uint64, len(f.Stretches)),
	}
	for _, s := range f.Stretches {
		for _, id := range s.Nodes {
			n := &f.Nodes[id]
			base, indexed := f.base(n.Args[0])
			local := base.Op == "alloca" || base.Op == "variable" && f.Variables[base.Variable].Key == ""
			a.sites = append(a.sites, site{
				context: c, node: id, size: n.Const, write: n.Op == "store", local: local, indexed: indexed,
			})
		}
	}
	a.contexts, a.spare[f] = append(a.contexts, c), c
	return c
}

func (a *Analysis) leave() {
	for len(a.levels) > a.frames[len(a.frames)-1].levels {
		a.endLoop()
	}
	a.frames = a.frames[:len(a.frames)-1]
}

// note marks a stretch as seen by the levels that are recorded, and has the others record again if it is new to them.
func (a *Analysis) note(f *frame, s *stretch) {
	f.seen[s.number] |= a.watched
	missed := (1<<len(a.levels) - 1) &^ f.seen[s.number] &^ f.asked[s.number]
	for ; missed != 0; missed &= missed - 1 {
		depth := bits.TrailingZeros64(missed)
		a.levels[depth].credit = firstEntries
		f.asked[s.number] |= 1 << depth
	}
}

func (a *Analysis) readRecord(f *frame, s *stretch, words []uint64) {
	for i, id := range s.Nodes {
		number := f.firstSite + s.firstSite + i
		at, word := &a.sites[number], words[0]
		words = words[1:]
		switch n := &f.Nodes[id]; {
		case s.plain:
		case n.Range:
			at.size, at.lastWork, words = int64(words[0]), -1, words[1:]
		case !n.isAccess():
			at.span = max(at.span, int64(word))
			continue
		}
		if a.watched != 0 && at.size > 0 {
			a.touch(f, number, word)
		}
	}
	if s.Call != 0 {
		f.call = s.Call
	}
	for depth := 0; s.doesIO && depth < len(a.levels); depth++ {
		if l := &a.levels[depth]; l.io.Line == 0 {
			l.io = f.place(s.Call)
		}
		a.giveUp(depth)
	}
}

// watchers is the levels that must know of an access. What a callee keeps in its frame is new in every call.
func (a *Analysis) watchers(f *frame, at *site) uint64 {
	if at.local {
		return a.watched &^ (1<<f.levels - 1)
	}
	return a.watched
}

func (a *Analysis) touch(f *frame, number int, host uint64) {
	at, addr := &a.sites[number], memory.Addr(host-a.base)
	if !a.isModelled(at, addr, addr+memory.Addr(at.size)) {
		return
	}
	for levels := a.watchers(f, at); levels != 0; levels &= levels - 1 {
		depth := bits.TrailingZeros64(levels)
		l := &a.levels[depth]
		if number != l.indexSite && (addr != at.last || at.lastWork < l.tripWork) {
			a.records[depth].Touch(l.trip, memory.Site(number), memory.Range(addr, at.size), at.write)
			a.spend(l, 1)
		}
	}
	at.last, at.lastWork = addr, a.work
}

// isModelled reports whether some bytes are in main memory, and notes how far a store has reached.
func (a *Analysis) isModelled(at *site, from, to memory.Addr) bool {
	inside := from >= 0 && from <= to && to <= memory.Limit
	switch {
	case !at.write:
	case !inside:
		for depth := range a.levels {
			a.levels[depth].unseen = at.context.place(at.node)
		}
	case at.call != at.context.calls:
		at.call, at.low, at.high, at.span = at.context.calls, from, to, max(at.span, int64(to-from))
	default:
		at.low, at.high = min(at.low, from), max(at.high, to)
		at.span = max(at.span, int64(at.high-at.low))
	}
	return inside
}
