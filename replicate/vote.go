package replicate

import (
	"bytes"
	"fmt"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/pipeline"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/finding"
)

func (p Part[T]) bytes() []byte {
	span := p.Array.Span(p.At, p.N)
	return span.Array.Bytes[span.Offset:][:span.Size]
}

// count writes the winning result to out, or stops the run if there is none.
func (s *Set[T]) count(t *gomp.Thread, site memory.Site, out Part[T], copies []Part[T]) {
	decided := true
	if s.Vote == nil {
		charge(t, site, out, copies)
		decided = majority(out.bytes(), copies)
	} else if winner := s.Vote(t, copies); winner >= 0 {
		copyPart(t, site, out, copies[winner])
	} else {
		decided = false
	}
	if !decided {
		t.Sim().Fail(check.Problem{
			Kind: finding.Crash, Site: site,
			Message: fmt.Sprintf("the %d replicas of this task disagree, and none wins the vote", len(copies)),
		})
	}
	for _, c := range copies {
		if !bytes.Equal(c.bytes(), out.bytes()) {
			s.outvoted[t.CPE().Rank()]++
			return
		}
	}
}

// majority gives each element the bits that most of the copies have.
func majority[T mem.Elem](out []byte, copies []Part[T]) (decided bool) {
	all, unanimous := make([][]byte, len(copies)), true
	for i, c := range copies {
		all[i] = c.bytes()
		unanimous = unanimous && bytes.Equal(all[i], all[0])
	}
	copy(out, all[0])
	if unanimous {
		return true
	}
	size := int(mem.SizeOf[T]())
elements:
	for at := 0; at < len(out); at += size {
		for _, candidate := range all {
			votes := 0
			for _, voter := range all {
				if bytes.Equal(voter[at:at+size], candidate[at:at+size]) {
					votes++
				}
			}
			if 2*votes > len(all) {
				copy(out[at:at+size], candidate[at:])
				continue elements
			}
		}
		return false
	}
	return true
}

func copyPart[T mem.Elem](t *gomp.Thread, site memory.Site, to, from Part[T]) {
	charge(t, site, to, []Part[T]{from})
	copy(to.bytes(), from.bytes())
}

// charge pays for a vector loop that loads each of the parts, compares it with the first, and stores to out.
func charge[T mem.Elem](t *gomp.Thread, site memory.Site, out Part[T], parts []Part[T]) {
	size := mem.SizeOf[T]()
	stream := func(p Part[T], write bool) memory.Stream {
		return memory.Stream{Addr: p.Array.Span(p.At, p.N).Addr(), Stride: size, Size: size, Site: site, Write: write}
	}
	var streams []memory.Stream
	var ops []pipeline.Op
	for i, p := range parts {
		streams, ops = append(streams, stream(p, false)), append(ops, pipeline.Op{Kind: pipeline.Load})
		if i > 0 {
			ops = append(ops, pipeline.Op{Kind: pipeline.Int, Needs: []int{len(ops) - 2, len(ops) - 1}})
		}
	}
	ops = append(ops, pipeline.Op{Kind: pipeline.Store, Needs: []int{len(ops) - 1}},
		pipeline.Op{Kind: pipeline.Int, Uniform: true}, pipeline.Op{Kind: pipeline.Branch, Uniform: true})
	cost := t.Sim().Pipeline.PriceSIMD(pipeline.Block{Ops: ops})
	t.Sim().Loop(cost.Cycles(out.N), 0, out.N, append(streams, stream(out, true)))
}
