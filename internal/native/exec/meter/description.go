package meter

import (
	"fmt"
	"slices"

	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/internal/model/pipeline"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
)

// description is a site as the plugin writes it, in JSON. A record of the trace
// is the description's address, followed by words that depend on its kind:
//
//	block    an address for each operand
//	loop     first trip, trips, reach; each stream's base, and its stride if that
//	         varies; each arm's mask of trips; for each trip, a row of the other operands
//	routine  the result and the first six arguments
//	library  before a call, its target, host time and arguments; after it, 0, host time and its result
//	ordered  the address
//	poll     none
//	mark     none
type description struct {
	Kind string
	finding.Position
	Owner string // its function
	profile.Code
	// Loops is those around it, the outermost first.
	// A block may be run when the last is entered, or at the head of each trip.
	Loops         []record.Frame
	Enters, Heads bool

	// Of blocks and loops.
	Ops      []op
	Operands []operand
	Accesses []describedAccess
	Effort   pipeline.Effort

	Callee    string   // what a block ends by calling in another file, or a routine's name
	Count     int      // the arguments in the record of a library call
	Variables []string // what a routine's arguments or an ordered access point to

	// Of loops.
	Function string
	Arms     int  // the blocks that some trips skip
	Encloses bool // other loops, which have records of their own
	Vector   bool // the chip's compiler would vectorise it
	// Jammable is how many of its runs a compiler could interleave at most, or 0.
	Jammable   int
	Prefetched bool // on the MPE, if the chip's compiler does that
	Held       int  // values from outside it, and pointers

	// For the race checks.
	Directive []finding.Position // the parallel construct that its function was made from, if any
	Personal  bool               // it uses a thread-local variable
	Shared    bool               // its loop's trips are shared out
	SIMD      bool
	Safelen   int
	// Forwarded is a load, and the store of the trip before whose value it gets.
	Forwarded []describedAccess
	// Updates marks the load and the store of a volatile count++.
	Updates bool

	// Of ordered accesses, and marks.
	Action string // load, store, update or fence
	Order  string // relaxed, acquire, release or both; empty if it is only volatile
	Size   int64
	Polled bool
	// Counts marks a poll whose trips have effects of their own, and its loads.
	Counts bool
}

type op struct {
	Kind      opKind   `json:"k"`
	Needs     []int    `json:"n"`
	Carried   []int    `json:"c"`
	Lanes     int      `json:"l"`
	Bytes     int      `json:"b"`
	Arm       int      `json:"a"` // counted from 1; 0 if it runs on every trip
	Uniform   bool     `json:"u"`
	Scattered bool     `json:"s"`
	Origin    opOrigin `json:"o"`
	// Inner is the short loop that the op stands for, if it has one element.
	Inner []shortLoop
}

// opOrigin says whether an op is of assembly.
type opOrigin uint8

const (
	compiled   opOrigin = iota
	written             // an instruction of assembly
	neighbour           // one that overlaps this site's, but that the site before or after pays for
	translated          // no instruction, but the place of an access or a call that assembly makes
)

type shortLoop struct {
	Trips int
	Ops   []op
}

// operand is an address that accesses add constant offsets to.
type operand struct {
	Moves  string // "by stride", "by word" if the record gives the stride, or "" if unevenly
	Stride int64
}

type describedAccess struct {
	Op, Operand  int
	Offset, Size int64
	Align        int64 // what its address must be a multiple of on a CPE, or 0
	Write        bool
	OneObject    bool // it moves unevenly, but all its trips start from one pointer
	Repeats      int  // how often a short loop comes back to the same bytes
	finding.Position
	Variable string
	// Clause and Value are those of check.Use.
	Clause, Value string
	Own           bool           // each trip of its simd loop has a copy of the variable
	Frames        []record.Frame // if it was inlined
}

type opKind pipeline.Kind

func (k *opKind) UnmarshalText(name []byte) error {
	if quad, ok := quadKinds[string(name)]; ok {
		*k = quad
		return nil
	}
	names := []string{
		pipeline.Int: "int", pipeline.IntMul: "intmul", pipeline.IntDiv: "intdiv", pipeline.Load: "load",
		pipeline.Store: "store", pipeline.Branch: "branch", pipeline.Shuffle: "shuffle", pipeline.Select: "select",
		pipeline.Convert: "convert", pipeline.Add: "add", pipeline.Mul: "mul", pipeline.FMA: "fma", pipeline.Div: "div",
		pipeline.Sqrt: "sqrt", pipeline.Call: "call", pipeline.Exp: "exp", pipeline.Log: "log", pipeline.Pow: "pow",
		pipeline.Trig: "trig", pipeline.MinMax: "minmax", pipeline.Reciprocal: "reciprocal", pipeline.RSqrt: "rsqrt",
		pipeline.Sum: "sum", pipeline.IntSum: "intsum", pipeline.Extreme: "extreme",
	}
	i := slices.Index(names, string(name))
	if i < 0 && string(name) != "loop" {
		return fmt.Errorf("unknown instruction %q", name)
	}
	*k = opKind(max(i, 0))
	return nil
}
