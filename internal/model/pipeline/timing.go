package pipeline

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

func (m Model) timing(k Kind) timing {
	c := m.Core
	return [kinds]timing{
		Int:     {anyPipe, c.IntCycles, 0},
		IntMul:  {anyPipe, c.IntMulCycles, 0},
		IntDiv:  {divider, c.IntDivCycles, 0},
		Load:    {memoryPipe, c.LoadCycles, 0},
		Store:   {memoryPipe, 1, 0},
		Branch:  {anyPipe, 1, 0},
		Shuffle: {anyPipe, c.IntCycles, 0},
		Select:  {floatPipe, c.SelectCycles, 0},
		Convert: {floatPipe, c.FloatCycles, 0},
		Add:     {floatPipe, c.FloatCycles, 0},
		Mul:     {floatPipe, c.FloatCycles, 0},
		FMA:     {floatPipe, c.FloatCycles, 0},
		Div:     {divider, c.DivCycles, 0},
		Sqrt:    {divider, c.SqrtCycles, 0},
		Call:    {anyPipe, c.CallCycles, 0},
		Exp:     {anyPipe, c.CallCycles, m.Libm.ExpChain},
		Log:     {anyPipe, c.CallCycles, m.Libm.LogChain},
		Pow:     {anyPipe, c.CallCycles, m.Libm.PowChain},
		Trig:    {anyPipe, c.CallCycles, m.Libm.TrigChain},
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
		t := m.timing(op.Kind)
		pieces := (max(op.Lanes, 1) + m.Core.VectorLanes - 1) / m.Core.VectorLanes
		if t.chain > 0 {
			pieces = max(op.Lanes, 1)
		}
		for range pieces {
			code = append(code, instruction{t, renumber(op.Needs, moved), op.Carried, op.Kind >= Call})
			for range t.chain {
				code = append(code, instruction{timing: m.timing(FMA), needs: []int{len(code) - 1}})
			}
		}
		moved[i] = len(code) - 1
	}
	for i := range code {
		code[i].carried = renumber(code[i].carried, moved)
	}
	return code
}
