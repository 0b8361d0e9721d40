package loader

// Mistake is what a check inside the program has found. It mirrors struct swrun_mistake.
type Mistake struct {
	Description uint64
	Rank        int64
	// Address is that of an unset value, or 0. For an access that leaves its object, it is an offset in Bytes.
	Address, Bytes uint64
	// Origin describes the variable that holds the unset value, or is 0.
	Origin uint64
}

// Growth is an array that a stack is about to grow by, unless it has no Bytes.
type Growth struct{ Description, SP, Bytes uint64 }
