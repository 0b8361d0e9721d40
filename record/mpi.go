package record

// MPI is what a run's ranks spent on each other. In such a record, Seconds is
// the last rank's, other times are the average rank's, and counts of work are sums.
type MPI struct {
	// Ranks lacks any that had to be killed after another had failed.
	Ranks []Rank    `json:"ranks"`
	Calls []MPICall `json:"calls,omitempty"`
	// SecondsWithoutKernels is how long the run would last if its kernels took no time.
	SecondsWithoutKernels float64 `json:"seconds_without_kernels,omitempty"`
	// Untimed lists the calls whose data moved in no simulated time.
	Untimed []Call `json:"untimed_calls,omitempty"`
	// ArrivalOrder lists the calls that can make the record differ from run to run.
	ArrivalOrder []string `json:"arrival_order_calls,omitempty"`
}

// MPICost is the time in MPI's calls, and what they sent.
type MPICost struct {
	Communication float64 `json:"communication_seconds"`
	// Waiting is the time before the other ranks had come to their side of a call.
	Waiting  float64 `json:"waiting_seconds"`
	Messages int64   `json:"messages"` // point to point
	Bytes    int64   `json:"bytes"`
}

// Rank is one process.
type Rank struct {
	Rank    int     `json:"rank"`
	Seconds float64 `json:"seconds"`
	MPICost
}

// MPICall is one function of MPI. Calls is summed over the ranks.
type MPICall struct {
	Name  string `json:"name"`
	Calls int64  `json:"calls"`
	MPICost
}
