package gocost

import (
	"go/ast"
	"go/token"
)

// shape says how often a region runs for one run of its parent.
type shape uint8

const (
	straight  shape = iota // a function body, or an arm that holds a marker
	callback               // a function handed to the API, which is no tight loop
	plainLoop              // a loop whose trips are paid for by markers
	runLoop                // the body of a Run loop
	simdLoop               // the body of a SIMD loop
)

// region is a Go block that is priced as a whole, with the cheap arms, unrolled
// loops and inlined calls in it.
type region struct {
	parent  *region
	shape   shape
	pos     token.Pos
	counted bool // a loop that a counter ends

	// These are filled in once the kernel has been walked.
	shares    int  // markers that run once each time it does
	hasMarker bool // in it or below it
	hasCall   bool // of the API or of a metered function, in it or below it
	hasLoop   bool // below it
}

func (r *region) repeats() bool { return r.shape >= plainLoop }

// streams reports whether r is charged for each trip by Run or SIMD.
func (r *region) streams() bool { return r.shape >= runLoop }

func (r *region) paid() bool { return r.shares > 0 || r.streams() }

func (r *region) contains(inner *region) bool {
	for inner != nil && inner != r {
		inner = inner.parent
	}
	return inner != nil
}

// loop returns the innermost loop around r, or else the whole function.
func (r *region) loop() *region {
	for !r.repeats() && r.parent != nil {
		r = r.parent
	}
	return r
}

// sheds reports whether invariant work may move out of the loop r. It goes where a
// marker pays for it. An innermost loop sheds it in any case, as set-up.
func (r *region) sheds() bool { return r.parent.paid() || !r.hasLoop }

// arm is conditional code with no marker, which is priced as if it always ran.
type arm struct {
	parent *arm
	pos    token.Pos
}

func commonArm(a, b *arm) *arm {
	for ; a != nil; a = a.parent {
		for inner := b; inner != nil; inner = inner.parent {
			if inner == a {
				return a
			}
		}
	}
	return nil
}

// marker is a call of Run, SIMD, Count, Get or Set.
type marker struct {
	call   *ast.CallExpr
	name   string
	region *region
	body   *region // of Run and SIMD
}

// effect is a node that must be computed, whether or not anything uses it.
type effect struct {
	node   *node
	region *region
	role   role
}

type role uint8

const (
	used     role = iota // a store, a call, a branch, or a value that leaves the kernel
	leftOver             // a value that a trip leaves behind, perhaps for nobody
	loopTest             // the branch that ends a loop
)

// trace is all that walking a kernel has found. It only grows, so a copy is a
// checkpoint to which the walk can return.
type trace struct {
	regions  []*region
	markers  []marker
	effects  []effect
	callers  []*region // those that call the API or a metered function
	callees  []ast.Node
	writes   []parameter
	passes   []pass
	exits    []exit
	refusals []refusal

	printings []printing
}

// tally fills in what each region holds.
func (t *trace) tally() {
	for _, m := range t.markers {
		m.region.shares++
		for r := m.region; r != nil; r = r.parent {
			r.hasMarker = true
		}
	}
	for _, caller := range t.callers {
		for r := caller; r != nil; r = r.parent {
			r.hasCall = true
		}
	}
	for _, inner := range t.regions {
		for r := inner.parent; r != nil && inner.repeats(); r = r.parent {
			r.hasLoop = true
		}
	}
}
