package athread_test

import (
	"strings"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/testkit/simtest"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

const tile = 32

// mistake is a kernel that is faulty unless told to be right. The line that its
// finding must name is marked "here", and that of the other party "there".
type mistake struct {
	kind   finding.Kind
	says   string
	kernel func(c *athread.CPE, field, buffer *mem.Array[float64], right bool)
}

func choose(right bool, good, bad int) int {
	if right {
		return good
	}
	return bad
}

func mistakes() map[string]mistake {
	return map[string]mistake{
		"sum into fresh LDM": {finding.UnsetRead, `uses "sums"`,
			func(c *athread.CPE, _, _ *mem.Array[float64], right bool) {
				sums := athread.Local[float32](c, "sums", tile) // there
				sums.Set(c, choose(right, 3, 4), 0)
				sums.Set(c, 3, sums.Get(c, 3)+1) // here
			}},
		"loop over a tile that is half set": {finding.UnsetRead, `uses "half"`,
			func(c *athread.CPE, field, buffer *mem.Array[float64], right bool) {
				half := athread.Local[float64](c, "half", tile) // there
				c.Get(half.Span(0, tile/2), field.Span(0, tile/2))
				copying := c.Loop(tile)
				from, to := half.Read(copying, 0), buffer.Write(copying, 0)
				for i := range copying.Run() {
					to[i] = from[i]
				}
				doubling := c.Loop(choose(right, tile/2, tile))
				from, to = half.Read(doubling, 0), buffer.Write(doubling, 0)
				for i := range doubling.Run() { // here
					to[i] = 3 * from[i]
				}
			}},
		"buffer read before its get": {finding.TransferRace, `reads "buffer"`,
			func(c *athread.CPE, field, buffer *mem.Array[float64], right bool) {
				reply := c.Reply()
				c.IGet(buffer.Span(0, tile), field.Span(0, tile), reply) // there
				c.Overhead(1 << 20)
				c.Wait(reply, choose(right, 1, 0))
				buffer.Get(c, 3) // here
			}},
		"buffer reused before its put": {finding.TransferRace, "the put",
			func(c *athread.CPE, field, buffer *mem.Array[float64], right bool) {
				reply := c.Reply()
				c.IPut(field.Span(c.Rank()*tile, tile), buffer.Span(0, tile), reply) // there
				c.Wait(reply, choose(right, 1, 0))
				buffer.Set(c, 3, 1) // here
				c.Wait(reply, 1)
			}},
		"put never waited for": {finding.TransferRace, "ends the kernel",
			func(c *athread.CPE, field, buffer *mem.Array[float64], right bool) {
				reply := c.Reply()
				c.IPut(field.Span(c.Rank()*tile, tile), buffer.Span(0, tile), reply) // here
				c.Wait(reply, choose(right, 1, 0))
			}},
		"broadcast used after only a barrier": {finding.TransferRace, "the RMA",
			func(c *athread.CPE, _, buffer *mem.Array[float64], right bool) {
				reply := c.Reply()
				c.SyncArray()
				if c.ID() == 0 {
					c.RMABroadcast(athread.Array, buffer.Span(0, 1), buffer.Span(0, 1), athread.Reply{}, reply) // there
				}
				c.SyncArray()
				c.Wait(reply, choose(right, 1, 0))
				buffer.Get(c, 0) // here
			}},
		"RMA into a buffer still in use": {finding.TransferRace, "the RMA",
			func(c *athread.CPE, _, buffer *mem.Array[float64], right bool) {
				reply := c.Reply()
				c.SyncArray()
				buffer.Get(c, 0) // here
				if right {
					c.SyncPair(c.ID() ^ 1)
				}
				c.Overhead(1000)
				c.RMAPut(c.ID()^1, buffer.Span(0, 1), buffer.Span(1, 1), athread.Reply{}, reply) // there
				c.Wait(reply, 1)
			}},
		"count that never comes": {finding.Deadlock, "to reach 2, but it stays at 1",
			func(c *athread.CPE, field, buffer *mem.Array[float64], right bool) {
				reply := c.Reply()
				c.IGet(buffer.Span(0, tile), field.Span(0, tile), reply)
				c.Wait(reply, choose(right, 1, 2)) // here
			}},
		"early return": {finding.Deadlock, "waits at a barrier",
			func(c *athread.CPE, _, _ *mem.Array[float64], right bool) {
				if c.ID() != 5 || right {
					c.SyncArray() // here
				}
			}},
		"empty tail": {finding.BadTransfer, "a size of 0 bytes",
			func(c *athread.CPE, field, buffer *mem.Array[float64], right bool) {
				n := choose(right, 1, 0)
				c.Get(buffer.Span(0, n), field.Span(0, n)) // here
			}},
		"odd size": {finding.BadTransfer, "a size of 6 bytes",
			func(c *athread.CPE, field, _ *mem.Array[float64], right bool) {
				n, main := choose(right, 8, 6), field.Span(0, 1)
				main.Size = int64(n)
				c.Get(athread.Local[uint8](c, "bytes", n).Span(0, n), main) // here
			}},
		"ends swapped": {finding.BadTransfer, `"field", which is in main memory`,
			func(c *athread.CPE, field, buffer *mem.Array[float64], right bool) {
				ends := [2]mem.Span{buffer.Span(0, 1), field.Span(0, 1)}
				c.Get(ends[choose(right, 0, 1)], ends[choose(right, 1, 0)]) // here
			}},
		"last tile too long": {finding.OutOfBounds, `of "field"`,
			func(c *athread.CPE, field, buffer *mem.Array[float64], right bool) {
				c.Get(buffer.Span(0, tile), field.Span(c.Rank()*tile+choose(right, 0, 1), tile)) // here
			}},
		"tile too large": {finding.LDMOverflow, "the cache takes 32768",
			func(c *athread.CPE, _, _ *mem.Array[float64], right bool) {
				athread.Free(c, athread.Malloc[uint8](c, "large", c.FreeLDM()+choose(right, 0, 1))) // here
			}},
		"no free": {finding.LDMLeak, `"kept"`, func(c *athread.CPE, _, _ *mem.Array[float64], right bool) {
			kept := athread.Malloc[float64](c, "kept", 8) // here
			if right {
				athread.Free(c, kept)
			}
		}},
		"shared scratch": {finding.DataRace, `"field" at byte 0`,
			func(c *athread.CPE, field, _ *mem.Array[float64], right bool) {
				field.Set(c, choose(right, c.Rank(), 0), float64(c.Rank())) // here, there
			}},
		"scratch shared only between groups": {finding.DataRace, "of group 1",
			func(c *athread.CPE, field, _ *mem.Array[float64], right bool) {
				field.Set(c, choose(right, c.Rank(), c.ID()), float64(c.Rank())) // here, there
			}},
		"barrier with no flush": {finding.StaleCache, "writer's cache",
			func(c *athread.CPE, field, buffer *mem.Array[float64], right bool) {
				field.Set(c, c.Rank(), 1) // there
				if right {
					c.Flush()
				}
				c.SyncGroups()
				c.Get(buffer.Span(0, 1), field.Span((c.Rank()+64)%128, 1)) // here
			}},
		"free access": {finding.HostOnlyCall, "calls Host",
			func(_ *athread.CPE, field, _ *mem.Array[float64], right bool) {
				if !right {
					field.Float(0) // here
				}
			}},
		"index out of range": {finding.Crash, `outside "field"`,
			func(c *athread.CPE, field, _ *mem.Array[float64], right bool) {
				field.Get(c, field.Len()-choose(right, 1, 0)) // here
			}},
		"panic": {finding.Crash, "divide by zero", func(c *athread.CPE, _, _ *mem.Array[float64], right bool) {
			c.Overhead(1 / choose(right, 1, 0)) // here
		}},
	}
}

func TestEachMistakeIsFoundAtItsLineAndItsTwinIsClean(t *testing.T) {
	for name, m := range mistakes() {
		t.Run(name, func(t *testing.T) {
			try := func(right bool) []finding.Finding {
				return simtest.Try(t, cg.Config{Groups: 2}, source, func(mpe *athread.MPE) {
					field := mem.New[float64](mpe, "field", 128*tile)
					simtest.Launch(mpe, func(c *athread.CPE) {
						m.kernel(c, field, athread.Local[float64](c, "buffer", tile), right)
					})
				})
			}
			if clean := try(true); len(clean) > 0 {
				t.Errorf("false alarm: %+v", clean)
			}
			found := try(false)
			if len(found) != 1 {
				t.Fatalf("want one finding, with its repeats folded in: %+v", found)
			}
			f := found[0]
			if f.Kind != m.kind || !strings.Contains(f.Message, m.says) ||
				!strings.Contains(simtest.Line(source, f.Position), "// here") {
				t.Errorf("want %s that says %q: %+v", m.kind, m.says, f)
			}
			racy := f.Kind == finding.DataRace || f.Kind == finding.StaleCache || f.Kind == finding.TransferRace
			if racy && len(f.Notes) > 0 && !strings.Contains(simtest.Line(source, f.Notes[0].Position), "there") {
				t.Errorf("the other party is misplaced: %+v", f)
			}
			if (f.Severity == finding.Warning) != (f.Kind == finding.LDMLeak) {
				t.Errorf("severity %s", f.Severity)
			}
		})
	}
}

func TestADeadlockListsWhoWaitsAndWhoHasLeft(t *testing.T) {
	found := simtest.Try(t, cg.Config{CPEs: 16}, source, func(m *athread.MPE) {
		simtest.Launch(m, func(c *athread.CPE) {
			if c.ID() < 14 {
				c.SyncArray()
			}
		})
	})
	said := found[0].Message
	for _, note := range found[0].Notes {
		said += "; " + note.Message
	}
	const want = "nothing can advance: each of CPEs 14-15 has left the kernel, while " +
		"each of CPEs 0-13 waits at a barrier; " +
		"the MPE waits for the CPEs; only 16 of a group's 64 CPEs were started"
	if said != want {
		t.Errorf("said %q", said)
	}
}
