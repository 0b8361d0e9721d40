package pipeline

// PriceJammed returns the cost of a loop body when that many independent runs of
// its loop are interleaved, and share one counter. Trips still count single runs'.
func (m Model) PriceJammed(b Block, copies int) Cost {
	jammed, plain := m.Price(jam(b, copies)), m.Price(b)
	if jammed.PerTrip >= plain.PerTrip*float64(copies) {
		return plain
	}
	jammed.First, jammed.PerTrip = jammed.First/float64(copies), jammed.PerTrip/float64(copies)
	jammed.Flops = plain.Flops
	return jammed
}

func jam(b Block, copies int) Block {
	var ops []Op
	moved := make([]int, len(b.Ops))
	for n := range copies {
		start := len(ops)
		for i, op := range b.Ops {
			if n == 0 || !op.Uniform {
				op.Needs = renumber(op.Needs, moved)
				moved[i], ops = len(ops), append(ops, op)
			}
		}
		for i := start; i < len(ops); i++ {
			ops[i].Carried = renumber(ops[i].Carried, moved)
		}
	}
	b.Ops = ops
	return b
}
