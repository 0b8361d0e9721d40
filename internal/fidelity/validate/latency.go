package validate

import (
	"maps"
	"slices"
	"strings"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/pipeline"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
)

// Nobody has published these. The program in examples/microbench measures them on a real machine.

// latency is the mean cycles of one wait after another, on the slowest of count CPEs, or on the MPE.
type latency struct {
	of    string
	count int
}

func (l latency) cpes() int { return l.count }

func (l latency) run(m *athread.MPE) float64 { return latencies()[l.of](m) }

const (
	latencyRepeats = 64
	wordBytes      = 8
)

func latencies() map[string]func(*athread.MPE) float64 {
	return map[string]func(*athread.MPE) float64{
		"miss":     func(m *athread.MPE) float64 { return chase(m, (*cg.Core).Access) },
		"uncached": func(m *athread.MPE) float64 { return chase(m, (*cg.Core).Uncached) },
		"remote":   onEach(func(c *athread.CPE) { load(c.Sim(), (*cg.Core).Access, memory.FarLDM(c.ID())) }),
		"barrier":  onEach((*athread.CPE).SyncStarted),
		"flush": onEach(func(c *athread.CPE) {
			c.Sim().Compute(float64(c.Sim().Pipeline.Core.CallCycles), 0)
			c.Flush()
		}),
		"atomic": func(m *athread.MPE) float64 {
			counter := mem.New[int64](m, "counter", 1)
			return onEach(func(c *athread.CPE) { athread.FetchAdd(c, counter, 0, 1) })(m)
		},
		"spawn": func(m *athread.MPE) float64 {
			m.Spawn(1, func(*athread.CPE) {})
			m.Join()
			return m.Cycles()
		},
	}
}

func onEach(f func(*athread.CPE)) func(*athread.MPE) float64 {
	return func(m *athread.MPE) float64 {
		return slowest(m, func(c *athread.CPE) float64 { return timed(c, latencyRepeats, func(int) { f(c) }) })
	}
}

type access func(c *cg.Core, site memory.Site, addr memory.Addr, size int64, write bool)

// load is one that the next has to wait for.
func load(c *cg.Core, by access, addr memory.Addr) {
	by(c, 0, addr, wordBytes, false)
	c.Compute(float64(c.Pipeline.Core.LoadCycles), 0)
}

// chase has each CPE follow pointers through lines of its own that it has not seen.
func chase(m *athread.MPE, by access) float64 {
	lines := m.Process().Machine.Memory.Reserve(int64(m.CPEs()) * latencyRepeats * memory.Alignment)
	return slowest(m, func(c *athread.CPE) float64 {
		return timed(c, latencyRepeats, func(i int) {
			load(c.Sim(), by, lines+memory.Addr((c.ID()*latencyRepeats+i)*memory.Alignment))
		})
	})
}

// instruction is the cycles of each in a chain of like instructions that depend on one another.
type instruction struct{ core, name string }

// instructions has each under the name of its parameter, less "_cycles".
func instructions() map[string]pipeline.Kind {
	return map[string]pipeline.Kind{
		"int": pipeline.Int, "int_mul": pipeline.IntMul, "int_div": pipeline.IntDiv, "load": pipeline.Load,
		"float": pipeline.Add, "div": pipeline.Div, "sqrt": pipeline.Sqrt,
	}
}

// instructionNames adds what a taken branch and a wrong guess cost, and two of a CPE's vector instructions.
func instructionNames() []string {
	return append(slices.Sorted(maps.Keys(instructions())), "branch", "mispredict", "vector_div", "vector_sqrt")
}

func instructionParameters() (keys []string) {
	for _, name := range instructionNames() {
		if scalar, isVector := strings.CutPrefix(name, "vector_"); isVector {
			keys = append(keys, "cpe_vector."+scalar+"_cycles")
		} else {
			keys = append(keys, "cpe."+name+"_cycles", "mpe."+name+"_cycles")
		}
	}
	return keys
}

func (instruction) cpes() int { return 1 }

func (i instruction) run(m *athread.MPE) float64 {
	const length = 16
	core := m.Sim()
	if i.core == "cpe" {
		core = m.Process().Machine.Groups[0].CPEs[0]
	}
	switch i.name {
	case "branch": // a trip of a loop of two dependent integer instructions, which is not unrolled
		loop := withLoopControl([]pipeline.Op{
			{Kind: pipeline.Int, Carried: []int{1}}, {Kind: pipeline.Int, Needs: []int{0}},
		}, 1)
		loop.Effort = pipeline.Light
		return core.Pipeline.Price(loop).PerTrip
	case "mispredict":
		return max(float64(core.Pipeline.Core.MispredictCycles), 0.5) // an error is a ratio, so never 0
	}
	name, isVector := strings.CutPrefix(i.name, "vector_")
	kind, lanes := instructions()[name], 0
	if isVector {
		lanes = core.Pipeline.Core.VectorLanes
	}
	chain := []pipeline.Op{{Kind: kind, Lanes: lanes, Carried: []int{length - 1}}}
	for before := range length - 1 {
		chain = append(chain, pipeline.Op{Kind: kind, Lanes: lanes, Needs: []int{before}})
	}
	return core.Pipeline.Price(pipeline.Block{Ops: chain}).PerTrip / length
}
