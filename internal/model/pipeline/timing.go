package pipeline

import "github.com/swrun/swrun/sim/chip"

// unit is the hardware that an instruction competes for, besides an issue slot.
type unit uint8

const (
	anyPipe unit = iota
	floatPipe
	memoryPipe
	divider // reached through a floating-point pipe, and not pipelined
)

type timing struct {
	unit    unit
	latency int
	// chain is the number of dependent multiply-adds that stand for a libm routine.
	chain int
}

func (m Model) timing(op Op) timing {
	t := m.scalarTiming(op.Kind)
	if m.vector == (chip.Vector{}) || op.Lanes == 0 && op.Kind != Shuffle {
		return t
	}
	v := m.vector
	bySize := func(double, single, half int) int {
		switch op.Bytes {
		case 2:
			return half
		case 4:
			return single
		}
		return double
	}
	switch op.Kind {
	case IntMul:
		return timing{unit: divider, latency: v.IntMulCycles} // a routine, which nothing overlaps
	case IntDiv:
		t.latency = v.IntDivCycles
	case Shuffle:
		t.latency = v.ShuffleCycles
	case Select:
		t.latency = v.SelectCycles
	case Add, Mul, FMA:
		t.latency = bySize(t.latency, t.latency, v.HalfCycles)
	case Div:
		t.latency = bySize(v.DivCycles, v.DivSingleCycles, v.DivHalfCycles)
	case Sqrt:
		t.latency = bySize(v.SqrtCycles, v.SqrtSingleCycles, v.SqrtHalfCycles)
	case RSqrt:
		t.latency = bySize(v.RSqrtCycles, v.RSqrtSingleCycles, v.RSqrtSingleCycles)
	case Reciprocal:
		return timing{unit: floatPipe, latency: v.ReciprocalCycles}
	case MinMax:
		t.latency = bySize(v.MinMaxCycles, v.MinMaxCycles, v.MinMaxHalfCycles)
	case Convert:
		t.latency = bySize(t.latency, t.latency, v.ConvertHalfCycles)
	case Sum:
		t.latency = bySize(v.SumCycles, v.SumCycles, v.SumHalfCycles)
	case IntSum:
		t.latency = v.IntSumCycles
	case Extreme:
		t.latency = bySize(v.ExtremeCycles, v.ExtremeCycles, v.ExtremeHalfCycles)
	}
	return t
}

func (m Model) scalarTiming(k Kind) timing {
	c, libm := m.Core, m.Core.CallCycles+m.tableCycles
	return [kinds]timing{
		Int:        {anyPipe, c.IntCycles, 0},
		IntMul:     {anyPipe, c.IntMulCycles, 0},
		IntDiv:     {divider, c.IntDivCycles, 0},
		Load:       {memoryPipe, c.LoadCycles, 0},
		Store:      {memoryPipe, 1, 0},
		Branch:     {anyPipe, 1, 0},
		Shuffle:    {anyPipe, c.IntCycles, 0},
		Select:     {floatPipe, c.SelectCycles, 0},
		Convert:    {floatPipe, c.FloatCycles, 0},
		Add:        {floatPipe, c.FloatCycles, 0},
		Mul:        {floatPipe, c.FloatCycles, 0},
		FMA:        {floatPipe, c.FloatCycles, 0},
		Div:        {divider, c.DivCycles, 0},
		Sqrt:       {divider, c.SqrtCycles, 0},
		MinMax:     {floatPipe, c.SelectCycles, 0},
		Reciprocal: {divider, c.DivCycles, 0},
		RSqrt:      {divider, c.SqrtCycles, 0},
		Sum:        {floatPipe, c.FloatCycles, 0},
		IntSum:     {anyPipe, c.IntCycles, 0},
		Extreme:    {floatPipe, c.SelectCycles, 0},
		Call:       {anyPipe, c.CallCycles, 0},
		Exp:        {anyPipe, libm, m.Libm.ExpChain},
		Log:        {anyPipe, libm, m.Libm.LogChain},
		Pow:        {anyPipe, libm, m.Libm.PowChain},
		Trig:       {anyPipe, libm, m.Libm.TrigChain},
	}[k]
}

// instruction is an op as the core executes it.
type instruction struct {
	timing
	needs, carried []int
	call           bool // nothing after it is fetched until it returns
}

// expand spells out what an op stands for: a vector wider than the core's as
// several instructions, and a libm call as its chain.
func (m Model) expand(ops []Op) []instruction {
	var code []instruction
	moved := make([]int, len(ops))
	for i, op := range ops {
		t := m.timing(op)
		pieces := (max(op.Lanes, 1) + m.Core.VectorLanes - 1) / m.Core.VectorLanes
		if t.chain > 0 {
			pieces = max(op.Lanes, 1)
		}
		for range pieces {
			code = append(code, instruction{t, renumber(op.Needs, moved), op.Carried, op.Kind >= Call})
			for range t.chain {
				code = append(code, instruction{timing: m.scalarTiming(FMA), needs: []int{len(code) - 1}})
			}
		}
		moved[i] = len(code) - 1
	}
	for i := range code {
		code[i].carried = renumber(code[i].carried, moved)
	}
	return code
}
