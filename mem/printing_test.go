package mem_test

import (
	"fmt"
	"io"
	"math"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/testkit/simtest"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
)

func printEach(c *athread.CPE, x field) {
	loop := c.Loop(elements)
	xs := x.Read(loop, 0)
	for i := range loop.Run() {
		_, _ = fmt.Fprintln(io.Discard, i, xs[i])
		if xs[i] < 0 {
			fmt.Println("a rare message is free", xs[i])
		}
	}
}

func TestPrintingTakesAsLongAsPrintf(t *testing.T) {
	simtest.Run(t, cg.Config{CPEs: 1}, source, func(m *athread.MPE) {
		x, start := mem.New[float64](m, "x", elements), m.Sim().Now()
		simtest.Launch(m, func(c *athread.CPE) { printEach(c, x) })
		chip := m.Sim().Machine().Config.Chip
		got := (m.Sim().Now() - start).Seconds() * chip.CPE.ClockGHz * 1e9 / elements
		costs := chip.Library
		want := (costs.FormatCycles + costs.IntegerCycles + costs.RealCycles) * costs.CPEFactor
		if math.Abs(got/want-1) > 0.1 {
			t.Errorf("a line takes %.0f cycles, want about %.0f", got, want)
		}
	})
}
