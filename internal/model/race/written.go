package race

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
)

// Written lists the ranges for which Wrote holds, in address order and joined where they touch.
func (k *Checker) Written() (ranges []memory.Footprint) {
	spans := slices.Clone(k.screen.writes)
	if k.exact {
		spans = k.shadow.writtenSpans()
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	for len(spans) > 0 {
		joined := spans[0]
		for len(spans) > 0 && spans[0].from <= joined.to {
			joined.to = max(joined.to, spans[0].to)
			spans = spans[1:]
		}
		ranges = append(ranges, memory.Range(joined.from, int64(joined.to-joined.from)))
	}
	return ranges
}

func (s *Shadow) writtenSpans() (spans []span) {
	for _, p := range s.used {
		for row, words := range p.written {
			start := p.addr + memory.Addr(row*memory.RowBytes)
			for words != 0 {
				first := bits.TrailingZeros64(words)
				end := first + bits.TrailingZeros64(^(words >> first))
				from, to := memory.Addr(first*memory.WordBytes), memory.Addr(end*memory.WordBytes)
				spans = append(spans, span{start + from, start + to})
				words &^= 1<<end - 1
			}
		}
	}
	return spans
}
