package gocost

import (
	"cmp"
	"slices"

	"github.com/swrun/swrun/internal/model/pipeline"
)

// split divides an integer into the terms that a compiler strength-reduces in the
// loop around r, and those that it must compute in every trip.
func (l *lowering) split(n *node, r *region) (affine, varying []term) {
	loop := r.loop()
	terms, _ := n.expand()
	for _, t := range terms {
		degree := 0
		for _, factor := range t.factors {
			switch in := l.value(factor, r); {
			case !loop.contains(in.floor) || !loop.repeats() && in.free:
			case in.step != nil:
				degree++
			default:
				degree += 2
			}
		}
		if degree <= 1 {
			affine = append(affine, t)
		} else {
			varying = append(varying, t)
		}
	}
	return affine, varying
}

// stride is what one trip of a loop adds to affine terms.
func (l *lowering) stride(affine []term, loop *region) *node {
	stride := l.integer(0)
	for _, t := range affine {
		for i, factor := range t.factors {
			if in := l.lowered[factor]; in.step != nil && in.floor == loop {
				others := l.integer(t.scale)
				for _, other := range slices.Delete(slices.Clone(t.factors), i, i+1) {
					others = l.times(others, other)
				}
				stride = l.plus(stride, 1, l.times(others, in.step))
			}
		}
	}
	return stride
}

// index prices the part of an integer that is not affine.
func (l *lowering) index(n *node, r *region) *instruction {
	_, varying := l.split(n, r)
	return l.evaluate(varying, 0, r)
}

// evaluate makes the instructions of a polynomial. It takes the outermost terms
// and factors first, so that as much as possible is hoisted.
func (l *lowering) evaluate(terms []term, offset int64, r *region) *instruction {
	type product struct {
		*instruction
		negative bool
	}
	var products []product
	for _, t := range terms {
		products = append(products, product{l.multiply(t, r), t.scale < 0})
	}
	slices.SortStableFunc(products, func(a, b product) int { return outermost(a.instruction, b.instruction) })
	var sum *instruction
	for i, p := range products {
		name := "+"
		if p.negative {
			name = "-"
		}
		switch {
		case i > 0:
			sum = l.integerOp(pipeline.Int, name, sum, p.instruction, 0, r)
		case offset != 0 || p.negative && len(products) == 1:
			sum = l.integerOp(pipeline.Int, name, nil, p.instruction, offset, r)
		default:
			sum = p.instruction
		}
	}
	return sum
}

// multiply makes the instructions of a term, but for its sign.
func (l *lowering) multiply(t term, r *region) *instruction {
	factors := make([]*instruction, len(t.factors))
	for i, factor := range t.factors {
		factors[i] = l.value(factor, r)
	}
	slices.SortStableFunc(factors, outermost)
	product := factors[0]
	if scale := max(t.scale, -t.scale); powerOfTwo(scale) && scale > 1 {
		product = l.integerOp(pipeline.Int, "<<", product, nil, scale, r)
	} else if scale != 1 {
		product = l.integerOp(pipeline.IntMul, "*", product, nil, scale, r)
	}
	for _, factor := range factors[1:] {
		product = l.integerOp(pipeline.IntMul, "*", product, factor, 0, r)
	}
	return product
}

func outermost(a, b *instruction) int {
	depth := func(r *region) (n int) {
		for ; r != nil; r = r.parent {
			n++
		}
		return n
	}
	return cmp.Compare(depth(a.floor), depth(b.floor))
}

type integerKey struct {
	operation
	a, b      *instruction
	immediate int64
	region    *region
}

func (l *lowering) integerOp(
	kind pipeline.Kind, name string, a, b *instruction, immediate int64, r *region,
) *instruction {
	key := integerKey{operation{kind, name}, a, b, immediate, r}
	if l.integers[key] == nil {
		in := &instruction{operation: key.operation, origin: origin{region: r, pos: r.pos}, block: r, floor: r}
		in.need(a, b)
		in.hoist(func(*region) bool { return true })
		l.integers[key] = in
		l.instructions = append(l.instructions, in)
	}
	return l.integers[key]
}
