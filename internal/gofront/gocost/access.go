package gocost

import (
	"slices"

	"github.com/swrun/swrun/internal/model/pipeline"
)

// widestVector is the lanes of a CPE. Trips further apart may depend on one another.
const widestVector = 8

// access lowers a load or a store.
func (l *lowering) access(in *instruction, n *node) {
	address, loop := n.args[0], n.region.loop()
	affine, varying := l.split(address, n.region)
	in.need(l.anchor(affine, n.region))
	if len(varying) > 0 {
		offset := l.evaluate(varying, 0, n.region)
		in.need(l.integerOp(pipeline.Int, "address", offset, nil, int64(n.object.id), n.region))
	}
	stride := l.stride(affine, loop)
	step, steady := stride.constant()
	in.scattered = loop.repeats() && (len(varying) > 0 || !steady || step*step != 1)

	switch {
	case n.form == stored:
		if loop == n.region && loop.repeats() && loop.sheds() &&
			len(varying) == 0 && steady && step == 0 && !mayBeRead(n, loop) {
			in.block = loop.parent // only the last trip's store is made
		}
		in.need(l.value(n.args[1], n.region))
	case len(varying) > 0:
		in.hazard = l.mayChange(n, loop) && !n.object.localTo(loop)
	default:
		in.hoist(func(loop *region) bool { return !l.mayChange(n, loop) })
		if loop.repeats() && !n.object.localTo(loop) {
			l.linkToStore(in, n, stride)
		}
	}
	in.scattered = in.scattered && in.block == n.region
}

// anchor stands for the affine part of an address. It costs nothing, and is no
// dependence to wait for, but it ties the access to the loops in which it moves.
func (l *lowering) anchor(affine []term, r *region) *instruction {
	var deepest *instruction
	for _, t := range affine {
		for _, factor := range t.factors {
			if in := l.value(factor, r); deepest == nil || outermost(in, deepest) > 0 {
				deepest = in
			}
		}
	}
	if deepest == nil {
		return nil
	}
	return &instruction{free: true, block: deepest.block, floor: deepest.floor}
}

// mayChange reports whether a loop may store to the address of a load.
func (l *lowering) mayChange(load *node, loop *region) bool {
	return slices.ContainsFunc(l.stores[load.object], func(store *node) bool {
		return loop.contains(store.region) && !apart(store.args[0], load.args[0])
	})
}

// mayBeRead reports whether a loop may load what a store writes, by another index.
func mayBeRead(store *node, loop *region) bool {
	return slices.ContainsFunc(store.object.loads, func(load *node) bool {
		return loop.contains(load.region) && load.args[0] != store.args[0] && !apart(load.args[0], store.args[0])
	})
}

// linkToStore finds the store of an earlier trip that a load reads. The previous
// trip's value stays in a register. One from two trips back is priced as if the
// previous trip had stored it, and older ones delay nothing.
func (l *lowering) linkToStore(in *instruction, load *node, stride *node) {
	loop := load.region.loop()
	if !l.mayChange(load, loop) && stride == l.integer(0) || len(l.stores[load.object]) == 0 {
		return
	}
	for distance := int64(1); distance < widestVector; distance++ {
		address := l.plus(load.args[0], distance, stride)
		for _, store := range slices.Backward(l.stores[load.object]) {
			if store.args[0] != address || store.region.loop() != loop {
				continue
			}
			direct := load.region == loop && store.region == loop
			if direct && distance == 1 {
				l.passOn(in, store.args[1])
				in.hazard = address != load.args[0]
				return
			}
			in.hazard = true
			if direct && distance == 2 {
				l.later = append(l.later, func() { in.previous = l.value(store, loop) })
			}
			return
		}
	}
}
