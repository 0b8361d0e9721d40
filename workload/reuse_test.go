package workload_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
	"github.com/swrun/swrun/workload"
)

// withAndWithoutReuse runs a program both ways, and fails the test unless the records are the same.
func withAndWithoutReuse(
	t *testing.T, config workload.Config, program func(*workload.Host) error,
) (r *record.Record, reused reuse.Tally) {
	t.Helper()
	var kept *reuse.Store
	w := of(func(h *workload.Host) error {
		kept = h.Process().Kept
		return program(h)
	})
	var texts [2][]byte
	for i := range texts {
		config.Afresh = i == 0
		r = must(t)(workload.Run(t.Context(), w, config))
		texts[i], _ = json.MarshalIndent(r, "", " ")
	}
	if !bytes.Equal(texts[0], texts[1]) {
		at := 0
		for texts[0][at] == texts[1][at] {
			at++
		}
		near := func(text []byte) []byte { return text[max(0, at-300):min(len(text), at+300)] }
		t.Errorf("without reuse:\n%s\nwith it:\n%s", near(texts[0]), near(texts[1]))
	}
	return r, kept.Tally
}

const cells, strip = 4096, 32

// changing is a program whose sizes, indexes and branches change now and then, in one place at a time.
type changing struct {
	a, b, turns *mem.Array[float64]
	index       *mem.Array[int32]
	strips      int
	// odd is the strip that has a mishap.
	odd    int
	mishap func(th *gomp.Thread, at int)
}

func newChanging(h *workload.Host) *changing {
	p := &changing{
		a: mem.New[float64](h, "a", cells), b: mem.New[float64](h, "b", cells), turns: mem.New[float64](h, "turns", 1),
		index: mem.New[int32](h, "index", cells), strips: cells / strip, odd: -1,
	}
	for i := range cells {
		p.a.Host()[i], p.index.Host()[i] = float64(i%7), int32(i*5%cells)
	}
	return p
}

func (p *changing) smooth(th *gomp.Thread, s int) {
	scratch := gomp.Private[float64](th, "scratch", strip)
	first := th.Loop(strip)
	from, kept := p.a.Read(first, s*strip), scratch.Write(first, 0)
	for i := range first.SIMD() {
		kept[i] = 0.5*from[i] + 1
	}
	if s == p.odd {
		p.mishap(th, s*strip)
	}
	second := th.Loop(strip)
	half, to := scratch.Read(second, 0), p.b.Update(second, s*strip)
	for i := range second.Run() {
		to[i] = 0.5*to[i] + half[i]
	}
}

func (p *changing) gather(th *gomp.Thread, s int) (sum float64) {
	for i := s * strip; i < (s+1)*strip; i += 8 {
		if from := int(p.index.Get(th, i)); from%3 != 0 {
			sum += p.b.Get(th, from)
		} else {
			th.Count()
			sum *= 0.5
		}
	}
	return sum
}

// tiled doubles its buffers. A hasty one uses the data of one strip before it has waited for them.
func (p *changing) tiled(c *athread.CPE, hasty int) {
	buffers, reply, count := athread.Local[float64](c, "buffers", 2*strip), c.Reply(), 0
	for s := c.Rank(); s < p.strips; s += c.Ranks() {
		at := count % 2 * strip
		c.IGet(buffers.Span(at, strip), p.b.Span(s*strip, strip), reply)
		count++
		if s != hasty {
			c.Wait(reply, count)
		}
		loop := c.Loop(strip)
		x := buffers.Update(loop, at)
		for i := range loop.Run() {
			x[i] = min(0.25*x[i], 9)
		}
		c.Wait(reply, count)
		c.Put(p.a.Span(s*strip, strip), buffers.Span(at, strip))
	}
	c.SyncStarted()
}

// passing hands a strip to the next CPE.
func (p *changing) passing(c *athread.CPE) {
	mine, theirs := athread.Local[float64](c, "mine", strip), athread.Local[float64](c, "theirs", strip)
	sent, got, at := c.Reply(), c.Reply(), c.Rank()*strip
	c.Get(mine.Span(0, strip), p.a.Span(at, strip))
	c.SyncStarted()
	c.RMAPut((c.ID()+1)%c.Started(), theirs.Span(0, strip), mine.Span(0, strip), sent, got)
	if c.ID() == p.odd%c.Started() {
		c.Overhead(1)
	}
	c.Wait(sent, 1)
	c.Wait(got, 1)
	c.Put(p.a.Span(at, strip), theirs.Span(0, strip))
}

