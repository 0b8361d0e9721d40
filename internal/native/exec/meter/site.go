package meter

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/pipeline"
)

type siteKind uint8

const (
	blockSite siteKind = iota
	loopSite
	routineSite
	librarySite
	orderedSite
	pollSite
	markSite
)

// The words of a loop's record.
const (
	firstWord = iota
	tripsWord
	reachWord
	loopHeaderWords
)

const (
	routineWords   = 7
	tripsPerRecord = 64 // at most, if the loop has arms or rows
)

// site is a description made ready for metering.
type site struct {
	key  uint64
	kind siteKind
	reusing
	words int // of its record, less a loop's rows
	runs  int64
	trail profile.Site
	kept  counts
	// nextSearch is the run from which it is worth looking for rounds that begin here.
	nextSearch, patience int64
	id                   memory.Site
	// costs holds its price and its accesses on a CPE and on the MPE, from its first run there.
	costs [2]*siteCost
	// alternatives and doesIO are known from its first run in an audit.
	alternatives [2]*pipeline.AlternativeCost
	doesIO       bool

	starts    starts
	firstTrip engine.Time // of the loop that it heads
	columns   int         // the words in each of a loop's rows
	streams   []access    // a loop's other operands
	routine   routine
	callee    *callee // of a routine that has a row in the report, or the first of a library call
	quad      bool    // the routine is for arrays in quad precision
	arguments []memory.Site
	followed  followed
	effect    effect
	simd      simdState
	description
}

// access is a load or store, or several that lie side by side.
type access struct {
	word       int // its operand's place in the record, or in a row
	strideWord int // where the record gives its stride, or 0
	stride     int64
	offset     uint64
	size       int64
	align      int64
	id         memory.Site
	maskWord   int // where the record says which trips made it, or 0 if all did
	stage      int // a trip that is left early makes it if its reach is greater
	inRow      bool
	vector     bool
	write      bool
	oneObject  bool // all its trips start from one pointer
	bounds     bounds
}

func (a access) isPlain() bool { return !a.inRow && a.maskWord == 0 }

func (p *Program) readSite(key uint64) (*site, error) {
	s := &site{key: key}
	if err := json.Unmarshal(cString(key), &s.description); err != nil {
		return nil, err
	}
	if expandQuads(s.Ops, p.chip) {
		s.Vector, s.Jammable = false, 0
	}
	if p.functions[s.Owner] == nil {
		p.functions[s.Owner] = &profile.Function{}
	}
	s.Frames, s.CallFrames = slices.Concat(s.Loops, s.Frames), slices.Concat(s.Loops, s.CallFrames)
	s.trail = p.functions[s.Owner].Site(s.Code)
	s.id = p.intern(place{Position: s.Position})
	for _, variable := range s.Variables {
		id := p.intern(place{Position: s.Position, variable: variable})
		s.arguments = append(s.arguments, id)
		if s.Kind == "routine" || s.Kind == "library" {
			p.noteArgument(id, s, variable)
		}
	}
	switch s.Kind {
	case "block":
		s.kind, s.words = blockSite, len(s.Operands)
		if last := len(s.Ops) - 1; strings.HasPrefix(s.Callee, "swrun_") && last >= 0 {
			// On the chip it is an instruction, or a macro that the model prices whole.
			s.Ops[last].Kind = opKind(pipeline.Int)
		}
	case "loop":
		s.kind = loopSite
		s.streams, s.words, s.columns = s.layOut()
		s.streams = slices.DeleteFunc(s.streams, func(a access) bool { return a.inRow })
	case "routine":
		s.kind, s.words = routineSite, routineWords
		s.routine, s.callee = findRoutine(s.Callee)
		s.quad = onQuads.MatchString(s.Callee)
	case "library":
		s.kind = librarySite
	case "ordered":
		s.kind, s.words = orderedSite, 1
	case "poll":
		s.kind = pollSite
	case "mark":
		s.kind = markSite
	default:
		return nil, fmt.Errorf("unknown kind of site %q", s.Kind)
	}
	s.repeatable = s.isRepeatable()
	s.effect = s.findEffect()
	return s, nil
}

// layOut says where each operand is in a record.
func (s *site) layOut() (operands []access, words, columns int) {
	if s.kind == loopSite {
		words = loopHeaderWords
	}
	for _, o := range s.Operands {
		a := access{word: words, stride: o.Stride}
		switch {
		case o.Moves == "by word":
			a.strideWord, words = words+1, words+2
		case o.Moves == "" && s.kind == loopSite:
			a.word, a.inRow, columns = columns, true, columns+1
		default:
			words++
		}
		operands = append(operands, a)
	}
	return operands, words + s.Arms, columns
}

// accessesOf lists the accesses of a site, with or without those that come back to the same bytes.
func (p *Program) accessesOf(s *site, repeats bool) (accesses []access) {
	operands, words, _ := s.layOut()
	for _, d := range s.Accesses {
		a := operands[d.Operand]
		a.offset, a.size, a.write, a.stage = uint64(d.Offset), d.Size, d.Write, s.nextExit(d.Op)
		a.align, a.vector, a.oneObject = d.Align, d.Align != 0 && d.Size > wordBytes, d.OneObject
		d.File = cmp.Or(d.File, s.File)
		at := place{Position: d.Position, variable: d.Variable, owner: s.Owner}
		if a.align > wordBytes {
			at.width = a.align
		}
		a.id = p.intern(at)
		p.noteUse(a.id, s, d)
		if arm := s.Ops[d.Op].Arm; arm != 0 {
			a.maskWord = words - s.Arms + arm - 1
		}
		accesses = append(accesses, a)
		if repeats {
			accesses = append(accesses, slices.Repeat([]access{a}, d.Repeats)...)
		}
	}
	return accesses
}

// nextExit is the first op from the given one at which a trip can leave the loop.
func (s *site) nextExit(from int) int {
	for from < len(s.Ops) && (pipeline.Kind(s.Ops[from].Kind) != pipeline.Branch || !s.Ops[from].Uniform) {
		from++
	}
	return from
}

// joined makes one access of those that a line makes to neighbouring bytes,
// such as a stencil's. A cache cannot tell the difference.
func joined(accesses []access) []access {
	for i := 0; i < len(accesses); i++ {
		for j := i + 1; j < len(accesses); j++ {
			if accesses[i].absorb(accesses[j]) {
				accesses, j = slices.Delete(accesses, j, j+1), i
			}
		}
	}
	return accesses
}

func (a *access) absorb(b access) bool {
	from, size := int64(b.offset-a.offset), b.size
	b.offset, b.size = a.offset, a.size
	if b != *a || from > a.size || from+size < 0 || a.align != 0 && from%a.align != 0 {
		return false
	}
	start := min(from, 0)
	a.offset, a.size = a.offset+uint64(start), max(a.size, from+size)-start
	return true
}
