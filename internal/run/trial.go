package run

import "context"

// Comparable is an Output that can be held against that of another trial.
type Comparable interface {
	// Difference words how it differs from the reference, or is "". If retimed is not nil, it is the
	// reference's program on a chip of another speed, and what differs between those two does not count.
	Difference(reference, retimed Output) string
	// IsEmpty reports whether the run has printed and written nothing.
	IsEmpty() bool
}

// Trial makes a run that changes no file and keeps its output. Call Release when that has been compared.
func Trial(ctx context.Context, p Program, o Options) (Result, error) {
	return execute(ctx, p, o, Role{Extra: true, Trial: true})
}

// Difference words how a trial has ended, printed or written otherwise than the reference, or is "".
// The retimed trial may be the zero Result; see [Comparable].
func (r Result) Difference(reference, retimed Result) string {
	if was, is := reference.ending(), r.ending(); was != is {
		return "it " + is
	}
	if output, ok := r.Output.(Comparable); ok {
		return output.Difference(reference.Output, retimed.Output)
	}
	return ""
}

// IsSilent reports whether a trial has left nothing to compare but its exit status.
func (r Result) IsSilent() bool {
	output, ok := r.Output.(Comparable)
	return !ok || output.IsEmpty()
}

// Release frees a trial's output.
func (r *Result) Release() { r.release() }
