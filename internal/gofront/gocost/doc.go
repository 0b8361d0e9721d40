// Package gocost derives the arithmetic cost of Go kernels from their source, so
// that cost cannot drift from code.
//
// # Markers
//
// Run, SIMD, Count, Get and Set are markers: calls at which the runtime charges
// for code. The body of `for i := range l.Run()` is charged for each trip. The
// straight-line code of any other block is shared among the markers that the
// block itself holds. Kernel code is each function that takes a thread, a CPE or
// a core, with all that it calls. Calls of the API cost nothing here, and a
// function that is passed to one is a block of its own.
//
// # What a block costs
//
// A block is what an optimising compiler would emit for the same C or Fortran:
//
//   - Constants are folded, common expressions and loads are shared, a stored
//     value is reused, and dead code is dropped.
//   - What does not change in a loop is hoisted to the block around it.
//   - A product that has one use is fused with its sum. A divide by a power of
//     two is a multiply. math.Pow with a constant exponent of 0.5, or a whole one
//     up to 16, is a square root or multiplications.
//   - Affine indexes are free. Those that depend on data are priced.
//   - Dependences from trip to trip are followed through variables and memory.
//     Different Arrays, and different parameters, are taken not to overlap. A value
//     from two trips back is priced as if it came from the last one.
//   - A loop of up to 64 trips with constant bounds is unrolled, unless each trip
//     runs a marker (other than Get or Set within a Run loop). So are copy and
//     clear of up to 64 elements.
//   - Local arrays and structs are registers while every index is a constant, and
//     otherwise on the stack. Registers never run out.
//   - Functions, methods and closures of the source are inlined. One that holds
//     markers is metered by itself, and its caller pays for a call. If those
//     markers are all in arms and plain loops, the caller pays for the rest too.
//   - A cheap if, switch, continue or early return costs both arms and a select.
//     An arm that holds a marker is left out, and that marker pays for it.
//   - A call of fmt or log costs what printf does. In an arm with no marker it is
//     taken for a rare message, and is free, as are panic and the calls of testing.
//
// # What is refused
//
// Load reports each of these with its file, its line and a fix:
//
//   - A loop that computes, or touches slice elements, with no marker.
//   - More than 8 operations on floating-point numbers or slice elements in a
//     block with no marker. Up to 8 go unpriced, as set-up, at the head of a
//     kernel or in a loop around metered loops, metered calls or calls of the API.
//   - An arm with no marker that has a divide, a square root, a library call or
//     more than 32 operations. The code after a conditional continue or return is
//     such an arm too.
//   - Run or SIMD anywhere but as the range of a for; a break or return out of one; goto.
//   - SIMD on a loop with a recurrence, other than a sum, product, minimum or maximum.
//   - A store through a slice that was lent by Read, ReadN or ReadEvery.
//   - Recursion with no marker and no task; other packages than math and math/bits;
//     maps and complex numbers; goroutines and channels.
//   - Calls of interfaces and of function values that cannot be traced, unless they
//     take a core. Outside the body of a Run loop, a kernel may also call a function
//     that is its parameter, and an interface, which costs as an if among all the
//     methods of the source that implement it.
//   - An assignment to a variable of the host, except in a Host.Serial region.
//   - Memory that the model cannot see: a local of more than 1024 numbers, a slice
//     of numbers made with a variable length, and a slice from the host that is
//     plainly a whole field (an Array's Host slice, or one made with more than 1024
//     elements or a product of variables). Other tables are priced as loads.
//   - A kernel of more than 200,000 statements, once it is unrolled and inlined.
package gocost