func (p *changing) step(h *workload.Host, hasty int) {
	h.Target("smooth", func(th *gomp.Thread) { th.For(0, p.strips, func(s int) { p.smooth(th, s) }, gomp.NoWait) })
	total := gomp.NewReduction[float64](gomp.Sum)
	h.Target("gather", func(th *gomp.Thread) {
		th.For(0, p.strips, func(s int) { total.Add(th, p.gather(th, s)) }, gomp.Dynamic(3))
		th.Single(func() { p.a.Set(th, 1, 2) })
		th.Critical(func() { p.turns.Set(th, 0, 0.5*p.turns.Get(th, 0)+float64(th.ID())) })
	}, gomp.OneGroup())
	h.Target("teams", func(th *gomp.Thread) {
		th.Distribute(0, 8, func(part int) {
			th.For(0, 4, func(s int) { addOne(th, p.b, (4*part+s)*strip, strip) })
		})
	}, gomp.Teams(2))
	h.Spawn("tiled", func(c *athread.CPE) { p.tiled(c, hasty) }, func(*gomp.Thread) {})
	if h.Chip().RMA.Present {
		h.Spawn("passing", p.passing, func(*gomp.Thread) {})
	}
	h.Serial("serial", func(th *gomp.Thread) {
		for range 8 {
			for s := range p.strips {
				p.smooth(th, s)
				total.Add(th, p.gather(th, s))
			}
		}
	})
	h.Metric("total", total.Value())
	h.Metric("turns", p.turns.Host()[0])
	digest := 0.0
	for i, x := range p.a.Host() {
		if !math.IsNaN(x) {
			digest += float64(i) * x
		}
	}
	h.Metric("a", digest)
}

func TestReuseChangesNothingInProgramsThatChangeLate(t *testing.T) {
	old, err := chip.Load("sw26010")
	if err != nil {
		t.Fatal(err)
	}
	for seed, config := range []workload.Config{
		{}, {CPEs: 13, StackInMain: true}, {Groups: 3, CPEs: 16, Threads: 3}, {CPEs: 8, CacheKB: new(0)},
		{Chip: old, CPEs: 16}, {CPEs: 16, StopAfter: 150},
	} {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			r, reused := withAndWithoutReuse(t, config, func(h *workload.Host) error {
				p, random := newChanging(h), rand.New(rand.NewPCG(uint64(seed), 0))
				for step := range h.Steps(50) {
					p.odd = -1
					switch change := random.IntN(16); {
					case step < 8:
					case change == 0:
						p.strips = cells/strip - random.IntN(2)
					case change == 1:
						p.index.Host()[random.IntN(cells/8)*8] = int32(random.IntN(cells))
					case change == 2:
						p.a, p.b = p.b, p.a
					case change == 3:
						p.odd, p.mishap = random.IntN(100), func(th *gomp.Thread, _ int) { th.Sleep(1e-6) }
					case change == 4:
						p.odd, p.mishap = random.IntN(100), func(th *gomp.Thread, at int) { addOne(th, p.b, at, 4) }
					}
					p.step(h, -1)
				}
				return nil
			})
			if len(r.Findings) > 0 || reused.ReusedLaunches < 50 || reused.ReusedWords == 0 {
				t.Errorf("%+v, with the findings %+v", reused, r.Findings)
			}
		})
	}
}

func TestReuseFindsMistakesThatComeLate(t *testing.T) {
	for name, c := range map[string]struct {
		want   finding.Kind
		hasty  int
		mishap func(p *changing, th *gomp.Thread, at int)
	}{
		"race":     {finding.DataRace, -1, func(p *changing, th *gomp.Thread, _ int) { addOne(th, p.a, 7*strip, 8) }},
		"transfer": {finding.TransferRace, 39, func(*changing, *gomp.Thread, int) {}},
		"panic":    {finding.Crash, -1, func(p *changing, th *gomp.Thread, _ int) { p.a.Get(th, cells) }},
		"barrier":  {finding.Deadlock, -1, func(_ *changing, th *gomp.Thread, _ int) { th.Barrier() }},
		"host":     {finding.HostOnlyCall, -1, func(p *changing, _ *gomp.Thread, _ int) { p.a.Host() }},
		"LDM": {finding.LDMOverflow, -1, func(_ *changing, th *gomp.Thread, _ int) {
			gomp.Private[float64](th, "large", 1<<15)
		}},
		"unset": {finding.UnsetRead, -1, func(p *changing, th *gomp.Thread, at int) {
			p.b.Set(th, at, 2*gomp.Private[float64](th, "fresh", 1).Get(th, 0))
		}},
		"panic on the MPE": {finding.Crash, -1, func(_ *changing, th *gomp.Thread, _ int) {
			if th.Threads() == 1 {
				panic("on purpose")
			}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, reused := withAndWithoutReuse(t, workload.Config{CPEs: 16}, func(h *workload.Host) error {
				p := newChanging(h)
				for range h.Steps(8) {
					p.step(h, -1)
				}
				p.odd, p.mishap = 77, func(th *gomp.Thread, at int) { c.mishap(p, th, at) }
				p.step(h, c.hasty)
				return nil
			})
			if len(r.Findings) == 0 || r.Findings[0].Kind != c.want || reused.ReusedLaunches < 12 {
				t.Errorf("%+v, with the findings %+v", reused, r.Findings)
			}
		})
	}
}

func TestReuseFindsARaceThatFirstComesAtStep3000(t *testing.T) {
	r, reused := withAndWithoutReuse(t, workload.Config{CPEs: 4}, func(h *workload.Host) error {
		a := mem.New[float64](h, "a", cells)
		for step := range h.Steps(3001) {
			h.Target("add", func(th *gomp.Thread) { addOne(th, a, th.ID()*strip, strip+step/3000) })
		}
		h.Metric("shared", a.Host()[strip])
		return nil
	})
	if len(r.Findings) != 1 || r.Findings[0].Kind != finding.DataRace || reused.ReusedLaunches < 2990 {
		t.Errorf("%+v, with the findings %+v", reused, r.Findings)
	}
}
