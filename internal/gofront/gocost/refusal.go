package gocost

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"slices"
	"strings"
)

// problem is a reason why code cannot be priced, and the way to mend it.
type problem struct{ cause, fix string }

type refusal struct {
	pos token.Pos
	problem
}

// where spells a position as file:line.
func (s *survey) where(pos token.Pos) string {
	at := s.files.PositionFor(pos, false)
	return fmt.Sprintf("%s:%d", at.Filename, at.Line)
}

// explain lists refusals in the order of the source, each once. It is nil if there are none.
func (s *survey) explain(refusals []refusal) error {
	if len(refusals) == 0 {
		return nil
	}
	slices.SortStableFunc(refusals, func(a, b refusal) int { return cmp.Compare(a.pos, b.pos) })
	var lines []string
	for _, r := range refusals {
		line := fmt.Sprintf("%s: %s\n\tfix: %s", s.where(r.pos), r.cause, r.fix)
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return errors.New(strings.Join(lines, "\n"))
}

const useArray = "keep the numbers in an Array: mem.New on the host, gomp.Private or athread.Local in a kernel"

var (
	unmeteredLoop = problem{
		"this loop computes, or touches slice elements, with no marker to pay for its trips",
		fmt.Sprintf("write it as `for i := range l.Run()`, or begin its body with t.Count(); "+
			"only constant loops of up to %d trips are unrolled", maxUnroll),
	}
	leavesRun = problem{
		"this leaves a Run or SIMD loop, which has been charged for all its trips",
		"use continue, or write a plain loop that begins with t.Count()",
	}
	recurrence = problem{
		"a trip of this SIMD loop needs an earlier trip's result, and not as a sum, product, minimum or maximum",
		"use Run, or put the SIMD loop across independent columns",
	}
	readOnly = problem{
		"a slice that was lent for reading is written",
		"borrow it with Write or Update",
	}
	recursion = problem{
		"a recursive call cannot be inlined",
		"pass the function the kernel's thread and begin it with t.Count(), or write a loop",
	}
	concurrency = problem{
		"a kernel cannot start goroutines or use channels",
		"share the work with t.For, and synchronise with the calls of gomp or athread",
	}
	tooLong = problem{
		fmt.Sprintf("this kernel has more than %d statements once it is unrolled and inlined", maxSteps),
		"make its outer constant loops Run loops, or begin their bodies with t.Count()",
	}
	jumps          = problem{"goto cannot be priced", "use a loop, with break or continue"}
	complexNumbers = problem{"complex arithmetic is not priced", "compute with the real and imaginary parts"}
	allocation     = problem{"a slice of numbers that grows or has no constant length " +
		"is memory that the model cannot see", useArray}
	tooLarge = problem{fmt.Sprintf("a plain Go value of more than %d numbers "+
		"is memory that the model cannot see", maxLocal), useArray}
)

func unpaidWork(operations int) problem {
	return problem{
		fmt.Sprintf("no marker pays for the %d operations of this block, and only %d may go unpriced",
			operations, maxSetUp),
		"begin the block with t.Count()",
	}
}

func costlyArm(what string) problem {
	return problem{
		"this code runs only under a condition, and " + what + " too costly to price as if it always ran",
		"begin it with t.Count() (a plain function needs the thread passed in), or compute it before the condition",
	}
}

func strayRun(name string) problem {
	return problem{name + " is not the range of a for statement", "write `for i := range l." + name + "()`"}
}

func indirectMarker(name string) problem {
	return problem{name + " is called through a function value", "call it directly, as a method"}
}

func bulkCopy(name string) problem {
	return problem{
		fmt.Sprintf("%s is a loop with no marker, unless its length is a constant of up to %d", name, maxUnroll),
		"write it as `for i := range l.Run()`",
	}
}

func hostWrite(name string) problem {
	return problem{
		"the kernel assigns to " + name + ", a variable of the host that all threads would share " +
			"unseen by the race check",
		"declare it inside the kernel, or keep it in an Array or a gomp.Reduction",
	}
}

func plainSlice(name string) problem {
	return problem{
		name + " is large, and no Array lent it, so its accesses would bypass the cache model",
		"keep it in an Array, and borrow it with Read, Write or Update",
	}
}

func foreignCall(name string) problem {
	return problem{
		name + " cannot be priced: it is not in the embedded source, the API or package math",
		"embed its package, write it in the workload, or call it on the host",
	}
}

func opaqueCall(name string) problem {
	return problem{
		name + " cannot be priced: it is an interface's method or a function value that is not known here",
		"call a function by its name, or pass it the kernel's thread and give it markers of its own",
	}
}

func unknownType(name string) problem {
	return problem{
		name + " has a type from outside the embedded source, so its cost is unknown",
		"embed its package, or copy what the kernel needs to plain variables on the host",
	}
}

func unpriced(what string) problem {
	return problem{what + " cannot be priced in a kernel", "do that on the host, and hand the kernel numbers or Arrays"}
}
