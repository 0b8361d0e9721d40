package gocost

import (
	"fmt"

	"github.com/swrun/swrun/internal/model/pipeline"
)

const (
	// maxSetUp is the most operations that may go unpriced in a block with no marker.
	maxSetUp = 8
	// maxArm is the most operations in an arm that is priced as if it always ran.
	maxArm = 32
)

// checkPaid refuses the work that no marker pays for.
func (l *lowering) checkPaid() {
	numerical, computes := map[*region][]*instruction{}, map[*region]bool{}
	for _, in := range l.instructions {
		if in.free || in.block != in.region {
			continue
		}
		computes[in.block] = computes[in.block] || in.kind != pipeline.Branch
		if in.element || in.kind >= pipeline.Select && in.kind != pipeline.Call {
			numerical[in.block] = append(numerical[in.block], in)
		}
	}
	for _, r := range l.regions {
		switch work := numerical[r]; {
		case r.paid():
		case r.repeats() && !r.hasLoop && !r.hasCall && (len(work) > 0 || computes[r] && !r.hasMarker):
			l.refuse(r.pos, unmeteredLoop)
		case len(work) > maxSetUp:
			l.refuse(r.pos, unpaidWork(len(work)))
		}
	}
}

// checkArms refuses the arms whose cost would depend too much on the data.
func (l *lowering) checkArms() {
	sizes, refused := map[*arm]int{}, map[*arm]bool{}
	refuse := func(a *arm, what string) {
		if !refused[a] {
			l.refuse(a.pos, costlyArm(what))
		}
		for ; a != nil; a = a.parent {
			refused[a] = true
		}
	}
	for _, in := range l.instructions {
		if in.free || in.arm == nil || in.block != in.region || !in.block.paid() {
			continue
		}
		if name := costly(in.kind); name != "" {
			refuse(in.arm, fmt.Sprintf("its %s (%s) is", name, l.where(in.pos)))
		}
		for a := in.arm; a != nil; a = a.parent {
			sizes[a]++
			if sizes[a] > maxArm {
				refuse(a, fmt.Sprintf("more than %d operations are", maxArm))
			}
		}
	}
}

func costly(kind pipeline.Kind) string {
	switch {
	case kind == pipeline.Div:
		return "divide"
	case kind == pipeline.Sqrt:
		return "square root"
	case kind > pipeline.Call:
		return "call of package math"
	}
	return ""
}
